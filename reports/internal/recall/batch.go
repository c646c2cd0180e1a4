package recall

import (
	"cmp"
	"context"
	"iter"
	"time"

	"github.com/mlam/mlam/fixtures/dataset"
)

const (
	batchBytes = 32 << 20              // bounds the memory that an endless stream takes
	pause      = 20 * time.Millisecond // after which a person or a program may be waiting for an answer
)

// An arrival is a query, or the error that ends them.
type arrival struct {
	query dataset.Query
	err   error
}

// Batches gathers a stream of queries until it pauses, so that a file is answered
// in bulk and a conversation line by line. The queries before an error are
// yielded first. If the caller stops early, one read of the stream may be left waiting.
func Batches(ctx context.Context, queries iter.Seq2[dataset.Query, error]) iter.Seq2[[]dataset.Query, error] {
	return func(yield func([]dataset.Query, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		arrivals := make(chan arrival, 64)
		go func() {
			defer close(arrivals)
			for q, err := range queries {
				select {
				case arrivals <- arrival{q, err}:
				case <-ctx.Done():
					return
				}
			}
		}()
		for {
			batch, more, err := gather(ctx, arrivals)
			if len(batch) > 0 && !yield(batch, nil) {
				return
			}
			if err != nil {
				yield(nil, err)
			}
			if !more {
				return
			}
		}
	}
}

func gather(ctx context.Context, arrivals <-chan arrival) (batch []dataset.Query, more bool, err error) {
	const queryBytes = 200 // beyond its text and symbols
	for bytes := 0; bytes < batchBytes; {
		var paused <-chan time.Time
		if len(batch) > 0 && len(arrivals) == 0 {
			paused = time.After(pause)
		}
		select {
		case a, open := <-arrivals:
			if !open || a.err != nil {
				return batch, false, cmp.Or(a.err, ctx.Err())
			}
			batch = append(batch, a.query)
			bytes += queryBytes + len(a.query.Text) + 4*len(a.query.Word)
		case <-paused:
			return batch, true, nil
		case <-ctx.Done():
			return nil, false, ctx.Err()
		}
	}
	return batch, true, nil
}
