package ml

import (
	"context"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/fanout"
	"github.com/mlam/mlam/impls/parallel"
)

// Parallel is [Bitpacked] over goroutines. It splits a batch by query, and a
// long scan by range.
type Parallel struct {
	*Bitpacked
	solo int // words that a scan covers alone: waking a goroutine would cost more
}

const (
	soloWords     = 1 << 21
	minSplit      = 3 // times solo: a smaller set leaves too little to share
	piecesPerSolo = 8
)

// NewParallel stores set as NewBitpacked does.
func NewParallel(set *impls.Set, options ...impls.Option) (*Parallel, error) {
	m, err := NewBitpacked(set, options...)
	if err != nil {
		return nil, err
	}
	return &Parallel{Bitpacked: m, solo: soloWords}, nil
}

// Retrieve implements [impls.Memory].
func (m *Parallel) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if m.count < minSplit*m.solo {
		return m.Bitpacked.Retrieve(dst, query)
	}
	if err := m.codec.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	rank := m.first(query, 0, m.solo)
	if rank == none {
		rank = m.splitScan(query)
	}
	return m.answer(dst, query, rank)
}

// splitScan returns the first rank from m.solo on whose word fits query, or none.
func (m *Parallel) splitScan(query impls.Word) int {
	return fanout.Least(m.solo, m.count, max(1, m.solo/piecesPerSolo), none, func(from, to, least int) int {
		if least < from {
			return least
		}
		return m.first(query, from, to)
	})
}

// RetrieveBatch implements [impls.Batcher].
func (m *Parallel) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	return parallel.Batch(ctx, m.Bitpacked, dst, queries, outcomes)
}
