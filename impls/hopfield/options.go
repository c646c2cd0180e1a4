// Package hopfield is the Hopfield network of Gerstner's lecture and of §IV of
// the paper, with the learning rules that have since improved on Hebb's.
//
// A word of n symbols takes N = n·⌈log₂A⌉ neurons, most significant bit first. A
// bit 1 is +1, a bit 0 is -1, and the neurons of an erased symbol start at 0. A
// step sets each neuron to the sign of its field hᵢ = Σⱼ wᵢⱼ Sⱼ, with
// sign(0) = +1. The answer is the last state, and the outcome says why the steps
// ended. A network stores each word once and ignores the set's weights.
//
// Each rule is one file, with its naive form and its fast form. The naive network and
// the fast one share only the options, their validation, and what their seed defines.
package hopfield

import (
	"cmp"
	"fmt"
	"math"

	"github.com/mlam/mlam/impls"
)

// The values of Options that have names.
const (
	Exponential   = -1 // F(x) = eˣ
	DefaultDegree = 3
	MaxDegree     = 100
	DefaultSteps  = 100
	DefaultMargin = 1
	DefaultEpochs = 1000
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

	// What Storkey and Perceptron learn depends on the order of the words. They take
	// them in the [LearningOrder] of Seed, or by rank if RankOrder is set.
	RankOrder bool

	Margin float64 // Perceptron learns wherever ξᵢhᵢ < Margin·N; 0 is DefaultMargin
	Epochs int     // the cap on Perceptron's sweeps over the words; 0 is DefaultEpochs

	// Above 0, a neuron becomes +1 with probability ½(1 + tanh(h/(N·Temperature))),
	// drawn from Seed afresh for each query. No state is then final, so every
	// retrieval runs to the cap.
	Temperature float64
}

// Validate returns an error if the options are out of range or do not go together.
func (o Options) Validate() error {
	switch {
	case o.Rule >= ruleCount:
		return fmt.Errorf("unknown rule %d", o.Rule)
	case o.Steps < 0:
		return fmt.Errorf("steps is %d, want 1 or more", o.Steps)
	case !(o.Temperature >= 0) || math.IsInf(o.Temperature, 0):
		return fmt.Errorf("temperature is %v, want a finite number of 0 or more", o.Temperature)
	}
	if err := refuseOtherRulesOptions(o); err != nil {
		return err
	}
	return rules[o.Rule].check(o)
}

func (o Options) steps() int { return cmp.Or(o.Steps, DefaultSteps) }

// rounding is the relative size up to which a result counts as an error of rounding. Under real
// weights, a field within this share of its row's Σ|w| is 0, whatever the order of its sum.
const rounding = 1e-9

// A config is a shape and valid options: all that the implementations have in common.
type config struct {
	Options
	shape   impls.Shape
	neurons int
	limits  impls.Limits
}

func newConfig(shape impls.Shape, o Options, options []impls.Option) (*config, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	return &config{Options: o, shape: shape, neurons: shape.Length * shape.SymbolBits(), limits: impls.NewLimits(options...)}, nil
}

// The sizes of numbers, in bytes.
const shortBytes, longBytes, realBytes = 2, 4, 8

// admit checks the size of what a network is to learn, with its order of sweeps, against the budget.
func (c *config) admit(what string, bytes float64) error {
	if c.Async {
		bytes += orderBytesPerNeuron * float64(c.neurons)
	}
	return c.limits.Admit(what, bytes)
}

// admitMatrix is admit for N² weights, and so many bytes besides.
func (c *config) admitMatrix(bytesPerWeight, besides float64) error {
	size := float64(c.neurons)
	return c.admit(fmt.Sprintf("the weight matrix of %d neurons", c.neurons), bytesPerWeight*size*size+besides)
}
