package workload

func init() {
	cliques, ones := Uniform(256, 8, 15_000), Random("sparse:8", 2, 1024, 3_500)
	Register("potts", Rows{
		Quick: []Workload{retrieve("potts", Uniform(64, 12, 1_000), Erase(4))},
		Full: []Workload{
			batched(retrieve("potts", cliques, Erase(4))),
			batched(retrieve("potts:rule=willshaw", cliques, Erase(4))),
			batched(retrieve("potts:rule=amari", cliques, Erase(4))),
			batched(retrieve("potts:rule=bcpnn", cliques, Erase(4))),
			stored(retrieve("potts", Uniform(16, 8, 40), Erase(2))),
			batched(retrieve("potts:clamp=false", Uniform(8, 128, 500), Flip(16))),
			stored(retrieve("potts:rule=bcpnn", english8, Erase(2))),
			stored(retrieve("potts:rule=bcpnn", digits, Erase(16))),
		},
	})
	Register("sparse", Rows{
		Quick: []Workload{retrieve("sparse", Random("sparse:6", 2, 128, 60), Through("drop:2"))},
		Full: []Workload{
			batched(retrieve("sparse", ones, Through("drop:4"))),
			batched(retrieve("sparse:rule=amari", ones, Through("drop:4"))),
			batched(retrieve("sparse:rule=covariance", ones, Through("drop:4"))),
			batched(retrieve("sparse:rule=bcpnn", ones, Through("drop:4"))),
			stored(retrieve("sparse", Random("sparse:4", 2, 64, 20), Through("drop:1"))),
			stored(retrieve("sparse", Random("sparse:12", 2, 4096, 20_000), Through("drop:6"))),
			batched(retrieve("sparse:clamp=false,rule=bcpnn", Random("sparse:32", 2, 1024, 600), Flip(8))),
		},
	})
}
