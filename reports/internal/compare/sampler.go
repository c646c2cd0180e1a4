package compare

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/mlam/mlam/reports/internal/compare/turns"
)

// mostIterations is go test's own limit.
const mostIterations = 1e9

// A runner is one side's benchmark, ready to be called.
type runner interface {
	Call(iterations int) (turns.Turn, error)
}

// A pauser can also pause a benchmark within its b.Loop, so that a turn needs no set-up.
type pauser interface {
	runner
	Open() (turns.Turn, error)
	Resume(iterations int) (turns.Turn, error)
	Share(iterations int) (turns.Turn, error)
	Count() (turns.Turn, error)
	Finish(nanoseconds float64) (turns.Turn, error)
}

// A sampler times one benchmark in one round, by turns of each side that has it.
type sampler struct {
	runners []runner
	order   []int         // the sides, as they take the next turn
	isOpen  bool          // the loops are paused
	inTurns time.Duration // what all turns have taken
}

// each has the sides do something, one after the other. The next time, the other one starts.
func (s *sampler) each(do func(side int) error) error {
	defer slices.Reverse(s.order)
	for _, side := range s.order {
		if err := do(side); err != nil {
			return err
		}
	}
	return nil
}

// setUp sets the benchmark up and runs its first iteration, which is never counted.
// Processes that are alive together do so at the same time.
func (s *sampler) setUp(inLoop bool) ([]turns.Turn, error) {
	first, errs := make([]turns.Turn, len(s.runners)), make([]error, len(s.runners))
	var sides sync.WaitGroup
	for _, side := range s.order {
		switch r, isAlive := s.runners[side].(pauser); {
		case inLoop:
			sides.Go(func() { first[side], errs[side] = r.Open() })
		case isAlive:
			sides.Go(func() { first[side], errs[side] = r.Call(1) })
		default:
			first[side], errs[side] = s.runners[side].Call(1)
		}
	}
	sides.Wait()
	s.isOpen = inLoop
	return first, errors.Join(errs...)
}

// takeTurn gives each side a turn, and adds it to the side's tally.
func (s *sampler) takeTurn(p turnPlan, tallies []tally) error {
	if p.sharesCore {
		return s.shareTurn(p, tallies)
	}
	return s.each(func(side int) (err error) {
		var turn turns.Turn
		r, iterations := s.runners[side], p.iterations[side]
		if p.withSingle {
			turn, err = r.Call(1)
			if err != nil {
				return err
			}
			tallies[side].addSingle(turn)
		}
		if p.inLoop {
			turn, err = r.(pauser).Resume(iterations)
		} else {
			turn, err = r.Call(iterations)
		}
		tallies[side].add(iterations, turn)
		return err
	})
}

// shareTurn runs the sides' turns at once on one core, which the kernel passes between them.
// Neither is charged for the time that it waits.
func (s *sampler) shareTurn(p turnPlan, tallies []tally) error {
	errs, done := make([]error, len(s.runners)), make(chan struct{})
	var sides sync.WaitGroup
	for _, side := range s.order {
		sides.Go(func() {
			turn, err := s.runners[side].(pauser).Share(p.iterations[side])
			turn.Wall = time.Duration(turn.Nanoseconds)
			tallies[side].add(p.iterations[side], turn)
			errs[side] = err
		})
	}
	go func() {
		sides.Wait()
		close(done)
	}()
	turns.Interleave(done)
	return errors.Join(errs...)
}

// takeTurns has the sides take turns for about a length of time each, and at least once.
func (s *sampler) takeTurns(p turnPlan, length time.Duration) ([]tally, error) {
	tallies := make([]tally, len(s.runners))
	for {
		if err := s.takeTurn(p, tallies); err != nil {
			return nil, err
		}
		var spent time.Duration
		for _, t := range tallies {
			spent += t.wall / time.Duration(len(tallies))
		}
		if halfATurn := spent / time.Duration(2*tallies[0].turns); spent+halfATurn >= length {
			s.inTurns += spent * time.Duration(len(tallies))
			return tallies, nil
		}
	}
}

// sample warms the sides up, and then measures them for about a length of time each.
// It finds the plan's iterations if need be, and leaves them fitted to what it saw.
func (s *sampler) sample(p *turnPlan, length time.Duration) ([]tally, error) {
	if p.inLoop && !s.isOpen {
		if _, err := s.setUp(true); err != nil {
			return nil, err
		}
	}
	if err := s.warmUp(p, length); err != nil {
		return nil, err
	}
	tallies, err := s.measure(*p, length)
	if err == nil && mayDifferByOneOffs(tallies) {
		err = s.dropOneOffAllocations(*p, length, tallies)
	}
	if err == nil && p.inLoop {
		s.isOpen = false
		err = s.each(func(side int) error {
			last, err := s.runners[side].(pauser).Finish(tallies[side].perOp().Nanoseconds)
			tallies[side].addReport(last)
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	p.fit(tallies)
	return tallies, nil
}

func (s *sampler) warmUp(p *turnPlan, length time.Duration) error {
	const share = 4 // a warm-up takes 1/share of a sample's length
	if p.iterations == nil {
		if err := s.calibrate(p); err != nil {
			return err
		}
		if p.took > length/(2*share) {
			return nil // that was warm-up enough
		}
	}
	if p.took >= length {
		return nil // the first iteration was
	}
	_, err := s.takeTurns(*p, length/share)
	return err
}

// measure is takeTurns with the allocations of paused loops, which a turn does not report.
func (s *sampler) measure(p turnPlan, length time.Duration) ([]tally, error) {
	if !p.inLoop {
		return s.takeTurns(p, length)
	}
	before := make([]turns.Turn, len(s.runners))
	err := s.each(func(side int) (err error) {
		before[side], err = s.runners[side].(pauser).Count()
		return err
	})
	if err != nil {
		return nil, err
	}
	tallies, err := s.takeTurns(p, length)
	if err != nil {
		return nil, err
	}
	return tallies, s.each(func(side int) error {
		after, err := s.runners[side].(pauser).Count()
		used, t := sum(after.Cost, -1, before[side].Cost), &tallies[side]
		const handOver = 50e3 // nanoseconds that the process spends on a turn, off the clock
		t.cost.Allocs, t.cost.Bytes = used.Allocs, used.Bytes
		t.cores = used.Nanoseconds / (t.cost.Nanoseconds + handOver*float64(t.turns))
		return err
	})
}
