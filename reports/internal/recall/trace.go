package recall

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mlam/mlam/fixtures/dataset"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/gbnn"
	"github.com/mlam/mlam/impls/hopfield"
)

// A Step is a network at the start of a retrieval, or after one update.
type Step struct {
	State string `json:"state"`

	// Overlap is 1 when the state is Closest, the stored word with which the last
	// state overlaps most. For gbnn it is the neurons that the two share over the
	// neurons that either has.
	Overlap float64 `json:"overlap"`
	Closest string  `json:"closest"`

	// Energy is, for gbnn, minus the number of edges between active neurons.
	Energy float64 `json:"energy"`
}

func (r *Recaller) trace(ctx context.Context, s *shelf, q dataset.Query) ([]Step, error) {
	switch network := s.memory.(type) {
	case *hopfield.Network:
		return r.traceHopfield(network, s.set, q)
	case *gbnn.Network:
		return r.traceGBNN(ctx, network, s.set, q)
	}
	return nil, fmt.Errorf("the implementation %s cannot show its steps", s.impl)
}

func (r *Recaller) traceHopfield(network *hopfield.Network, set *impls.Set, q dataset.Query) ([]Step, error) {
	states, _, err := network.Trace(q.Word)
	if err != nil {
		return nil, err
	}
	overlaps := hopfield.Overlaps(set, states[len(states)-1].State)
	closest := set.Word(slices.Index(overlaps, slices.Max(overlaps)))
	alone, err := impls.NewSet(set.Shape(), []impls.Word{closest}, nil)
	if err != nil {
		return nil, err
	}
	steps := make([]Step, len(states))
	for i, state := range states {
		symbols := make([]string, len(state.Word))
		for position, symbol := range state.Word {
			symbols[position] = r.data.Symbol(position, symbol)
		}
		steps[i] = Step{r.join(symbols), hopfield.Overlaps(alone, state.State)[0], r.data.Spell(q, closest), state.Energy}
	}
	return steps, nil
}

func (r *Recaller) traceGBNN(ctx context.Context, network *gbnn.Network, set *impls.Set, q dataset.Query) ([]Step, error) {
	states, _, err := network.Trace(q.Word)
	if err != nil {
		return nil, err
	}
	closest, most := set.Word(0), 0.0
	for rank := range set.Len() {
		if overlap := sharedNeurons(states[len(states)-1], set.Word(rank)); overlap > most {
			closest, most = set.Word(rank), overlap
		}
	}
	steps := make([]Step, len(states))
	for i, state := range states {
		clusters, edges := make([]string, len(state)), int64(0)
		for cluster, active := range state {
			clusters[cluster] = r.spellCluster(cluster, active, set.Shape().Alphabet)
			for _, neuron := range active {
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				edges += int64(edgesBack(network, state, cluster, neuron))
			}
		}
		steps[i] = Step{r.join(clusters), sharedNeurons(state, closest), r.data.Spell(q, closest), float64(-edges)}
	}
	return steps, nil
}

func sharedNeurons(state gbnn.Step, word impls.Word) float64 {
	shared, either := 0, 0
	for cluster, active := range state {
		either += len(active)
		if _, on := slices.BinarySearch(active, word[cluster]); on {
			shared++
		} else {
			either++
		}
	}
	return float64(shared) / float64(either)
}

// edgesBack counts a neuron's edges to the active neurons of earlier clusters.
func edgesBack(network *gbnn.Network, state gbnn.Step, cluster int, neuron impls.Symbol) (edges int) {
	for earlier, active := range state[:cluster] {
		for _, other := range active {
			if network.Edge(cluster, neuron, earlier, other) {
				edges++
			}
		}
	}
	return edges
}

// spellCluster writes one active neuron as its symbol, all as the erasure mark, and others as [d l p].
func (r *Recaller) spellCluster(cluster int, active []impls.Symbol, alphabet int) string {
	switch len(active) {
	case 1:
		return r.data.Symbol(cluster, active[0])
	case alphabet:
		return r.data.Symbol(cluster, impls.Erased)
	}
	symbols := make([]string, len(active))
	for i, symbol := range active {
		symbols[i] = r.data.Symbol(cluster, symbol)
	}
	return "[" + strings.Join(symbols, " ") + "]"
}

func (r *Recaller) join(symbols []string) string {
	switch r.data.Format() {
	case dataset.List, dataset.PNG:
		return strings.Join(symbols, "")
	case dataset.Bits:
		return strings.Join(symbols, " ")
	}
	return strings.Join(symbols, ",")
}
