package impls

import (
	"context"
	"time"
)

// A Clock says who took a time.
type Clock string

// The clocks.
const (
	WallClock Clock = "wall" // the caller, around the call
	OwnClock  Clock = "own"  // the memory, around its work
)

// A Timing is how long a batch took, and by which clock.
type Timing struct {
	Elapsed time.Duration
	Clock   Clock
}

// A SelfTimer is a memory that times its own batches, as one in another process must
// if the journey of the queries is not to count. Call it through [RetrieveTimed].
type SelfTimer interface {
	// RetrieveTimed is [Batcher.RetrieveBatch] with its time.
	RetrieveTimed(ctx context.Context, dst, queries []Word, outcomes []Outcome) (Timing, error)
}

// RetrieveTimed is [RetrieveInto] with its time, which is the memory's own if it has one.
func RetrieveTimed(ctx context.Context, m Memory, dst, queries []Word, outcomes []Outcome) (Timing, error) {
	if timer, ok := m.(SelfTimer); ok {
		return timer.RetrieveTimed(ctx, dst, queries, outcomes)
	}
	start := time.Now()
	err := RetrieveInto(ctx, m, dst, queries, outcomes)
	return Timing{Elapsed: time.Since(start), Clock: WallClock}, err
}
