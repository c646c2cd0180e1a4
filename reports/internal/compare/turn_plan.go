package compare

import (
	"math"
	"slices"
	"time"
)

const (
	// shortTurn is so short that a shared machine hardly changes between two
	// turns, and long enough that taking over the core costs little of one.
	shortTurn = 120 * time.Microsecond
	// manyCoresTurn is for a benchmark that keeps several cores busy. At the start of
	// a turn the kernel may leave its threads on one core, for a millisecond or so.
	manyCoresTurn = 4 * time.Millisecond
	// mostForSetUp is the longest that a call's set-up makes a turn, if it is off the clock.
	mostForSetUp = 20 * time.Millisecond
	// leastWithSingle is how many times as long as a call for one iteration a turn
	// must be, so that taking the one from the other adds little noise.
	leastWithSingle = 4
	// mostGrowth bounds each rise of the iterations, as an iteration may cost more when there are more of them.
	mostGrowth = 8
)

// A turnPlan is how the sides take turns.
type turnPlan struct {
	turn       time.Duration // the time to aim for
	inLoop     bool          // a turn is a stretch of one b.Loop, and not a call of the benchmark's function
	sharesCore bool          // the sides run their turns at once, as one iteration is too long for a turn

	// These are found by calibrate.
	iterations []int           // of a turn, by side
	took       time.Duration   // the last turns, on average
	callWall   []time.Duration // by side, what a call for one iteration takes from start to end; 0 in a loop
	withSingle bool            // a call has a cost of its own, which a call for one iteration before each shows
}

// calibrate finds the iterations of a turn by raising them from 1, as go test does.
func (s *sampler) calibrate(p *turnPlan) error {
	p.iterations, p.callWall = slices.Repeat([]int{1}, len(s.runners)), make([]time.Duration, len(s.runners))
	tallies, err := s.takeTurns(*p, 0)
	if err != nil {
		return err
	}
	if !p.inLoop {
		for side, t := range tallies {
			p.callWall[side] = t.wall
		}
		// Where one iteration takes its whole second, go test too reports just that.
		p.withSingle = !slices.ContainsFunc(tallies, func(t tally) bool { return t.cost.Nanoseconds >= float64(defaultBenchtime) })
	}
	isShort := p.fit(tallies)
	for isShort {
		tallies, err = s.takeTurns(*p, 0)
		if err != nil {
			return err
		}
		isShort = p.fit(tallies)
	}
	if p.withSingle && !slices.ContainsFunc(tallies, tally.hasCostOfCall) {
		p.withSingle = false
		p.fit(tallies)
	}
	return nil
}

// hasCostOfCall reports whether a call for one iteration costs clearly more than an iteration among many.
func (t tally) hasCostOfCall() bool {
	const timeNoise, countNoise = 1.25, 1.02
	first, each := divide(t.single, float64(t.turns)), t.perOp()
	return first.Nanoseconds > timeNoise*each.Nanoseconds || first.Allocs > countNoise*each.Allocs || first.Bytes > countNoise*each.Bytes
}

// fit sets the iterations by what some turns took. It reports whether those were under half as many.
//
// Both sides run as many, so that they do the same work, unless one is far slower.
func (p *turnPlan) fit(tallies []tally) (isShort bool) {
	const farSlower = 4
	wanted := make([]float64, len(tallies))
	p.took = 0
	for side, t := range tallies {
		p.took += time.Duration(t.cost.Nanoseconds) / time.Duration(t.turns*len(tallies))
		wanted[side] = min(max(1, p.wantedIterations(t, float64(p.callWall[side]))), mostIterations)
	}
	most := slices.Max(wanted)
	for side, before := range p.iterations {
		iterations := most
		if most > farSlower*slices.Min(wanted) {
			iterations = wanted[side]
		}
		p.iterations[side] = int(min(iterations, mostGrowth*float64(before)))
		isShort = isShort || p.iterations[side]/2 > before
	}
	return isShort
}

func (p *turnPlan) wantedIterations(t tally, callWall float64) float64 {
	turns := float64(t.turns)
	turn := max(float64(p.turn), min(callWall, float64(mostForSetUp)), leastWithSingle*t.single.Nanoseconds/turns)
	wanted := turn / t.perOp().Nanoseconds

	// A benchmark that stops its timer in each iteration can take far longer than its clock shows.
	const mostOffTheClock = 4
	if loopWall := float64(t.wall-t.singleWall)/turns - callWall; loopWall > callWall {
		wanted = min(wanted, float64(t.iterations)/turns*max(mostOffTheClock*turn, callWall)/loopWall)
	}
	if p.withSingle {
		return max(wanted, leastWithSingle)
	}
	return wanted
}

// adaptToCores chooses how turns use the cores, by how many of them the sides kept busy.
func (p *turnPlan) adaptToCores(tallies []tally) {
	const tooLong, leeway = 4 * shortTurn, 0.25
	usesOne := !slices.ContainsFunc(tallies, func(t tally) bool { return math.Abs(t.cores-1) > leeway })
	p.sharesCore = p.sharesCore || usesOne && p.took >= tooLong
	if slices.ContainsFunc(tallies, func(t tally) bool { return t.cores > 1+leeway }) {
		p.turn = max(p.turn, manyCoresTurn)
	}
}
