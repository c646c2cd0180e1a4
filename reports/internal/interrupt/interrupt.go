// Package interrupt lets a command stop during work that cannot be cancelled,
// such as drawing a set or building a memory.
package interrupt

import (
	"context"
	"time"
)

// Run returns what work returns. Once ctx is cancelled it waits only a moment
// longer, and then leaves work behind, so work must have nothing to clean up.
func Run[T any](ctx context.Context, work func(context.Context) (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	finished := make(chan result, 1)
	go func() {
		value, err := work(ctx)
		finished <- result{value, err}
	}()
	var r result
	select {
	case r = <-finished:
	case <-ctx.Done():
		select {
		case r = <-finished:
		case <-time.After(200 * time.Millisecond):
			r.err = ctx.Err()
		}
	}
	return r.value, r.err
}
