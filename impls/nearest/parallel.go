package nearest

import (
	"context"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/fanout"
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
	if m.count*m.codec.Limbs < minSplit*m.solo {
		return m.Bitpacked.Retrieve(dst, query)
	}
	if err := m.codec.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	grain := m.layout.blockWords()
	head := packed.CeilDiv(m.solo, m.codec.Limbs*grain) * grain
	best := m.layout.scan(query, noCandidate, 0, min(head, m.count))
	if best.distance() > 0 && head < m.count {
		// Each range starts from the best so far, which lets it leave blocks early.
		best = fanout.Least(head, m.count, grain, best, func(from, to int, best candidate) candidate {
			return m.layout.scan(query, best, from, to)
		})
	}
	m.layout.read(dst, best.rank())
	return impls.Found, nil
}

// RetrieveBatch implements [impls.Batcher].
func (m *Parallel) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	return parallel.Batch(ctx, m.Bitpacked, dst, queries, outcomes)
}
