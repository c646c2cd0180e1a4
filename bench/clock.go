package bench

import (
	"testing"
	"time"

	"github.com/mlam/mlam/impls"
)

// loopSelfTimed is the timing loop of a memory that times its own batches. It returns the nanoseconds
// of an op, which is a batch of some size. The memory's allocations are elsewhere, and are not reported.
func (l *queryList) loopSelfTimed(b *testing.B, s *subject, size int) (float64, error) {
	dst, outcomes := impls.NewWords(size, l.Set.Shape.Length), make([]impls.Outcome, size)
	batches, clock := len(l.queries)/size, impls.OwnClock
	var total time.Duration
	ops := 0
	op := func() error {
		timing, err := impls.RetrieveTimed(b.Context(), s.memory, dst, l.queries[ops%batches*size:][:size], outcomes)
		ops++
		total += timing.Elapsed
		if timing.Clock != impls.OwnClock {
			clock = timing.Clock
		}
		return err
	}
	for b.Loop() {
		if err := op(); err != nil {
			return 0, err
		}
	}
	for total < s.MinTime && ops < batches {
		if err := op(); err != nil {
			return 0, err
		}
	}
	each := float64(total.Nanoseconds()) / float64(ops)
	b.ReportMetric(each, "ns/op")
	s.printClockOnce(b, clock)
	return each, nil
}

// printClockOnce prints for the first of a row's samples.
func (s *subject) printClockOnce(b *testing.B, clock impls.Clock) {
	if s.lastRow != b.Name() {
		s.lastRow = b.Name()
		printClock(b, clock)
	}
}

func isSelfTimer(memory impls.Memory) bool {
	_, ok := memory.(impls.SelfTimer)
	return ok
}
