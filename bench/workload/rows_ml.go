package workload

func init() {
	Register("ml", Rows{
		Quick: []Workload{
			retrieve("ml", Uniform(256, 4, 10_000), Erase(2)),
			retrieve("ml", Uniform(256, 8, 10_000), Erase(4)),
			retrieve("ml", Uniform(256, 8, 100_000), Erase(4)),
			batched(retrieve("ml", english5, Erase(2))),
		},
		Full: append(Words(), []Workload{
			stored(retrieve("ml", Uniform(256, 4, 1_000), Erase(2))),
			stored(retrieve("ml", Uniform(64, 10, 2_000), Erase(1))),
			stored(retrieve("ml", Uniform(256, 8, 1_000), Erase(4))),
			stored(retrieve("ml", english4, Erase(1))),
			batched(retrieve("ml", english5, Erase(2), Miss(1))),
			retrieve("ml", theorem6(64, 64), Erase(1)),
			retrieve("ml", theorem6(256, 256), Erase(1)),
			retrieve("ml", theorem6(1024, 1024), Erase(1)),
			retrieve("ml", theorem6(4096, 4096), Erase(1)),
			retrieve("ml", theorem6(256, 5_000), Erase(1)),
		}...),
	})
}

// Words is the part of Full in which ml holds 10,000 words or more.
func Words() []Workload {
	return []Workload{
		batched(retrieve("ml", Uniform(256, 4, 65_536), Erase(2), Erase(1))),
		stored(retrieve("ml", Uniform(256, 4, 1_000_000), Erase(2))),
		stored(retrieve("ml", Uniform(64, 10, 100_000), Erase(5))),
		stored(retrieve("ml", Uniform(256, 12, 40_000), Erase(1), Erase(6))),
		stored(retrieve("ml", Uniform(256, 8, 10_000), Erase(4))),
		stored(retrieve("ml", Uniform(256, 8, 100_000), Erase(4))),
		batched(retrieve("ml", Uniform(256, 8, 1_000_000), Erase(4), Erase(6), Miss(4))),
		stored(retrieve("ml", Uniform(2, 64, 100_000), Erase(32), Miss(32))),
		stored(retrieve("ml", Uniform(2, 256, 100_000), Erase(128))),
		stored(retrieve("ml", Uniform(2, 1024, 10_000), Erase(512), Miss(512))),
		stored(retrieve("ml", skewed(256, 8, 100_000), Erase(4), Miss(4))),
		batched(retrieve("ml", english8, Erase(3), Miss(3))),
	}
}
