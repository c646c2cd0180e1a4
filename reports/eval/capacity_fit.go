package eval

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// An observation is the error that was seen at one count.
type observation struct {
	count   int
	error   float64
	queries float64 // as many independent ones would be worth the same
}

// A side says where the true error of a count lies from the target.
type side uint8

const (
	unsure side = iota
	below
	above
)

// By Chernoff's bound, evidence this strong points the wrong way with a chance under e⁻⁶, and in large
// samples of 1 in 4,000. So all the looks of a search together take little from its 95%.
const sureEvidence = 6

func (o observation) side(target float64) side {
	switch {
	case o.queries*stat.KullbackLeibler([]float64{o.error, 1 - o.error}, []float64{target, 1 - target}) < sureEvidence:
		return unsure
	case o.error < target:
		return below
	}
	return above
}

// A crossing is where the error passes the target, as a real number of words.
type crossing struct {
	holds, fails      float64 // the bracket: counts that are surely below and above, or else just outside those allowed
	low, centre, high float64 // within the bracket: the estimate and its 95% interval
}

// findCrossing takes observations in rising order of their counts, of which most is the largest allowed.
func findCrossing(all []observation, target float64, most int) crossing {
	c, first, end := crossing{fails: float64(most) + 1}, 0, len(all)
	for i, o := range all {
		if o.side(target) == below {
			c.holds, first = float64(o.count), i
		}
	}
	if i := slices.IndexFunc(all[first:], func(o observation) bool { return o.side(target) == above }); i >= 0 {
		c.fails, end = float64(all[first+i].count), first+i+1
	}
	c.low, c.centre, c.high = c.holds, c.holds, c.fails
	for _, o := range all[first:end] {
		if o.error <= target {
			c.centre = float64(o.count)
		}
	}
	l := fitLine(all[first:end], target)
	if !(l.slope > 0) {
		return c
	}
	count := func(root float64) float64 { return min(max(c.holds, max(0, root)*root), c.fails) }
	c.centre = count(l.meanX - l.meanY/l.slope)
	if low, high, bounded := l.zeroInterval(); bounded {
		c.low, c.high = count(low), count(high)
	}
	return c
}

// count returns the largest whole number of words up to x that the bracket allows.
func (c crossing) count(x float64) int { return int(min(x, c.fails-1)) }

func (c crossing) isExact() bool { return c.fails == c.holds+1 }

// precision returns half the interval as a share of the estimate.
func (c crossing) precision() float64 { return (c.high - c.low) / 2 / max(1, c.centre) }

// nextCounts are inside the bracket, halfway from the estimate to each end.
func (c crossing) nextCounts() []int {
	halfway := func(end float64) int { return c.count(max(c.holds+1, math.Round((c.centre+end)/2))) }
	return slices.Compact([]int{halfway(c.holds), halfway(c.fails)})
}

// A line is the weighted least-squares fit of y = asin √error - asin √target against x = √count. The variance of
// y does not depend on the error, and the line is straight where the error is in proportion to the count.
type line struct {
	meanX, meanY, slope float64

	meanVariance, slopeVariance float64 // of meanY and slope, which are independent; +Inf if the fit cannot be checked
}

func fitLine(all []observation, target float64) (l line) {
	const parameters = 2
	if len(all) < parameters {
		return l
	}
	var xs, ys, weights []float64
	for _, o := range all {
		unbiased := (o.error*o.queries + 0.25) / (o.queries + 0.5) // a root is otherwise too low on average
		xs = append(xs, math.Sqrt(float64(o.count)))
		ys = append(ys, math.Asin(math.Sqrt(unbiased))-math.Asin(math.Sqrt(target)))
		weights = append(weights, 4*o.queries)
	}
	l.meanX, l.meanY = stat.Mean(xs, weights), stat.Mean(ys, weights)
	_, l.slope = stat.LinearRegression(xs, ys, weights, false)
	var total, spread, misfit float64
	for i, weight := range weights {
		x := xs[i] - l.meanX
		residual := ys[i] - l.meanY - l.slope*x
		total += weight
		spread += weight * x * x
		misfit += weight * residual * residual
	}
	// Where the error bends or jumps, the observations stray from the line, and it is trusted that much less.
	distrust := math.Inf(1)
	if len(all) > parameters {
		distrust = max(1, misfit/float64(len(all)-parameters))
	}
	l.meanVariance, l.slopeVariance = distrust/total, distrust/spread
	return l
}

// zeroInterval is Fieller's: the x at which the line's 95% band holds 0. It is not bounded if the slope may be 0.
func (l line) zeroInterval() (low, high float64, bounded bool) {
	const z2 = normal975 * normal975
	a, b, c := l.slope*l.slope-z2*l.slopeVariance, l.slope*l.meanY, l.meanY*l.meanY-z2*l.meanVariance
	if a <= 0 {
		return 0, 0, false
	}
	root := math.Sqrt(b*b - a*c)
	return l.meanX + (-b-root)/a, l.meanX + (-b+root)/a, true
}
