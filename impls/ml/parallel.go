package ml

import (
	"context"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/internal/fanout"
	"github.com/mlam/mlam/impls/parallel"
)

// Parallel is [Bitpacked] over goroutines. It splits a batch by query, and a
// long scan by range, if they are worth it.
type Parallel struct {
	*Bitpacked
	solo int // words that a scan covers alone: waking a goroutine would cost more
}

const (
	soloWords     = 1 << 21
	minSplit      = 3 // times solo: a smaller set leaves too little to share
	piecesPerSolo = 8
	minSplitSteps = 50_000 // of a batch: it takes about 20,000 to wake a goroutine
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
	var q question
	if err := m.ask(&q, dst, query); err != nil {
		return 0, err
	}
	rank := m.first(&q, 0, m.solo)
	if rank == none {
		rank = m.splitScan(q)
	}
	return m.answer(dst, &q, rank)
}

// splitScan returns the first rank from m.solo on whose word fits q, or none.
func (m *Parallel) splitScan(q question) int {
	return fanout.Least(m.solo, m.count, max(1, m.solo/piecesPerSolo), none, func(from, to, least int) int {
		if least < from {
			return least
		}
		return m.first(&q, from, to)
	})
}

// RetrieveBatch implements [impls.Batcher].
func (m *Parallel) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	if !m.isWorthSplitting(len(queries), m.count) || !m.isWorthSplitting(len(queries), m.likelyWords(queries)) {
		return m.Bitpacked.RetrieveBatch(ctx, dst, queries, outcomes)
	}
	return parallel.Batch(ctx, m.Bitpacked, dst, queries, outcomes)
}

// isWorthSplitting reports whether so many scans of so many words take well longer than it does to wake a goroutine.
func (m *Parallel) isWorthSplitting(scans, words int) bool {
	return float64(scans)*bitpackedCost(describe.NoOptions{}, describe.SizeOf(m.codec.Shape, words)).Query >= minSplitSteps
}

// likelyWords returns how many words a scan of a batch goes over: few, if its first queries all match early.
func (m *Parallel) likelyWords(queries []impls.Word) int {
	const sample = 4
	early := min(m.count, shortRowsFirst)
	for _, query := range queries[:min(len(queries), sample)] {
		var q question
		if err := m.ask(&q, query, query); err != nil || m.first(&q, 0, early) == none {
			return m.count
		}
	}
	return early
}
