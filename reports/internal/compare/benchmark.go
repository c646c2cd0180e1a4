package compare

import (
	"slices"
	"time"

	"github.com/mlam/mlam/reports/internal/compare/turns"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
)

// A benchmark holds the samples of one name, and all that is known of how to take them.
type benchmark struct {
	pkg, name string
	sides     []int // that have it: 0 for base, 1 for head

	plan    turnPlan
	check   longCheck
	length  time.Duration // of the next sample, as the schedule sets it
	long    time.Duration // of a long sample
	inTurns time.Duration // what the turns of the last round took, on both sides

	samples []pair // by round
}

// restart forgets all but the lengths.
func (b *benchmark) restart() {
	*b = benchmark{pkg: b.pkg, name: b.name, sides: b.sides, length: b.length, long: b.long}
}

// addRound takes the samples of one round. Header gives the kinds of the units.
func (b *benchmark) addRound(s *sampler, header *benchfile.File) error {
	defer func() { b.inTurns = s.inTurns }()
	first, err := s.setUp(b.plan.inLoop)
	if err != nil {
		return err
	}
	if b.plan.turn == 0 {
		needsCalls := slices.ContainsFunc(first, func(t turns.Turn) bool { return !canPause(t, header) })
		b.plan = turnPlan{turn: shortTurn, inLoop: !needsCalls}
	}
	length := b.length
	if b.check.needsLength {
		length = max(length, b.long)
	}
	short, err := b.sample(s, &b.plan, length)
	if err != nil {
		return err
	}
	b.samples = append(b.samples, short)
	if b.check.isDone || len(b.samples) < roundsBeforeCheck {
		return nil
	}
	return b.takeLongSample(s)
}

// sample returns a sample of each side.
func (b *benchmark) sample(s *sampler, p *turnPlan, length time.Duration) (samples pair, err error) {
	tallies, err := s.sample(p, length)
	if err != nil {
		return nil, err
	}
	if len(b.samples) < roundsBeforeCheck-1 { // so that the check tries it
		p.adaptToCores(tallies)
	}
	for _, t := range tallies {
		file, err := benchfile.Parse(b.pkg, "pkg: "+b.pkg+"\n"+t.line(b.name))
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
