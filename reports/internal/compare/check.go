package compare

import (
	"math"
	"slices"
	"time"

	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/change"
)

// Short turns can hide what shows only in a long run: a cache that the two sides
// share, a collector that works while its side is paused, a slow warm-up, a rare
// slow iteration. So each benchmark is checked against a long sample of long turns.
//
// While the checks depart from its samples, it gets another in each round. Its
// samples first become as long as the checks, and then the checks take their place.
// That is decided before it has the rounds that any interval takes.
const (
	roundsBeforeCheck = 3
	checksToLengthen  = 2
	checksToReplace   = 4

	turnsInLongLoop, callsInLongSample = 12, 4
)

// A pair is the samples of one round, as the contest's sides.
type pair []*benchfile.Benchmark

// A check is what a benchmark's long samples have shown.
type check struct {
	isDone      bool
	samples     []pair
	needsLength bool // every sample is to be long
	shortRounds int  // before that was so
}

// takeLongSample adds to the check, and ends it if it can.
func (c *contest) takeLongSample(m *meeting) error {
	long := pace{turn: c.long / callsInLongSample, inLoop: c.pace.inLoop}
	if long.inLoop {
		long.turn = c.long / turnsInLongLoop
	}
	if c.pace.took >= c.long/2 && !c.pace.sharesCore {
		c.check.isDone = true // the turns are that long already
		return nil
	}
	samples, err := c.sample(m, &long, c.long)
	if err != nil {
		return err
	}
	c.check.samples = append(c.check.samples, samples)
	earlier, latest := c.samples[:c.check.shortRounds], c.samples[c.check.shortRounds:]
	switch {
	case c.agree(latest, c.check.samples):
		c.check.isDone = true
		c.check.needsLength = c.check.needsLength && !c.agree(earlier, latest) // else the first checks were just noisy
		if c.check.needsLength {
			c.samples = latest
		}
	case len(c.check.samples) == checksToLengthen:
		c.check.needsLength, c.check.shortRounds = true, len(c.samples)
	case len(c.check.samples) == checksToReplace:
		c.check.isDone = true
		c.pace, c.samples = long, c.check.samples
	}
	return nil
}

// agree reports whether short and long samples show much the same, on every unit.
//
// The changes that they show may differ by a tenth, and by as much again for the
// noise of 25 ms. A side's own figures move with the machine, and may differ by a half.
func (c *contest) agree(short, long []pair) bool {
	const tenth, noisy, half = 0.1, 25 * time.Millisecond, 0.5
	inChange := math.Log1p(tenth + tenth*math.Sqrt(float64(noisy)/float64(max(c.long, noisy))))
	for _, unit := range long[0][0].Units {
		if short[0][0].Samples[unit] == nil {
			return false // it takes a long run to report
		}
		shortLogs, longLogs := logarithms(short, unit), logarithms(long, unit)
		if math.Abs(change.Median(longLogs.changes)-change.Median(shortLogs.changes)) > inChange {
			return false
		}
		for side, figures := range shortLogs.sides {
			figure := change.Median(longLogs.sides[side])
			if figure < slices.Min(figures)-math.Log1p(half) || figure > slices.Max(figures)+math.Log1p(half) {
				return false
			}
		}
	}
	return true
}

// logs are the logarithms of each side's samples, and of their ratios.
type logs struct {
	sides   [2][]float64
	changes []float64
}

// logarithms gives NaN, which departs from nothing, for a sample that has none.
func logarithms(pairs []pair, unit string) (l logs) {
	slack := map[string]float64{allocsUnit: 1, bytesUnit: 64}[unit] // small counts differ by large factors for no reason
	for round, p := range pairs {
		for side, sample := range p {
			figure := math.NaN()
			if values := sample.Samples[unit]; values != nil {
				figure = math.Log(values[0] + slack)
			}
			l.sides[side] = append(l.sides[side], figure)
		}
		l.changes = append(l.changes, l.sides[1][round]-l.sides[0][round])
	}
	return l
}
