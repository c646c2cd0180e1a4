package workload

func init() {
	Register("gbnn", Rows{
		Quick: []Workload{
			retrieve("gbnn", Uniform(256, 8, 15_000), Erase(4)),
			batched(retrieve("gbnn", Uniform(26, 5, 60), Erase(2))),
		},
		Full: []Workload{
			stored(retrieve("gbnn", Uniform(256, 4, 2_000), Erase(2))),
			stored(retrieve("gbnn", Uniform(64, 10, 2_000), Erase(1))),
			batched(retrieve("gbnn", Uniform(256, 8, 15_000), Erase(4), Miss(4))),
			stored(retrieve("gbnn", Uniform(512, 16, 50_000), Erase(7))),
			batched(retrieve("gbnn", english5, Erase(2))),
			stored(retrieve("gbnn", english8, Erase(2))),
			stored(retrieve("gbnn:rule=sum-of-sum", Uniform(256, 8, 15_000), Erase(4))),
			retrieve("gbnn:rule=sum-of-sum", Uniform(512, 16, 50_000), Erase(7)),
			retrieve("gbnn:rule=clique", Uniform(128, 8, 5_000), Erase(6)),
		},
	})
}
