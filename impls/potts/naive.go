package potts

import (
	"cmp"
	"context"
	"slices"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
)

// Naive is the definition, over a full matrix of weights. A state is the list of its active neurons, in rising order.
type Naive struct {
	config
	weights [][]int64
	biases  []int64
	k       int
}

func naiveBytes(neurons float64) float64 { return 8 * neurons * neurons }

// NewNaive counts the words that use each neuron and each pair, and applies the rule.
func NewNaive(set *impls.Set, layout Layout, o Options, options ...impls.Option) (*Naive, error) {
	config, err := newConfig(set.Shape(), set.Len(), layout, o)
	if err != nil {
		return nil, err
	}
	if err := config.admit(impls.NewLimits(options...), naiveBytes); err != nil {
		return nil, err
	}
	neurons := config.shape.Length * config.clusterSize
	n := &Naive{config: config, weights: make([][]int64, neurons), biases: make([]int64, neurons)}
	for i := range n.weights {
		n.weights[i] = make([]int64, neurons)
	}

	m, used := int64(set.Len()), int64(0)
	c, cij := make([]int64, neurons), n.weights // each count is replaced by its weight
	for rank := range set.Len() {
		active := n.active(set.Word(rank))
		for _, i := range active {
			used++
			c[i]++
			for _, j := range active {
				cij[i][j]++
			}
		}
	}
	for i := range neurons {
		n.biases[i] = n.rule.bias(m, c[i])
		for j := range neurons {
			n.weights[i][j] = n.rule.weight(m, c[i], c[j], cij[i][j])
		}
		ownCluster := i / n.clusterSize * n.clusterSize
		clear(n.weights[i][ownCluster : ownCluster+n.clusterSize])
	}
	n.k = int(max(1, (2*used+m)/(2*m)))
	return n, nil
}

// active returns the neurons that a word shows as active.
func (n *Naive) active(word impls.Word) (state []int) {
	for position, symbol := range word {
		switch {
		case n.layout == Clustered && symbol != impls.Erased:
			state = append(state, position*n.shape.Alphabet+int(symbol))
		case n.layout == Sparse && symbol == 1:
			state = append(state, position)
		}
	}
	return state
}

// spell is the inverse of active, for a state after a step.
func (n *Naive) spell(state []int) impls.Word {
	word := make(impls.Word, n.shape.Length)
	for _, neuron := range state {
		if n.layout == Clustered {
			word[neuron/n.shape.Alphabet] = impls.Symbol(neuron % n.shape.Alphabet)
		} else {
			word[neuron] = 1
		}
	}
	return word
}

// Retrieve implements [impls.Memory].
func (n *Naive) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	return n.retrieve(dst, query, nil)
}

func (n *Naive) retrieve(dst, query impls.Word, watch func(impls.Word)) (impls.Outcome, error) {
	if err := n.shape.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	state := n.active(query)
	var clamped, before []int
	if n.clamp {
		clamped = state
	}
	for range n.steps {
		next := n.step(state, clamped)
		copy(dst, n.spell(next))
		if watch != nil {
			watch(dst)
		}
		switch {
		case slices.Equal(next, state):
			return impls.Found, nil
		case slices.Equal(next, before):
			return impls.Cycle, nil
		}
		before, state = state, next
	}
	return impls.Capped, nil
}

func (n *Naive) step(state, clamped []int) (next []int) {
	fields := slices.Clone(n.biases)
	for _, i := range state {
		for j, weight := range n.weights[i] {
			fields[j] += weight
		}
	}
	for _, i := range clamped {
		fields[i] = maxField
	}

	if n.layout == Clustered {
		for first := 0; first < len(fields); first += n.shape.Alphabet {
			cluster := fields[first : first+n.shape.Alphabet]
			next = append(next, first+slices.Index(cluster, slices.Max(cluster)))
		}
		return next
	}
	order := make([]int, len(fields))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(fields[j], fields[i]), cmp.Compare(i, j)) })
	next = order[:max(n.k, len(clamped))]
	slices.Sort(next)
	return next
}

// Weight returns the weight between two neurons, which are numbered as the [Layout] says.
func (n *Naive) Weight(i, j int) float64 { return float64(n.weights[i][j]) * n.rule.unit }

// Bias returns the bias of a neuron.
func (n *Naive) Bias(j int) float64 { return float64(n.biases[j]) * n.rule.unit }

// Steps implements [impls.Tracer], as [Bitpacked.Steps] does.
func (n *Naive) Steps(ctx context.Context, query impls.Word) ([]impls.Step, error) {
	return n.trace(ctx, n, query)
}

// Bytes implements [impls.Memory].
func (n *Naive) Bytes() int {
	return int(unsafe.Sizeof(*n)) + heap.Of(n.weights) + len(n.weights)*heap.Of(n.weights[0]) + heap.Of(n.biases)
}
