// Package parallel spreads work over goroutines. No goroutine outlives a call.
package parallel

import (
	"context"
	"errors"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/fanout"
)

// For calls run for each task from 0 to tasks-1, on up to GOMAXPROCS goroutines
// of which the caller's is one. Tasks are claimed in order, and none after a
// failure, so the error returned is that of the lowest task that fails.
func For(ctx context.Context, tasks int, run func(task int) error) error {
	return fanout.For(ctx, tasks, run)
}

// Batch splits a batch by query, and answers each piece with m.
func Batch(ctx context.Context, m impls.Memory, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	return fanout.Ranges(ctx, len(queries), 1, func(from, to int) error {
		err := impls.RetrieveInto(ctx, m, dst[from:to], queries[from:to], outcomes[from:to])
		if refused, ok := errors.AsType[*impls.QueryError](err); ok {
			refused.Index += from
		}
		return err
	})
}
