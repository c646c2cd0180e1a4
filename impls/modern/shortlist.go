package modern

import (
	"slices"

	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// A shortlist has the words that may still weigh something in a step.
type shortlist struct {
	ranks []int32
	costs []int64

	// These are set once the list is weighed.
	weights []uint32
	total   uint64
	best    int32 // the rank of a word with the least cost
}

// newShortlist has room for count words, and for the kernels to finish their last block.
func newShortlist(count int) shortlist {
	room := count + max(kernel.Block, kernel.RowGroup)
	return shortlist{ranks: heap.Scratch[int32](room), costs: heap.Scratch[int64](room), weights: heap.Scratch[uint32](count)}
}

func (l *shortlist) resize(length int) { l.ranks, l.costs = l.ranks[:length], l.costs[:length] }

// fill lists all of count words.
func (l *shortlist) fill(count int) {
	l.resize(count)
	for rank := range l.ranks {
		l.ranks[rank] = int32(rank)
	}
}

// cheapest returns the first word with the least cost.
func (l *shortlist) cheapest() (rank int32, cost int64) {
	cost = slices.Min(l.costs)
	return l.ranks[slices.Index(l.costs, cost)], cost
}

// keep drops the words that cost more than bound.
func (l *shortlist) keep(bound int64) {
	ranks, costs, kept := l.ranks[:len(l.costs)], l.costs, 0
	for i, cost := range costs {
		ranks[kept], costs[kept] = ranks[i], cost
		kept += oneIfAtMost(cost, bound)
	}
	l.resize(kept)
}

// oneIfAtMost has no branch, which the CPU would often guess wrong.
func oneIfAtMost(cost, bound int64) int { return int(uint64(cost-bound-1) >> 63) }
