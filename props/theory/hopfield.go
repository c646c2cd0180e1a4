package theory

import (
	"errors"
	"fmt"
	"math"
	"math/big"
)

// CollapseLoad is the p/N past which a large Hebbian network no longer recalls its patterns.
const CollapseLoad = 0.138

// A Flip is a way to reckon the chance that one neuron of a stored random
// pattern flips in one step of a Hebbian network: the lecture's exercise 4.
type Flip uint8

// The ways.
const (
	Gaussian         Flip = iota // ½·erfc(√(N/2p))
	Exact                        // by the binomial law, with a zero diagonal
	ExactSelfCoupled             // the same with the diagonal kept
)

// Chance returns the chance of a flip among so many neurons and patterns.
func (f Flip) Chance(neurons int, patterns int64) (Number, error) {
	if neurons < 1 || patterns < 1 {
		return Number{}, fmt.Errorf("%d neurons and %d patterns: want 1 or more of each", neurons, patterns)
	}
	return f.chance(int64(neurons), patterns), nil
}

// Capacity returns the most patterns for which Chance is at most target, or 0 if one is too many.
func (f Flip) Capacity(neurons int, target float64) (int64, error) {
	if f == ExactSelfCoupled {
		return 0, errors.New("with self-coupling flips grow rare again as patterns are added, so there is no capacity")
	}
	if neurons < 1 || !(0 < target && target < 0.5) {
		return 0, fmt.Errorf("%d neurons and a flip chance of %v: want 1 or more, and above 0 and below 0.5", neurons, target)
	}
	meets := func(patterns *big.Float) bool {
		whole, _ := patterns.Int64()
		return f.chance(int64(neurons), whole).Float64() <= target
	}
	if !meets(integer(1)) {
		return 0, nil
	}
	capacity, _ := lastThat(meets, integer(1), integer(math.MaxInt64)).Int64()
	return capacity, nil
}

func (f Flip) chance(neurons, patterns int64) Number {
	if f == Gaussian {
		square := quo(integer(neurons), integer(patterns))
		return exp(lnNormal(square, millsRatio(math.Sqrt(rounded(square)))))
	}
	// The field is a signal plus a walk of ±1 steps, one for each other neuron of each other pattern.
	steps, signal := mul(integer(neurons-1), integer(patterns-1)), integer(neurons-1)
	if f == ExactSelfCoupled {
		signal = add(signal, integer(patterns))
	}
	if signal.Cmp(steps) > 0 {
		return Number{}
	}
	if !quo(add(steps, signal), integer(2)).IsInt() {
		return exp(lnWalkTail(steps, add(signal, integer(1))))
	}
	// The walk can cancel the signal. Then sign(0) = +1 is wrong for half the neurons.
	reaches, passes := lnWalkTail(steps, signal), 0.0
	if beyond := add(signal, integer(2)); beyond.Cmp(steps) <= 0 {
		passes = math.Exp(rounded(sub(lnWalkTail(steps, beyond), reaches)))
	}
	return exp(add(reaches, exact(math.Log((1+passes)/2))))
}

// MeanFieldOverlap returns the largest solution of m = tanh(m/T): the overlap
// that a large network with few patterns keeps at temperature T ≥ 0.
func MeanFieldOverlap(temperature float64) float64 {
	const halvings = 60 // more than the bits of a float64
	low, high := 0.0, 1.0
	for range halvings {
		if m := (low + high) / 2; temperature < 1 && m < math.Tanh(m/temperature) {
			low = m
		} else {
			high = m
		}
	}
	return low
}
