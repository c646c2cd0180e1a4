package workload

func init() {
	Register("sdm", Rows{
		Quick: []Workload{retrieve("sdm", Uniform(2, 256, 20), Flip(20))},
		Full: []Workload{
			batched(retrieve("sdm", Uniform(2, 256, 50), Flip(20), Erase(32))),
			batched(retrieve("sdm:locations=16384", Uniform(2, 1000, 200), Flip(50))),
			stored(retrieve("sdm", Uniform(256, 8, 20), Erase(1))),
		},
	})
}
