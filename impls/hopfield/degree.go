package hopfield

import (
	"math/big"

	"github.com/mlam/mlam/impls/internal/heap"
)

// A degree is the function F(x) = x^degree of a dense memory.
type degree int

// scaled returns F(x)/F(top), which cannot overflow while |x| ≤ top.
func (d degree) scaled(x, top float64) float64 { return power(x/top, d) }

func power[T int64 | float64](x T, d degree) T {
	result := x
	for range d - 1 {
		result *= x
	}
	return result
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
	if 2*float64(terms)*power(float64(neurons+1), d) >= 1<<62 {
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
func (s *denseSum) takeSign() float64 {
	if s.counts == nil {
		sum := s.small
		s.small = 0
		return float64(sum)
	}
	s.total.SetInt64(0)
	for _, o := range s.seen {
		if count := int64(s.counts[o+s.neurons]); count != 0 {
			s.addPower(count, o+1)
			s.addPower(-count, o-1)
		}
		s.counts[o+s.neurons] = 0
	}
	s.seen = s.seen[:0]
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
