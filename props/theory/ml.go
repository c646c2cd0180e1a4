package theory

import (
	"fmt"
	"math/big"
)

// MLError returns the mean error of the ML memory: 1 minus equation (2).
func (e Ensemble) MLError() Number { return number(e.mlError(integer(e.count))) }

// mlError expands the binomials of (2) by inclusion and exclusion. The first term
// is the 1 to be subtracted, so the rest is the error itself, however small:
//
//	Σ over k ≥ 2 of (-1)ᵏ · A^(n-r)/m · C(m, k) · C(Aʳ, k) / C(Aⁿ, k)
func (e Ensemble) mlError(count *big.Float) *big.Float {
	return errorSeries(e.load(count), func(k int64) *big.Float {
		taken := integer(k)
		ways := mul(sub(count, taken), sub(e.fitting, taken))
		if ways.Sign() == 0 {
			return ways
		}
		return quo(ways, mul(integer(k+1), sub(e.space, taken)))
	})
}

// ApproxMLError returns 1 minus equation (4), which is 1 - (1 - e^-λ)/λ with λ = m·A^(r-n).
func (e Ensemble) ApproxMLError() Number {
	load := e.load(integer(e.count))
	return number(errorSeries(load, func(k int64) *big.Float { return quo(load, integer(k+1)) }))
}

// load returns λ, the mean number of stored words that fit a random query.
func (e Ensemble) load(count *big.Float) *big.Float { return quo(mul(count, e.fitting), e.space) }

// errorSeries returns t₂ - t₃ + t₄ - ..., where t₁ = 1 and tₖ₊₁ = tₖ·ratio(k).
func errorSeries(load *big.Float, ratio func(k int64) *big.Float) *big.Float {
	// Past this load, the chance that a query fits no word is below e⁻⁴⁸ and drops out.
	const saturated = 48
	const sumBits = 80 // a term so far below the sum ends the series
	if rounded(load) > saturated {
		return sub(integer(1), quo(integer(1), load))
	}
	term := ratio(1)
	sum := newFloat().Set(term)
	for k := int64(2); term.Sign() != 0; k++ {
		term = mul(newFloat().Neg(term), ratio(k))
		if negligible(term, sum, sumBits) {
			break
		}
		sum = add(sum, term)
	}
	return sum
}

// MaxCount returns the largest m whose MLError is at most target, and Remark 5's
// estimate of it, 2·target·A^(n-r). The ensemble's own m plays no part.
func (e Ensemble) MaxCount(target float64) (largest, remark5 Number, err error) {
	if !(0 < target && target < 1) {
		return Number{}, Number{}, fmt.Errorf("target error is %v, want above 0 and below 1", target)
	}
	estimate := quo(mul(exact(2*target), e.space), e.fitting)
	meets := func(count *big.Float) bool { return rounded(e.mlError(count)) <= target }
	if meets(e.space) {
		return number(e.space), number(estimate), nil
	}
	// The error is below λ/2, so the estimate always meets the target.
	return number(lastThat(meets, estimate, e.space)), number(estimate), nil
}

// lastThat returns the last whole number that meets a condition which holds up
// to start, and at 1, but not at end. Past 2⁵⁶ it finds the leading 56 bits.
func lastThat(meets func(*big.Float) bool, start, end *big.Float) *big.Float {
	const leadingBits = 56
	one, two := integer(1), integer(2)
	low := floor(start)
	if low.Sign() == 0 {
		low = one
	}
	high := mul(low, two)
	for high.Cmp(end) < 0 && meets(high) {
		low, high = high, mul(high, two)
	}
	if high.Cmp(end) > 0 {
		high = end
	}
	for gap := sub(high, low); gap.Cmp(one) > 0 && !negligible(gap, low, leadingBits); gap = sub(high, low) {
		if middle := floor(quo(add(low, high), two)); meets(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

func floor(x *big.Float) *big.Float {
	if x.IsInt() {
		return x
	}
	whole, _ := x.Int(nil)
	return newFloat().SetInt(whole)
}

// WithFlips returns the ensemble in which exactly k of the shown symbols are also changed, and the decoder is told k.
// A query can then come from C(n − r, k)·(A − 1)ᵏ times as many words, and equation (2) holds with that number for Aʳ.
// Only the ML error and MaxCount take account of it.
func (e Ensemble) WithFlips(k int) Ensemble {
	for i := range k {
		ways := mul(integer(int64(e.shape.Length-e.erased-i)), integer(int64(e.shape.Alphabet-1)))
		e.fitting = quo(mul(e.fitting, ways), integer(int64(i+1)))
	}
	return e
}
