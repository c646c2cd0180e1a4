package theory

import (
	"math"
	"math/big"

	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/gbnn"
	"github.com/mlam/mlam/impls/hopfield"
)

// Entropy returns H = log₂C(Aⁿ, m), the fewest bits that can hold the set.
func (e Ensemble) Entropy() float64 {
	fewer := e.fewer()
	if fewer.Sign() == 0 {
		return 0
	}
	k, space := rounded(fewer), rounded(e.space)
	lnChoose := stirlingError(space) - stirlingError(k) - stirlingError(rounded(sub(e.space, fewer))) -
		math.Log(2*math.Pi*k*(1-k/space))/2
	return e.DenseEntropy() + lnChoose/math.Ln2
}

// DenseEntropy returns the form that H takes as m grows with c = Aⁿ/m fixed:
// m·(c·log₂c - (c-1)·log₂(c-1)).
func (e Ensemble) DenseEntropy() float64 {
	fewer := e.fewer()
	if fewer.Sign() == 0 {
		return 0
	}
	c := quo(e.space, fewer)
	rest := 1.0 // (c-1)·ln(c/(c-1)), in the limit
	if share := 1 / rounded(c); share > smallest {
		rest = -(1 - share) * math.Log1p(-share) / share
	}
	return rounded(fewer) * (ln(c) + rest) / math.Ln2
}

// fewer returns the lesser of m and Aⁿ - m, in which H is symmetric.
func (e Ensemble) fewer() *big.Float {
	count := integer(e.count)
	if absent := sub(e.space, count); absent.Cmp(count) < 0 {
		return absent
	}
	return count
}

// ListBits returns m·log₂Aⁿ, the size of an ordered list of the words. It is also
// the form that H takes while log m is small beside n·log A.
func (e Ensemble) ListBits() float64 {
	return float64(e.count) * float64(e.shape.Length) * math.Log2(float64(e.shape.Alphabet))
}

// HopfieldBits returns C(N, 2)·log₂(m + 1): a Hebb sum takes one of m + 1 values.
func (e Ensemble) HopfieldBits() float64 { return modelBits(e, hopfield.Model, hopfield.Options{}) }

// RealWeightBits returns C(N, 2)·64, for the rules whose weights are real numbers.
func (e Ensemble) RealWeightBits() float64 {
	return modelBits(e, hopfield.Model, hopfield.Options{Rule: hopfield.Projection})
}

// PatternBits returns m·N, for a dense memory, which keeps its patterns.
func (e Ensemble) PatternBits() float64 {
	return modelBits(e, hopfield.Model, hopfield.Options{Rule: hopfield.Dense})
}

// GBNNBits returns C(n, 2)·A², a bit for each possible edge.
func (e Ensemble) GBNNBits() float64 { return modelBits(e, gbnn.Model, gbnn.Options{}) }

func modelBits[O any](e Ensemble, model describe.Model[O], o O) float64 {
	size := describe.Size{Alphabet: float64(e.shape.Alphabet), Length: float64(e.shape.Length), Count: float64(e.count)}
	return model.Bits(o, size, e.Entropy())
}

// stirlingError returns ln x! - ln(√(2πx)·(x/e)ˣ), for x ≥ 1.
func stirlingError(x float64) float64 {
	const leastForSeries = 50 // from here on, three terms of Stirling's series are enough: 1/12x - 1/360x³ + 1/1260x⁵
	if x < leastForSeries {
		lnFactorial, _ := math.Lgamma(x + 1)
		return lnFactorial - math.Log(2*math.Pi*x)/2 - x*(math.Log(x)-1)
	}
	return (1 - (1-2/(7*x*x))/(30*x*x)) / (12 * x)
}
