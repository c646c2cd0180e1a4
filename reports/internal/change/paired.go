package change

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// Paired estimates the median change from before[i] to after[i].
//
// It is a sequential sign test: P and the interval stay valid if the caller
// looks after every pair and stops when it likes, whatever the shape of the
// noise. An interval takes 8 pairs.
func Paired(before, after []float64) Estimate {
	n := len(before)
	changes := make([]float64, n)
	up, down := 0, 0
	for i := range changes {
		changes[i] = Between(before[i], after[i])
		if changes[i] > 0 {
			up++
		} else if changes[i] < 0 {
			down++
		}
	}
	slices.Sort(changes)

	estimate := Unbounded(Median(changes))
	if math.IsNaN(estimate.Center) { // midway from -∞ to +∞
		estimate.Center = 0
	}
	if most := max(up, down); 2*most > n {
		estimate.P = signP(n, n-most) // a tie counts as dissent
	}
	// The interval holds each change that the same test would not reject.
	for k := 0; 2*k < n && signP(n, k) <= Alpha; k++ {
		estimate.Low, estimate.High = changes[k], changes[n-1-k]
	}
	return estimate
}

// signP is the p-value, valid at any stopping time, of k heads in n tosses of a
// fair coin. It is the reciprocal of the likelihood ratio against a coin of
// uniformly random bias, 2ⁿ/((n+1)·C(n,k)). For a fair coin that ratio is a
// martingale with mean 1, so by Ville's inequality it ever reaches 1/α with
// probability at most α.
func signP(n, k int) float64 {
	tosses := float64(n)
	return min(1, math.Exp(math.Log(tosses+1)+combin.LogGeneralizedBinomial(tosses, float64(k))-tosses*math.Ln2))
}
