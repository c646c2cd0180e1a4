package ml

import (
	"context"

	"github.com/mlam/mlam/impls"
)

const (
	blockWords  = 1 << 16 // 64 planes of so many words stay in a core's own cache
	sharingSize = 256     // queries that share a pass
)

// RetrieveBatch implements [impls.Batcher]. The queries that have no match in the first block of words go over the others
// together, so that each block comes from memory once.
func (m *Bitpacked) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	if m.count <= blockWords {
		return impls.RetrieveInto(ctx, unbatched{Memory: m}, dst, queries, outcomes)
	}
	var waiting []waitingQuery
	for i, query := range queries {
		if err := ctx.Err(); err != nil {
			return err
		}
		w := waitingQuery{index: i}
		if err := m.ask(&w.question, dst[i], query); err != nil {
			return &impls.QueryError{Index: i, Err: err}
		}
		if rank := m.first(&w.question, 0, blockWords); rank != none {
			outcomes[i], _ = m.answer(dst[i], &w.question, rank)
		} else {
			waiting = append(waiting, w)
		}
		if len(waiting) == sharingSize || i == len(queries)-1 {
			if err := m.sharePass(ctx, waiting, dst, outcomes); err != nil {
				return err
			}
			waiting = waiting[:0]
		}
	}
	return nil
}

// unbatched has the methods of a Memory alone.
type unbatched struct{ impls.Memory }

type waitingQuery struct {
	question
	index int // in its batch
}

// sharePass answers queries that have no match in the first block. It overwrites waiting.
func (m *Bitpacked) sharePass(ctx context.Context, waiting []waitingQuery, dst []impls.Word, outcomes []impls.Outcome) error {
	for from := blockWords; len(waiting) > 0; from += blockWords {
		if err := ctx.Err(); err != nil {
			return err
		}
		to, left := from+min(blockWords, m.count-from), waiting[:0]
		for _, w := range waiting {
			rank := m.firstInPlanes(&w.question, from, to)
			if rank == none && to < m.count {
				left = append(left, w)
				continue
			}
			outcomes[w.index], _ = m.answer(dst[w.index], &w.question, rank)
		}
		waiting = left
	}
	return nil
}
