package potts

import (
	"context"
	"slices"

	"github.com/mlam/mlam/impls"
)

// A network is an implementation, as a trace sees it.
type network interface {
	// retrieve is Retrieve, and shows watch, unless it is nil, the state after each step.
	retrieve(dst, query impls.Word, watch func(impls.Word)) (impls.Outcome, error)
	Weight(i, j int) float64
	Bias(j int) float64
}

func (c *config) trace(ctx context.Context, n network, query impls.Word) ([]impls.Step, error) {
	states := []impls.Word{slices.Clone(query)}
	_, err := n.retrieve(make(impls.Word, len(query)), query, func(state impls.Word) { states = append(states, slices.Clone(state)) })
	if err != nil {
		return nil, err
	}
	steps := make([]impls.Step, len(states))
	for at, state := range states {
		active, energy := c.appendActive(nil, state), 0.0
		for count, i := range active {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			energy -= n.Bias(i)
			for _, j := range active[:count] {
				energy -= n.Weight(i, j)
			}
		}
		overlap := func(stored impls.Word) float64 { return sharedPart(active, c.appendActive(nil, stored)) }
		steps[at] = impls.Step{Active: state.Active(), Energy: energy, Overlap: overlap}
	}
	return steps, nil
}

// appendActive appends the neurons that a word shows as active, in rising order.
func (c *config) appendActive(neurons []int, word impls.Word) []int {
	for position, symbol := range word {
		if c.layout == Clustered && symbol != impls.Erased {
			neurons = append(neurons, position*c.clusterSize+int(symbol))
		} else if c.layout == Sparse && symbol == 1 {
			neurons = append(neurons, position)
		}
	}
	return neurons
}

// sharedPart returns the neurons that two rising lists share, over those that either has.
func sharedPart(a, b []int) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	shared := 0
	for _, neuron := range a {
		if _, both := slices.BinarySearch(b, neuron); both {
			shared++
		}
	}
	return float64(shared) / float64(len(a)+len(b)-shared)
}
