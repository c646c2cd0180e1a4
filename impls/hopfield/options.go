// Package hopfield is the Hopfield network of Gerstner's lecture and of §IV of
// the paper, with the learning rules that have since improved on Hebb's.
//
// A word of n symbols takes N = n·⌈log₂A⌉ neurons, most significant bit first. A
// bit 1 is +1, a bit 0 is -1, and the neurons of an erased symbol start at 0. A
// step sets each neuron to the sign of its field hᵢ = Σⱼ wᵢⱼ Sⱼ, with
// sign(0) = +1. The answer is the last state, and the outcome says why the steps
// ended. A network stores each word once and ignores the set's weights.
//
// The implementations share the dynamics and differ only in how they get fields.
package hopfield

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// A Rule is a way to learn the patterns.
type Rule uint8

// The rules. Weights are in Hebb's units: one pattern gives wᵢⱼ = ξᵢξⱼ.
const (
	Hebb       Rule = iota // wᵢⱼ = Σ ξᵢξⱼ, over the patterns ξ
	Storkey                // Hebb's, less what the weights so far already predict
	Projection             // the pseudo-inverse: a projection on the span of the patterns
	Dense                  // Krotov and Hopfield's: no weights, but an energy -Σ F(overlap)
)

// The values of Options.Degree and Options.Steps that have names.
const (
	Exponential   = -1 // F(x) = eˣ
	DefaultDegree = 3
	MaxDegree     = 100
	DefaultSteps  = 100
)

// Options choose among the models. The zero value is Hebb's rule with a zero
// diagonal and up to DefaultSteps synchronous steps.
type Options struct {
	Rule   Rule
	Degree int  // under Dense, F(x) = x^Degree: 2 to MaxDegree, or Exponential; 0 is DefaultDegree
	Self   bool // keep the diagonal wᵢᵢ
	Async  bool // a step is a sweep, one neuron at a time, in the [Order] of Seed
	Clamp  bool // neurons that the query shows never change
	Steps  int  // the cap on steps; 0 is DefaultSteps
	Seed   uint64

	// Storkey's rule favours the words that it learns last. It takes them in the
	// [LearningOrder] of Seed, or by rank if RankOrder is set.
	RankOrder bool

	// Above 0, a neuron becomes +1 with probability ½(1 + tanh(h/(N·Temperature))),
	// drawn from Seed afresh for each query. No state is then final, so every
	// retrieval runs to the cap.
	Temperature float64
}

// Validate returns an error if the options are out of range or do not go together.
func (o Options) Validate() error {
	switch {
	case o.Rule > Dense:
		return fmt.Errorf("unknown rule %d", o.Rule)
	case o.Steps < 0:
		return fmt.Errorf("steps is %d, want 1 or more", o.Steps)
	case !(o.Temperature >= 0) || math.IsInf(o.Temperature, 0):
		return fmt.Errorf("temperature is %v, want a finite number of 0 or more", o.Temperature)
	case o.Rule != Dense && o.Degree != 0:
		return errors.New("degree needs rule=dense")
	case o.Rule != Storkey && o.RankOrder:
		return errors.New("order needs rule=storkey: the other rules learn the same in any order")
	case o.Rule == Dense && (o.Self || o.Temperature > 0):
		return errors.New("rule=dense has no weights, so it takes neither self nor temperature")
	case o.degree() != Exponential && (o.degree() < 2 || o.degree() > MaxDegree):
		return fmt.Errorf("degree is %d, want 2 to %d, or exp", o.Degree, MaxDegree)
	}
	return nil
}

func (o Options) degree() degree { return degree(cmp.Or(o.Degree, DefaultDegree)) }
