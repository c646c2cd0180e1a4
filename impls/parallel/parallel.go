// Package parallel is the one goroutine fan-out. No goroutine outlives a call.
package parallel

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/mlam/mlam/impls"
)

// For calls run for each task from 0 to tasks-1, on up to GOMAXPROCS goroutines
// of which the caller's is one. Tasks are claimed in order, and none after a
// failure, so the error returned is that of the lowest task that fails.
func For(ctx context.Context, tasks int, run func(task int) error) error {
	var (
		next     atomic.Int64
		mu       sync.Mutex
		failed   = tasks
		firstErr error
	)
	work := func() {
		for {
			task := int(next.Add(1) - 1)
			if task >= tasks {
				return
			}
			err := ctx.Err()
			if err == nil {
				err = run(task)
			}
			if err != nil {
				next.Store(int64(tasks))
				mu.Lock()
				if task < failed {
					failed, firstErr = task, err
				}
				mu.Unlock()
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(tasks, runtime.GOMAXPROCS(0)) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	return firstErr
}

// piecesPerWorker is high enough that uneven pieces even out, and low enough
// that claiming them costs nothing.
const piecesPerWorker = 32

// Ranges cuts the range from 0 to count into pieces, each but the last a
// multiple of grain long, and calls run on them through For.
func Ranges(ctx context.Context, count, grain int, run func(from, to int) error) error {
	size := max(1, count/(grain*piecesPerWorker*runtime.GOMAXPROCS(0))) * grain
	return For(ctx, (count+size-1)/size, func(piece int) error {
		return run(piece*size, min(count, (piece+1)*size))
	})
}

// Batch splits a batch by query, and answers each piece with m.
func Batch(ctx context.Context, m impls.Memory, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	return Ranges(ctx, len(queries), 1, func(from, to int) error {
		err := impls.RetrieveInto(ctx, m, dst[from:to], queries[from:to], outcomes[from:to])
		if refused, ok := errors.AsType[*impls.QueryError](err); ok {
			refused.Index += from
		}
		return err
	})
}
