// Package fanout is the one goroutine fan-out. No goroutine outlives a call.
package fanout

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// For is parallel.For, which states the contract.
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

// Least cuts the range from start to end as Ranges does, and returns the least of bound and of what scan finds in
// each piece. A scan is told the least so far, so that it can skip what cannot improve on it.
func Least[T cmp.Ordered](start, end, grain int, bound T, scan func(from, to int, least T) T) T {
	var mu sync.Mutex
	least := bound
	_ = Ranges(context.Background(), end-start, grain, func(from, to int) error { // nothing fails
		mu.Lock()
		soFar := least
		mu.Unlock()
		found := scan(start+from, start+to, soFar)
		mu.Lock()
		least = min(least, found)
		mu.Unlock()
		return nil
	})
	return least
}
