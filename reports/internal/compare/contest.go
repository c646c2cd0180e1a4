package compare

import (
	"slices"
	"time"

	"github.com/mlam/mlam/reports/internal/compare/turns"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
)

// A contest is one benchmark, with all that is known of how to sample it.
type contest struct {
	pkg, name string
	sides     []int // that have it: 0 for base, 1 for head

	pace    pace
	check   check
	length  time.Duration // of the next sample, as the schedule sets it
	long    time.Duration // of a long sample
	inTurns time.Duration // what the turns of the last round took, on both sides

	samples []pair // by round
}

// restart forgets all but the lengths.
func (c *contest) restart() {
	*c = contest{pkg: c.pkg, name: c.name, sides: c.sides, length: c.length, long: c.long}
}

// play adds a round. Header gives the kinds of the units.
func (c *contest) play(m *meeting, header *benchfile.File) error {
	defer func() { c.inTurns = m.inTurns }()
	first, err := m.enter(c.pace.inLoop)
	if err != nil {
		return err
	}
	if c.pace.turn == 0 {
		c.pace = pace{turn: shortTurn, inLoop: !slices.ContainsFunc(first, func(t turns.Turn) bool { return !canPause(t, header) })}
	}
	length := c.length
	if c.check.needsLength {
		length = max(length, c.long)
	}
	short, err := c.sample(m, &c.pace, length)
	if err != nil {
		return err
	}
	c.samples = append(c.samples, short)
	if c.check.isDone || len(c.samples) < roundsBeforeCheck {
		return nil
	}
	return c.takeLongSample(m)
}

// sample returns a sample of each side.
func (c *contest) sample(m *meeting, p *pace, length time.Duration) (samples pair, err error) {
	tallies, err := m.sample(p, length)
	if err != nil {
		return nil, err
	}
	if len(c.samples) < roundsBeforeCheck-1 { // so that the check tries it
		p.suitCores(tallies)
	}
	for _, t := range tallies {
		file, err := benchfile.Parse(c.pkg, "pkg: "+c.pkg+"\n"+t.line(c.name))
		if err != nil {
			return nil, err
		}
		samples = append(samples, file.Benchmarks[0])
	}
	return samples, nil
}

// canPause reports whether a benchmark may be paused in its loop. One that reports a
// metric which is neither exact nor made from b.Elapsed may have a clock of its own, which would run on.
func canPause(t turns.Turn, header *benchfile.File) bool {
	for unit := range t.Metrics {
		if header.Kind(unit) != benchfile.Exact && !t.ReadElapsed {
			return false
		}
	}
	return t.Loops
}
