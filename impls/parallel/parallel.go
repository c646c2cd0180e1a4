// Package parallel spreads work over goroutines. No goroutine outlives a call.
package parallel

import (
	"context"
	"errors"
	"math/bits"
	"runtime"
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
	firstSolo      = 256                    // one query in so many is answered before the pace is first judged
	soloGrowth     = 8                      // of the part answered alone, from one reading of the clock to the next
)

// Batch answers a batch with m. It starts alone, and splits the remaining queries over
// goroutines once its pace shows that they are worth it. The answers do not depend on that.
func Batch(ctx context.Context, m impls.Memory, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	b := batch{memory: m, dst: dst, queries: queries, outcomes: outcomes}
	start, done, count := time.Now(), 0, len(queries)
	for end := max(1, count/firstSolo); end < count; end *= soloGrowth {
		if err := b.answer(ctx, done, end); err != nil {
			return err
		}
		done = end
		if rest := time.Since(start) / time.Duration(done) * time.Duration(count-done); rest >= worthSplitting {
			return b.split(ctx, done)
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
func (b batch) split(ctx context.Context, first int) error {
	bounds := pieces(first, len(b.queries))
	return For(ctx, len(bounds)-1, func(piece int) error { return b.answer(ctx, bounds[piece], bounds[piece+1]) })
}

// pieces returns the bounds of pieces that cover [from, to). Each is two thirds of a goroutine's share of what is left:
// long pieces let a memory share work among their queries, and the short last ones even out the goroutines.
func pieces(from, to int) []int {
	parts := 3 * runtime.GOMAXPROCS(0) / 2
	bounds := make([]int, 0, parts*bits.Len(uint(to)))
	for ; from < to; from += max(1, (to-from)/parts) {
		bounds = append(bounds, from)
	}
	return append(bounds, to)
}
