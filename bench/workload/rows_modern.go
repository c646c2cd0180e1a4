package workload

func init() {
	grey, binary := Uniform(256, 256, 1_000), Uniform(2, 256, 10_000)
	Register("modern", Rows{
		Quick: []Workload{retrieve("modern", Uniform(256, 256, 200), Erase(128))},
		Full: []Workload{
			batched(retrieve("modern", grey, Erase(128), Flip(64))),
			batched(retrieve("modern:similarity=dot", grey, Erase(128), Flip(64))),
			batched(retrieve("modern:similarity=l1", grey, Erase(128), Flip(64))),
			batched(retrieve("modern", binary, Flip(26))),
			stored(retrieve("modern", Uniform(4096, 256, 1_000), Erase(128))),
			stored(retrieve("modern", digits, Erase(16))),
			stored(retrieve("modern:beta=1000", english8, Erase(2))),
			retrieve("modern:beta=0.01", grey, Erase(128)), // every word is in every mean
		},
	})
}
