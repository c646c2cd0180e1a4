package hopfield

import (
	"math"
	"math/big"
	"slices"

	"github.com/mlam/mlam/impls/internal/heap"
)

// A degree is the function F of a dense memory: x to that power, or eˣ if Exponential.
type degree int

// scaled returns F(x)/F(top), which cannot overflow while |x| ≤ top.
func (d degree) scaled(x, top float64) float64 {
	if d != Exponential {
		return power(x/top, d)
	}
	const negligible = 50 // a term this far below the top's is lost in any sum that has both
	if x < top-negligible {
		return 0
	}
	return math.Exp(x - top)
}

func power[T int64 | float64](x T, d degree) T {
	result := x
	for range d - 1 {
		result *= x
	}
	return result
}

// energy returns -Σ (o/N)^d over the overlaps o, or -log Σ eᵒ: each rises and
// falls with -Σ F(o), and stays in range.
func (d degree) energy(overlaps []int32, neurons int) float64 {
	top, sum := float64(neurons), 0.0
	if d == Exponential {
		top = float64(slices.Max(overlaps))
	}
	for _, overlap := range overlaps {
		sum += d.scaled(float64(overlap), top)
	}
	if d == Exponential {
		return -top - math.Log(sum)
	}
	return -sum
}

// A denseSum gives the sign of a sum of terms F(o + ξ) - F(o - ξ), at any size.
// Where int64 could overflow, it counts the terms by o, so that equal and
// opposite ones cancel exactly.
type denseSum struct {
	degree  degree
	neurons int
	small   int64
	counts  []int32 // Σ ξ, by o + neurons; nil if small is enough
	seen    []int   // each o that may have a count

	total, term, factor, spare big.Int
}

func newDenseSum(d degree, neurons, terms int) *denseSum {
	s := &denseSum{degree: d, neurons: neurons}
	if d == Exponential || 2*float64(terms)*power(float64(neurons+1), d) >= 1<<62 {
		s.counts = heap.Scratch[int32](2*neurons + 1)
	}
	return s
}

func (s *denseSum) add(o, xi int) {
	if s.counts == nil {
		s.small += power(int64(o+xi), s.degree) - power(int64(o-xi), s.degree)
		return
	}
	if s.counts[o+s.neurons] == 0 {
		s.seen = append(s.seen, o)
	}
	s.counts[o+s.neurons] += int32(xi)
}

// takeSign returns a number with the sign of the sum, and starts a new sum.
func (s *denseSum) takeSign() (sign float64) {
	switch {
	case s.counts == nil:
		sign = float64(s.small)
		s.small = 0
	case s.degree == Exponential:
		sign = s.takeExponential()
	default:
		sign = s.takePolynomial()
	}
	s.seen = s.seen[:0]
	return sign
}

func (s *denseSum) takeCount(o int) int32 {
	count := s.counts[o+s.neurons]
	s.counts[o+s.neurons] = 0
	return count
}

// takeExponential leaves out the factor e - 1/e that every term has. As e is
// transcendental, the sum is zero only if every count is.
func (s *denseSum) takeExponential() (sum float64) {
	top := -s.neurons
	for _, o := range s.seen {
		if s.counts[o+s.neurons] != 0 {
			top = max(top, o)
		}
	}
	for _, o := range s.seen {
		count := s.takeCount(o)
		if count != 0 {
			sum += float64(count) * s.degree.scaled(float64(o), float64(top))
		}
	}
	return sum
}

func (s *denseSum) takePolynomial() float64 {
	s.total.SetInt64(0)
	for _, o := range s.seen {
		count := s.takeCount(o)
		if count != 0 {
			s.addPower(int64(count), o+1)
			s.addPower(-int64(count), o-1)
		}
	}
	return float64(s.total.Sign())
}

func (s *denseSum) addPower(count int64, x int) {
	term, spare := s.term.SetInt64(count), &s.spare
	s.factor.SetInt64(int64(x))
	for range s.degree {
		spare.Mul(term, &s.factor)
		term, spare = spare, term
	}
	s.total.Add(&s.total, term)
}
