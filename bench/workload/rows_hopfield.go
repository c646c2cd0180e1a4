package workload

func init() {
	lecture := Uniform(2, 1024, 100)
	Register("hopfield", Rows{
		Quick: []Workload{
			retrieve("hopfield", Uniform(2, 512, 50), Erase(128)),
			stored(retrieve("hopfield:rule=perceptron", Uniform(2, 64, 20), Flip(6))),
		},
		Full: []Workload{
			stored(retrieve("hopfield", Uniform(256, 4, 6), Erase(2))),
			stored(retrieve("hopfield", Uniform(2, 256, 25), Erase(64))),
			batched(retrieve("hopfield", lecture, Erase(256), Flip(102))),
			stored(retrieve("hopfield", Uniform(2, 256, 5_000), Erase(64))),
			stored(retrieve("hopfield", glyphs, Erase(23))),
			stored(retrieve("hopfield", english8, Erase(2))),
			stored(retrieve("hopfield", digits, Erase(16))),
			retrieve("hopfield:update=async", lecture, Erase(256)),
			stored(retrieve("hopfield:rule=storkey", Uniform(2, 1024, 200), Erase(256))),
			stored(retrieve("hopfield:rule=projection", Uniform(2, 1024, 200), Erase(256))),
			stored(retrieve("hopfield:rule=projection", glyphs, Erase(23))),
			stored(retrieve("hopfield:rule=perceptron", Uniform(2, 256, 80), Flip(26))),
			stored(retrieve("hopfield:rule=perceptron", Uniform(2, 32, 100), Flip(3))), // past 2N, so it learns for all its epochs
			stored(retrieve("hopfield:rule=dense", lecture, Erase(256))),
			stored(retrieve("hopfield:rule=dense", Uniform(2, 1024, 200), Erase(256))),
			stored(retrieve("hopfield:degree=exp,rule=dense", digits, Erase(16))),
			retrieve("hopfield:steps=10,temperature=0.3", lecture, Erase(256)),
		},
	})
}
