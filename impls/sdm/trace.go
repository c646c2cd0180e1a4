package sdm

import "github.com/mlam/mlam/impls"

// newStep describes a state that spells word and reads sums. The memory has no energy that must fall; a step
// shows -Σᵢ Sᵢ·sumᵢ, which is low where the locations agree with the state. An overlap is the lecture's Σᵢ ξᵢSᵢ/N.
func newStep(shape impls.Shape, word impls.Word, state []int8, sums []int64) impls.Step {
	energy := 0.0
	for i, sum := range sums {
		energy -= float64(int64(state[i]) * sum)
	}
	return impls.Step{
		Active: word.Active(),
		Energy: energy,
		Overlap: func(stored impls.Word) float64 {
			return float64(dot(encode(shape, stored), state)) / float64(len(state))
		},
	}
}
