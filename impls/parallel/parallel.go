// Package parallel spreads work over goroutines. No goroutine outlives a call.
package parallel

import (
	"context"
	"errors"
	"time"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/fanout"
)

// For calls run for each task from 0 to tasks-1, on up to GOMAXPROCS goroutines
// of which the caller's is one. Tasks are claimed in order, and none after a
// failure, so the error returned is that of the lowest task that fails.
func For(ctx context.Context, tasks int, run func(task int) error) error {
	return fanout.For(ctx, tasks, run)
}

const (
	worthSplitting = 100 * time.Microsecond // of work: waking a goroutine and waiting for it can take half as long
	soloGrowth     = 8                      // of the part answered alone, from one reading of the clock to the next
)

// Batch answers a batch with m. It starts alone, and splits the remaining queries over
// goroutines once its pace shows that they are worth it. The answers do not depend on that.
func Batch(ctx context.Context, m impls.Memory, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	b := batch{memory: m, dst: dst, queries: queries, outcomes: outcomes}
	count, piece := len(queries), fanout.PieceSize(len(queries), 1)
	start, done := time.Now(), 0
	for end := piece; end < count; end *= soloGrowth {
		if err := b.answer(ctx, done, end); err != nil {
			return err
		}
		done = end
		if rest := time.Since(start) / time.Duration(done) * time.Duration(count-done); rest >= worthSplitting {
			return b.split(ctx, done, piece)
		}
	}
	return b.answer(ctx, done, count)
}

type batch struct {
	memory       impls.Memory
	dst, queries []impls.Word
	outcomes     []impls.Outcome
}

// answer answers the queries in [from, to).
func (b batch) answer(ctx context.Context, from, to int) error {
	err := impls.RetrieveInto(ctx, b.memory, b.dst[from:to], b.queries[from:to], b.outcomes[from:to])
	if refused, ok := errors.AsType[*impls.QueryError](err); ok {
		refused.Index += from
	}
	return err
}

// split answers the queries from first on, over goroutines.
func (b batch) split(ctx context.Context, first, piece int) error {
	return fanout.Ranges(ctx, len(b.queries)-first, piece, func(from, to int) error { return b.answer(ctx, first+from, first+to) })
}
