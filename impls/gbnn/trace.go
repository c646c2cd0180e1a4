package gbnn

import (
	"context"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
)

// A Step lists, for each cluster, the neurons that are active at one moment of a retrieval.
type Step [][]impls.Symbol

// Trace retrieves query, and returns the start and the network after each step.
// Clique's search changes no neuron, and shows only in the outcome.
func (n *Network) Trace(query impls.Word) ([]Step, impls.Outcome, error) {
	var steps []Step
	outcome, err := n.engine.retrieve(make(impls.Word, len(query)), query, func(step Step) { steps = append(steps, step) })
	return steps, outcome, err
}

// Steps implements [impls.Tracer]. The energy is minus the number of edges between active
// neurons. An overlap is the neurons that a state shares with a word, over those that either has.
func (n *Network) Steps(ctx context.Context, query impls.Word) ([]impls.Step, error) {
	trace, _, err := n.Trace(query)
	steps := make([]impls.Step, len(trace))
	for i, step := range trace {
		edges := int64(0)
		for cluster, active := range step {
			for _, neuron := range active {
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				edges += int64(n.edgesBack(step, cluster, neuron))
			}
		}
		steps[i] = impls.Step{Active: step, Energy: float64(-edges), Overlap: step.overlap}
	}
	return steps, err
}

// edgesBack counts a neuron's edges to the active neurons of earlier clusters.
func (n *Network) edgesBack(step Step, cluster int, neuron impls.Symbol) (edges int) {
	for earlier, active := range step[:cluster] {
		for _, other := range active {
			if n.Edge(cluster, neuron, earlier, other) {
				edges++
			}
		}
	}
	return edges
}

func (s Step) overlap(word impls.Word) float64 {
	shared, either := 0, 0
	for cluster, active := range s {
		either += len(active)
		if _, on := slices.BinarySearch(active, word[cluster]); on {
			shared++
		} else {
			either++
		}
	}
	return float64(shared) / float64(either)
}

// Edge reports whether some stored word has symbol a at position c and symbol b
// at another position d. All four must be within the shape.
func (n *Network) Edge(c int, a impls.Symbol, d int, b impls.Symbol) bool {
	return c != d && n.engine.edge(c, a, d, b)
}

// Density returns the share of the C(n, 2)·A² possible edges that are present.
func (n *Network) Density() float64 {
	return float64(n.engine.edges()) / max(1, possibleEdges(describe.SizeOf(n.shape, 0)))
}
