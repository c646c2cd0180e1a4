package potts

import (
	"math"
	"math/big"
)

// logScale is the number of bcpnn's units in 1.
const logScale = 1 << 16

// bcpnn is the Bayesian confidence propagation rule of Lansner and Ekeberg.
var bcpnn = rule{
	name: "bcpnn",
	unit: 1.0 / logScale,
	weight: func(m, ci, cj, cij int64) int64 {
		switch {
		case ci*cj == 0:
			return 0
		case cij == 0:
			return roundedLog(1, m+1)
		}
		return roundedLog(m*cij, ci*cj)
	},
	bias: func(m, cj int64) int64 {
		if cj == 0 {
			return roundedLog(1, (m+1)*(m+1))
		}
		return roundedLog(cj, m)
	},
	limit: func(m float64) float64 { return 2*logScale*math.Log(m+1) + 1 },
	bits:  allCountsBits,
	form:  weightForm,
}

// roundedLog returns the integer nearest to logScale·ln(p/q). The last bits of math.Log
// differ between CPUs, so it does not decide a value that is close to a half.
func roundedLog(p, q int64) int64 {
	const doubt = 1e-7 // the estimate is below 2²², where a float64 is spaced by less than 10⁻⁹
	estimate := logScale * math.Log(float64(p)/float64(q))
	below := math.Floor(estimate)
	if math.Abs(estimate-below-0.5) > doubt {
		return int64(math.Floor(estimate + 0.5))
	}
	if logExceeds(p, q, (below+0.5)/logScale) {
		return int64(below) + 1
	}
	return int64(below)
}

// logExceeds reports whether ln(p/q) > x, by summing the series of q·eˣ. It needs |x| < 44.
func logExceeds(p, q int64, x float64) bool {
	const precision, terms = 512, 400 // the terms that are left out add up to less than 2⁻⁶⁰⁰·q
	sum, term := new(big.Float), new(big.Float).SetPrec(precision).SetInt64(q)
	for k := 1.0; k <= terms; k++ {
		sum.Add(sum, term)
		term.Mul(term, big.NewFloat(x))
		term.Quo(term, big.NewFloat(k))
	}
	return new(big.Float).SetInt64(p).Cmp(sum) > 0
}
