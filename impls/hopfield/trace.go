package hopfield

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/mlam/mlam/impls"
)

// A Step is the network at one moment of a retrieval.
type Step struct {
	State State
	Word  impls.Word // what the state spells

	// Energy is -½ Σᵢⱼ wᵢⱼSᵢSⱼ. Under Dense it is -Σ (o/N)^d over the patterns'
	// overlaps o, or -log Σ eᵒ if the degree is Exponential.
	Energy float64
}

// Trace retrieves query, and returns the start and the network after each step.
func (n *Network) Trace(query impls.Word) ([]Step, impls.Outcome, error) {
	var steps []Step
	outcome, err := n.engine.retrieve(make(impls.Word, len(query)), query, func(step Step) { steps = append(steps, step) })
	return steps, outcome, err
}

// Steps implements [impls.Tracer]. An overlap is the lecture's Σᵢ ξᵢSᵢ/N.
func (n *Network) Steps(_ context.Context, query impls.Word) ([]impls.Step, error) {
	trace, _, err := n.Trace(query)
	steps := make([]impls.Step, len(trace))
	for i, step := range trace {
		overlap := func(stored impls.Word) float64 {
			return float64(dot(Encode(n.config.shape, stored), step.State)) / float64(len(step.State))
		}
		steps[i] = impls.Step{Active: step.Word.Active(), Energy: step.Energy, Overlap: overlap}
	}
	return steps, err
}

// Overlaps returns the lecture's overlap Σᵢ ξᵢSᵢ/N of a state with each pattern, by rank.
func Overlaps(set *impls.Set, state State) []float64 {
	overlaps := make([]float64, set.Len())
	for rank := range overlaps {
		overlaps[rank] = float64(dot(Encode(set.Shape(), set.Word(rank)), state)) / float64(len(state))
	}
	return overlaps
}

// Weights returns a copy of the weight matrix, if that fits the budget. Storkey's
// weights grow exponentially when m is far above N, and are then scaled down.
func (n *Network) Weights() (*mat.SymDense, error) {
	w, ok := n.engine.weights()
	if !ok {
		return nil, fmt.Errorf("a %s memory has no weight matrix", rules[n.config.Rule].name())
	}
	if err := n.config.admitMatrix(realBytes, 0); err != nil {
		return nil, err
	}
	size := n.config.neurons
	entries := make([]float64, size*size)
	for k := range entries {
		entries[k] = w.weight(k/size, k%size)
	}
	return mat.NewSymDense(size, entries), nil
}
