package peers

import (
	"testing"

	"github.com/mlam/mlam/bench/workload"
)

// raceHopfieldRules races the rules other than Hebb's. The peers learn the words by rank.
func raceHopfieldRules(b *testing.B) {
	for _, r := range []struct{ rule, model string }{
		{rule: "storkey", model: "hopfield:order=rank,rule=storkey"},
		{rule: "projection", model: "hopfield:rule=projection"},
		{rule: "perceptron", model: "hopfield:order=rank,rule=perceptron"},
	} {
		raceBatch(b, r.model, workload.Uniform(2, 1024, 200), workload.Flip(100),
			script{name: "numpy-" + r.rule + "-matrix", exact: true}, script{name: "numpy-" + r.rule + "-overlap", exact: true})
	}
	raceBatch(b, "hopfield:rule=dense", lecture.Set, lecture.Queries[0], script{name: "numpy-cubic", exact: true})

	// Where the closest images tie, float32 loses the far ones that decide, so the peer is not exact.
	raceBatch(b, "hopfield:degree=exp,rule=dense", fashion(2, 9998), workload.Through("mask:50%"), script{name: "numpy-exp"})
}
