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
	return uint32(float64(fullWeight*expMinus(exponent)) + 0.5)
}

func totalOf(weights []uint32) (total uint64) {
	for _, weight := range weights {
		total += uint64(weight)
	}
	return total
}

// expMinus returns e⁻ˣ to 14 digits, for x from 0 to maxExponent, as a power of 2 times Taylor's series. Unlike
// math.Exp, it gives the same bits on every CPU: each product is converted, which forbids a fused multiply-add.
func expMinus(x float64) float64 {
	halvings := uint8(float64(x*math.Log2E) + 0.5)
	r := float64(float64(halvings)*math.Ln2) - x
	r2 := r * r
	r4 := r2 * r2
	cubic := func(a, b, c, d float64) float64 { return a + float64(b*r) + float64((c+float64(d*r))*r2) }
	low := cubic(1, 1, 1./2, 1./6)
	middle := cubic(1./24, 1./120, 1./720, 1./5040)
	high := cubic(1./40320, 1./362880, 1./3628800, 1./39916800) + float64(r4*(1./479001600))
	return (low + float64(r4*(middle+float64(r4*high)))) / float64(int64(1)<<halvings)
}
