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

// A meeting is one benchmark in a live process of each side that has it.
type meeting struct {
	runners []runner
	order   []int         // the sides, as they take the next turn
	isOpen  bool          // the loops are paused
	inTurns time.Duration // what all turns have taken
}

// each has the sides do something, one after the other. The next time, the other one starts.
func (m *meeting) each(do func(side int) error) error {
	defer slices.Reverse(m.order)
	for _, side := range m.order {
		if err := do(side); err != nil {
			return err
		}
	}
	return nil
}

// enter sets the benchmark up and runs its first iteration, which is never counted.
// Processes that are alive together do so at the same time.
func (m *meeting) enter(inLoop bool) ([]turns.Turn, error) {
	first, errs := make([]turns.Turn, len(m.runners)), make([]error, len(m.runners))
	var sides sync.WaitGroup
	for _, side := range m.order {
		switch r, isAlive := m.runners[side].(pauser); {
		case inLoop:
			sides.Go(func() { first[side], errs[side] = r.Open() })
		case isAlive:
			sides.Go(func() { first[side], errs[side] = r.Call(1) })
		default:
			first[side], errs[side] = m.runners[side].Call(1)
		}
	}
	sides.Wait()
	m.isOpen = inLoop
	return first, errors.Join(errs...)
}

// takeTurn gives each side a turn, and adds it to the side's tally.
func (m *meeting) takeTurn(p pace, tallies []tally) error {
	if p.sharesCore {
		return m.shareTurn(p, tallies)
	}
	return m.each(func(side int) (err error) {
		var turn turns.Turn
		r, iterations := m.runners[side], p.iterations[side]
		if p.withSingle {
			if turn, err = r.Call(1); err != nil {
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
func (m *meeting) shareTurn(p pace, tallies []tally) error {
	errs, done := make([]error, len(m.runners)), make(chan struct{})
	var sides sync.WaitGroup
	for _, side := range m.order {
		sides.Go(func() {
			turn, err := m.runners[side].(pauser).Share(p.iterations[side])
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
func (m *meeting) takeTurns(p pace, length time.Duration) ([]tally, error) {
	tallies := make([]tally, len(m.runners))
	for {
		if err := m.takeTurn(p, tallies); err != nil {
			return nil, err
		}
		var spent time.Duration
		for _, t := range tallies {
			spent += t.wall / time.Duration(len(tallies))
		}
		if halfATurn := spent / time.Duration(2*tallies[0].turns); spent+halfATurn >= length {
			m.inTurns += spent * time.Duration(len(tallies))
			return tallies, nil
		}
	}
}

// sample warms the sides up, and then measures them for about a length of time each.
// It finds the pace's iterations if need be, and leaves them fitted to what it saw.
func (m *meeting) sample(p *pace, length time.Duration) ([]tally, error) {
	if p.inLoop && !m.isOpen {
		if _, err := m.enter(true); err != nil {
			return nil, err
		}
	}
	if err := m.warmUp(p, length); err != nil {
		return nil, err
	}
	tallies, err := m.measure(*p, length)
	if err == nil && mayDifferByOneOffs(tallies) {
		err = m.dropOneOffAllocations(*p, length, tallies)
	}
	if err == nil && p.inLoop {
		m.isOpen = false
		err = m.each(func(side int) error {
			last, err := m.runners[side].(pauser).Finish(tallies[side].perOp().Nanoseconds)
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

func (m *meeting) warmUp(p *pace, length time.Duration) error {
	const share = 4
	if p.iterations == nil {
		if err := m.calibrate(p); err != nil {
			return err
		}
		if p.took > length/(2*share) {
			return nil // that was warm-up enough
		}
	}
	if p.took >= length {
		return nil // the first iteration was
	}
	_, err := m.takeTurns(*p, length/share)
	return err
}

// measure is takeTurns with the allocations of paused loops, which a turn does not report.
func (m *meeting) measure(p pace, length time.Duration) ([]tally, error) {
	if !p.inLoop {
		return m.takeTurns(p, length)
	}
	before := make([]turns.Turn, len(m.runners))
	err := m.each(func(side int) (err error) {
		before[side], err = m.runners[side].(pauser).Count()
		return err
	})
	if err != nil {
		return nil, err
	}
	tallies, err := m.takeTurns(p, length)
	if err != nil {
		return nil, err
	}
	return tallies, m.each(func(side int) error {
		after, err := m.runners[side].(pauser).Count()
		used, t := sum(after.Cost, -1, before[side].Cost), &tallies[side]
		const handOver = 50e3 // nanoseconds that the process spends on a turn, off the clock
		t.cost.Allocs, t.cost.Bytes = used.Allocs, used.Bytes
		t.cores = used.Nanoseconds / (t.cost.Nanoseconds + handOver*float64(t.turns))
		return err
	})
}
