package modern

import (
	"context"
	"math/bits"
	"slices"

	"github.com/mlam/mlam/impls"
)

// Naive is the definition: each step scores and weighs every word.
type Naive struct {
	set     *impls.Set
	options Options
	top     int64 // the highest symbol
}

// NewNaive stores set as it is.
func NewNaive(set *impls.Set, o Options, options ...impls.Option) (*Naive, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	if err := impls.NewLimits(options...).Admit("the list of words", float64(set.Bytes())); err != nil {
		return nil, err
	}
	return &Naive{set: set, options: o, top: int64(set.Shape().Alphabet - 1)}, nil
}

// Retrieve implements [impls.Memory].
func (m *Naive) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	return m.retrieve(dst, query, func(impls.Word) {})
}

func (m *Naive) retrieve(dst, query impls.Word, watch func(state impls.Word)) (impls.Outcome, error) {
	if err := m.set.Shape().CheckQuery(dst, query); err != nil {
		return 0, err
	}
	var before impls.Word
	state, outcome := query, impls.Capped
	for step := 0; step < m.options.steps() && outcome == impls.Capped; step++ {
		weights, _ := m.weigh(state)
		next := m.mean(weights)
		switch {
		case slices.Equal(next, state):
			outcome = impls.Found
		case slices.Equal(next, before):
			outcome = impls.Cycle
		}
		before, state = state, next
		watch(state)
	}
	copy(dst, state)
	return outcome, nil
}

// weigh returns the weight of each word, and the best score.
func (m *Naive) weigh(state impls.Word) (weights []uint32, best int64) {
	scores := make([]int64, m.set.Len())
	for rank := range scores {
		scores[rank] = similarities[m.options.Similarity].score(m.set.Word(rank), state, m.top)
	}
	best = slices.Max(scores)
	weights = make([]uint32, len(scores))
	for rank, score := range scores {
		weights[rank] = m.options.weight(best-score, m.top)
	}
	return weights, best
}

// mean returns the weighted mean of the words, rounded with halves up.
func (m *Naive) mean(weights []uint32) impls.Word {
	sums := make([]uint128, m.set.Shape().Length)
	for rank, weight := range weights {
		if weight == 0 {
			continue
		}
		for i, symbol := range m.set.Word(rank) {
			sums[i] = sums[i].plus(uint64(weight) * uint64(symbol))
		}
	}
	mean, total := make(impls.Word, len(sums)), totalOf(weights)
	for i, sum := range sums {
		mean[i] = impls.Symbol(sum.plus(total / 2).over(total))
	}
	return mean
}

// A uint128 holds a sum of weighted symbols, which can take 71 bits.
type uint128 struct{ high, low uint64 }

func (x uint128) plus(y uint64) uint128 {
	low, carry := bits.Add64(x.low, y, 0)
	return uint128{high: x.high + carry, low: low}
}

func (x uint128) over(y uint64) uint64 {
	quotient, _ := bits.Div64(x.high, x.low, y)
	return quotient
}

// Steps implements [impls.Tracer].
func (m *Naive) Steps(ctx context.Context, query impls.Word) ([]impls.Step, error) {
	return trace(ctx, m, m.options, m.top, query)
}

func (m *Naive) softmax(state impls.Word) (best int64, total uint64) {
	weights, best := m.weigh(state)
	return best, totalOf(weights)
}

// Bytes implements [impls.Memory].
func (m *Naive) Bytes() int { return m.set.Bytes() }
