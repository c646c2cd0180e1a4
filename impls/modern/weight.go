package modern

import "math"

const (
	fullWeight  = 1 << 24 // of a word with the best score
	maxExponent = 17.33   // just above ln 2²⁵, past which a weight rounds to 0
)

// weight returns 2²⁴·exp(-β·gap/top²), rounded, for a word whose score is gap below the best.
func (o Options) weight(gap, top int64) uint32 {
	exponent := o.beta() * float64(gap) / float64(top*top)
	if exponent > maxExponent {
		return 0
	}
	return uint32(math.Round(fullWeight * expMinus(exponent)))
}

func totalOf(weights []uint32) (total uint64) {
	for _, weight := range weights {
		total += uint64(weight)
	}
	return total
}

// taylor has 1/k!, from k = 12 down.
var taylor = [...]float64{
	1. / 479001600, 1. / 39916800, 1. / 3628800, 1. / 362880, 1. / 40320, 1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1,
}

// expMinus returns e⁻ˣ to 14 digits, for x from 0 to maxExponent. Unlike math.Exp, it gives the
// same bits on every CPU: each product is converted, which forbids a fused multiply-add.
func expMinus(x float64) float64 {
	halvings := int(float64(x*math.Log2E) + 0.5)
	rest := float64(float64(halvings)*math.Ln2) - x
	sum := 0.0
	for _, coefficient := range &taylor {
		sum = float64(sum*rest) + coefficient
	}
	return sum / float64(int(1)<<halvings)
}
