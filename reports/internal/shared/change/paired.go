package change

import (
	"math"
	"slices"
)

// LeastPairs is how many pairs an interval takes.
const LeastPairs = 7

// Paired estimates the change from before[i] to after[i]. The estimate is the median.
//
// P and the interval stay valid if the caller looks after every pair and stops when
// it likes. They assume only that the noise is as likely to go one way as the other,
// which holds by design if a coin decides which side goes first.
func Paired(before, after []float64) Estimate {
	changes, logs := make([]float64, len(before)), make([]float64, len(before))
	for i := range changes {
		changes[i] = Between(before[i], after[i])
		logs[i] = math.Log1p(max(changes[i], -1))
	}
	estimate := unbounded(Median(changes))
	if math.IsNaN(estimate.Center) { // midway from -∞ to +∞
		estimate.Center = 0
	}
	negated := slices.Clone(logs)
	for i := range negated {
		negated[i] = -negated[i]
	}
	estimate.P = min(1, 2/max(evidence(logs, 0), evidence(negated, 0)))
	if len(logs) >= LeastPairs {
		estimate.Low, estimate.High = math.Expm1(lowerBound(logs)), math.Expm1(-lowerBound(negated))
		estimate.Center = min(max(estimate.Center, estimate.Low), estimate.High)
	}
	return estimate
}

// A bet multiplies its capital, for each value x, by 1 + stake·tanh(x/scale). So it
// weighs a value by its size up to about scale, and beyond that only by its sign.
type bet struct{ stake, scale float64 }

// bets suit noise from none to about 20%. Those that stake less survive a wild value.
var bets = []bet{
	{stake: 1, scale: 1e-12}, {stake: 1, scale: 0.005}, {stake: 1, scale: 0.02}, {stake: 1, scale: 0.05}, {stake: 1, scale: 0.15},
	{stake: 0.75, scale: 0.005}, {stake: 0.75, scale: 0.04}, {stake: 0.45, scale: 0.02}, {stake: 0.2, scale: 0.02},
}

// evidence returns the mean capital of the bets that the values lie above center.
// If they are symmetric about it, each bet is fair, and the mean is a martingale that starts
// at 1. By Ville's inequality it then ever reaches 1/α with probability at most α.
func evidence(values []float64, center float64) (mean float64) {
	for _, b := range bets {
		capital := 1.0
		for _, x := range values {
			capital = min(capital*(1+b.stake*math.Tanh((x-center)/b.scale)), math.MaxFloat32)
		}
		mean += capital / float64(len(bets))
	}
	return mean
}

// lowerBound returns the center below which the evidence rejects all, at Alpha/2.
func lowerBound(values []float64) float64 {
	const widest, precision = 50.0, 1e-9 // in logarithms
	const narrowest = precision / 8      // so that rounding hides where the search stopped
	rejects := func(center float64) bool { return evidence(values, center) >= 2/Alpha }
	low, high := -widest, widest
	switch {
	case !rejects(low):
		return math.Inf(-1)
	case rejects(high):
		return math.Inf(1)
	}
	for high-low > narrowest {
		if middle := (low + high) / 2; rejects(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return math.Round(low/precision) * precision
}
