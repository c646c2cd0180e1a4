// Package interrupt lets a command stop during work that cannot be cancelled,
// such as reading a pipe, building a memory or drawing a figure.
//
// [Run] leaves such work behind. Work that has something to clean up, such as a
// temporary file or a child process, says so with [Hold].
package interrupt

import (
	"context"
	"sync"
	"time"
)

// gracePeriod is how long Run waits for cancelled work to return by itself.
const gracePeriod = 200 * time.Millisecond

// holdsKey is the context's key to a *sync.RWMutex, of which each Hold is a reader.
type holdsKey struct{}

// Run returns what work returns. Once ctx is cancelled it waits a moment longer,
// and for the release of every Hold, and then leaves work behind.
func Run[T any](ctx context.Context, work func(context.Context) (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	var holds sync.RWMutex
	finished := make(chan result, 1)
	go func() {
		value, err := work(context.WithValue(ctx, holdsKey{}, &holds))
		finished <- result{value: value, err: err}
	}()
	var r result
	select {
	case r = <-finished:
	case <-ctx.Done():
		holds.Lock() // for good, since no Hold may begin from now on
		select {
		case r = <-finished:
		case <-time.After(gracePeriod):
			r.err = ctx.Err()
		}
	}
	return r.value, r.err
}

// Hold makes the innermost Run of ctx, if there is one, wait until release is
// called. It fails if ctx is already cancelled. Until the release, the caller
// must heed ctx and must not wait on the user's streams.
func Hold(ctx context.Context) (release func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	holds, ok := ctx.Value(holdsKey{}).(*sync.RWMutex)
	if !ok {
		return func() {}, nil
	}
	if isHeld := holds.TryRLock(); !isHeld {
		return nil, context.Canceled
	}
	return holds.RUnlock, nil
}
