package theory

import (
	"math"
	"math/big"
)

// lnWalkTail returns the log of the chance that a walk of so many ±1 steps ends
// at end or above. It must be able to end there, and end is above 0 unless steps is 0.
func lnWalkTail(steps, end *big.Float) *big.Float {
	// The saddle point's relative error is below 1/steps, and the sum takes about 5·√steps terms.
	const longestSummed = 1e8
	const lostInRounding = 1e-17 // a term of this share leaves a float64 sum as it is
	n, x := rounded(steps), rounded(end)
	switch {
	case steps.Cmp(end) == 0:
		return exact(-n * math.Ln2)
	case n > longestSummed:
		return lnSaddlePoint(steps, sub(end, integer(1)))
	}
	ups, downs := (n+x)/2, (n-x)/2
	sum := 1.0 // of the terms of the tail, over the first
	for term, k := 1.0, 0.0; term > lostInRounding*sum; k++ {
		term *= (downs - k) / (ups + k + 1)
		sum += term
	}
	correction := math.Exp(stirlingError(n) - stirlingError(ups) - stirlingError(downs))
	square, _ := deviance(steps, end)
	return lnNormal(square, sum*correction*math.Sqrt(n/(ups*downs)))
}

// lnSaddlePoint is Lugannani and Rice's formula for the tail past an edge that
// lies midway between two possible ends.
func lnSaddlePoint(steps, edge *big.Float) *big.Float {
	square, excess := deviance(steps, edge)
	factor := millsRatio(math.Sqrt(rounded(square)))
	if excess > 0 {
		factor -= math.Expm1(-math.Log1p(excess)/2) * math.Sqrt(rounded(steps)) / rounded(edge)
	}
	return lnNormal(square, factor)
}

// deviance returns n·((1+t)·ln(1+t) + (1-t)·ln(1-t)) for t = x/n, which takes the
// place of the normal law's x²/n, and by what share it exceeds that.
func deviance(n, x *big.Float) (square *big.Float, excess float64) {
	// The closed form cancels for a small t, and its series is slow for a large one.
	const largestForSeries, seriesBits = 0.75, 120
	drift := quo(x, n)
	if t := rounded(drift); t > largestForSeries {
		each := (1+t)*math.Log1p(t) + (1-t)*math.Log1p(-t)
		return mul(n, exact(each)), each/(t*t) - 1
	}
	ratio, sum := mul(drift, drift), integer(0)
	for k, term := int64(2), ratio; !negligible(term, ratio, seriesBits); k, term = k+1, mul(term, ratio) {
		sum = add(sum, quo(term, integer(k*(2*k-1))))
	}
	return mul(mul(x, drift), add(sum, integer(1))), rounded(sum)
}

// lnNormal returns the log of factor times the normal density at √square.
func lnNormal(square *big.Float, factor float64) *big.Float {
	return sub(exact(math.Log(factor/math.Sqrt(2*math.Pi))), quo(square, integer(2)))
}

// millsRatio returns the normal law's tail past z over its density at z.
func millsRatio(z float64) float64 {
	const leastForFraction = 30 // erfc soon underflows, and Laplace's continued fraction has converged
	if z < leastForFraction {
		return math.Sqrt(math.Pi/2) * math.Erfc(z/math.Sqrt2) * math.Exp(z*z/2)
	}
	return 1 / (z + 1/(z+2/(z+3/(z+4/(z+5/z)))))
}
