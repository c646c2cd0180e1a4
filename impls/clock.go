package impls

import "time"

// A SelfTimer is a memory that times its own retrievals, as one in another process
// must if the journey of the queries is not to count. Read it through a [Stopwatch].
type SelfTimer interface {
	// OwnTime returns the time of all retrievals so far, and whether every one of them was timed.
	OwnTime() (total time.Duration, ok bool)
}

// A Clock says who took a time.
type Clock string

// The clocks.
const (
	WallClock Clock = "wall" // the caller, around its calls
	OwnClock  Clock = "own"  // the memory, as a SelfTimer
)

// A Stopwatch times the retrievals of one memory, by the memory's own clock if it has one.
type Stopwatch struct {
	timer    SelfTimer // may be nil
	ownStart time.Duration
	start    time.Time
}

// StartStopwatch starts to time m, which nobody else may be using.
func StartStopwatch(m Memory) Stopwatch {
	var s Stopwatch
	if timer, ok := m.(SelfTimer); ok {
		s.timer = timer
		s.ownStart, _ = timer.OwnTime()
	}
	s.start = time.Now()
	return s
}

// Elapsed returns the time since the start, and the clock that it is by.
func (s Stopwatch) Elapsed() (time.Duration, Clock) {
	if s.timer != nil {
		if total, ok := s.timer.OwnTime(); ok {
			return total - s.ownStart, OwnClock
		}
	}
	return time.Since(s.start), WallClock
}
