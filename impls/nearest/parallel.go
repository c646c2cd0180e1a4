package nearest

import (
	"context"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/fanout"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
	"github.com/mlam/mlam/impls/parallel"
)

// Parallel is [Bitpacked] over goroutines. It splits a batch by query, and a
// long scan by range.
type Parallel struct {
	*Bitpacked
	solo int // limbs that a scan covers alone: waking a goroutine would cost more
}

const (
	soloLimbs = 1 << 19
	minSplit  = 3 // times solo: a smaller set leaves too little to share
)

// NewParallel stores set as NewBitpacked does.
func NewParallel(set *impls.Set, options ...impls.Option) (*Parallel, error) {
	m, err := NewBitpacked(set, options...)
	if err != nil {
		return nil, err
	}
	return &Parallel{Bitpacked: m, solo: soloLimbs}, nil
}

// Retrieve implements [impls.Memory].
func (m *Parallel) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if len(m.columns.Limbs) < minSplit*m.solo {
		return m.Bitpacked.Retrieve(dst, query)
	}
	if err := m.codec.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	var room packed.Room
	defer room.Release()
	var q packed.Query
	q.Value, q.Known = m.pack(&room, query)
	head := min(m.count, m.wordsIn(m.solo))
	best := m.scan(&q, noCandidate, 0, head)
	if best.distance() > 0 {
		best = m.splitScan(query, best, head)
	}
	m.read(dst, q.Value, best)
	return impls.Found, nil
}

// splitScan improves on best with the words from head on. Each range starts from
// the best so far, which lets it leave blocks early.
func (m *Parallel) splitScan(query impls.Word, best candidate, head int) candidate {
	return fanout.Least(head, m.count, kernel.Block, best, func(from, to int, best candidate) candidate {
		var room packed.Room
		defer room.Release()
		var q packed.Query
		q.Value, q.Known = m.pack(&room, query)
		return m.scan(&q, best, from, to)
	})
}

// RetrieveBatch implements [impls.Batcher].
func (m *Parallel) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	return parallel.Batch(ctx, m.Bitpacked, dst, queries, outcomes)
}
