package ml

import (
	"context"
	"errors"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/parallel"
)

// Parallel is [Bitpacked] over goroutines. It splits a batch by query, and a
// long scan by range.
type Parallel struct {
	*Bitpacked
	solo int // words that a scan covers alone: waking a goroutine would cost more
}

const soloWords = 1 << 21

// NewParallel stores set as NewBitpacked does.
func NewParallel(set *impls.Set, options ...impls.Option) (*Parallel, error) {
	m, err := NewBitpacked(set, options...)
	if err != nil {
		return nil, err
	}
	return &Parallel{m, soloWords}, nil
}

// Retrieve implements [impls.Memory].
func (m *Parallel) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if m.count < 3*m.solo {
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

// foundAt is the error by which a range that has a match ends the fan-out,
// which reports the error of the lowest range.
type foundAt int

func (foundAt) Error() string { return "found" }

func (m *Parallel) splitScan(query impls.Word) int {
	err := parallel.Ranges(context.Background(), m.count-m.solo, max(1, m.solo/8), func(from, to int) error {
		if rank := m.first(query, m.solo+from, m.solo+to); rank != none {
			return foundAt(rank)
		}
		return nil
	})
	if rank, found := errors.AsType[foundAt](err); found {
		return int(rank)
	}
	return none
}

// RetrieveBatch implements [impls.Batcher].
func (m *Parallel) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	return parallel.Batch(ctx, m.Bitpacked, dst, queries, outcomes)
}
