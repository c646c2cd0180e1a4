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

// A pair is the samples of one round, as the benchmark's sides.
type pair []*benchfile.Benchmark

// A longCheck is what a benchmark's long samples have shown.
type longCheck struct {
	isDone      bool
	samples     []pair
	needsLength bool // every sample is to be long
	shortRounds int  // before that was so
}

// takeLongSample adds to the check, and ends it if it can.
func (b *benchmark) takeLongSample(s *sampler) error {
	long := turnPlan{turn: b.long / callsInLongSample, inLoop: b.plan.inLoop}
	if long.inLoop {
		long.turn = b.long / turnsInLongLoop
	}
	if b.plan.took >= b.long/2 && !b.plan.sharesCore {
		b.check.isDone = true // the turns are that long already
		return nil
	}
	samples, err := b.sample(s, &long, b.long)
	if err != nil {
		return err
	}
	b.check.samples = append(b.check.samples, samples)
	earlier, latest := b.samples[:b.check.shortRounds], b.samples[b.check.shortRounds:]
	switch {
	case b.agree(latest, b.check.samples):
		b.check.isDone = true
		b.check.needsLength = b.check.needsLength && !b.agree(earlier, latest) // else the first checks were just noisy
		if b.check.needsLength {
			b.samples = latest
		}
	case len(b.check.samples) == checksToLengthen:
		b.check.needsLength, b.check.shortRounds = true, len(b.samples)
	case len(b.check.samples) == checksToReplace:
		b.check.isDone = true
		b.plan, b.samples = long, b.check.samples
	}
	return nil
}

// agree reports whether short and long samples show much the same, on every unit.
//
// The changes that they show may differ by a tenth, and by as much again for the
// noise of 25 ms. A side's own figures move with the machine, and may differ by a half.
func (b *benchmark) agree(short, long []pair) bool {
	const changeLeeway, noisyLength, figureLeeway = 0.1, 25 * time.Millisecond, 0.5
	inChange := math.Log1p(changeLeeway + changeLeeway*math.Sqrt(float64(noisyLength)/float64(max(b.long, noisyLength))))
	inFigure := math.Log1p(figureLeeway)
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
			if figure < slices.Min(figures)-inFigure || figure > slices.Max(figures)+inFigure {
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

// countSlack is added to a count before its logarithm is taken, as small counts differ by large factors for no reason.
var countSlack = map[string]float64{benchfile.Allocs: 1, benchfile.Bytes: 64}

// logarithms gives NaN, which departs from nothing, for a sample that has none.
func logarithms(pairs []pair, unit string) (l logs) {
	for round, p := range pairs {
		for side, sample := range p {
			figure := math.NaN()
			if values := sample.Samples[unit]; values != nil {
				figure = math.Log(values[0] + countSlack[unit])
			}
			l.sides[side] = append(l.sides[side], figure)
		}
		l.changes = append(l.changes, l.sides[1][round]-l.sides[0][round])
	}
	return l
}
