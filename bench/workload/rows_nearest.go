package workload

func init() {
	Register("nearest", Rows{
		Quick: []Workload{
			retrieve("nearest", Uniform(2, 256, 5_000), Flip(26)),
			stored(retrieve("nearest", english5, Flip(1))),
		},
		Full: []Workload{
			stored(retrieve("nearest", Uniform(2, 256, 1_000), Flip(26))),
			stored(retrieve("nearest", Uniform(2, 256, 10_000), Flip(26))),
			batched(retrieve("nearest", Uniform(2, 256, 100_000), Flip(26), Flip(100), Erase(64))),
			stored(retrieve("nearest", Uniform(256, 8, 1_000_000), Flip(2))),
			stored(retrieve("nearest", english8, Flip(1), Erase(3))),
			stored(retrieve("nearest", digits, Flip(6))),
		},
	})
}
