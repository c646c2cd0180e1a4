// Package gbnn is the neural network of Gripon and Berrou, from §IV of the paper.
//
// It has n clusters of A neurons. A word picks one neuron in each cluster and is
// stored as the clique of edges between them; the set's weights are ignored.
// Retrieval takes synchronous steps to a fixed point or to the cap. The answer
// has the lowest active neuron of each cluster, and the outcome is Ambiguous if
// some cluster had several.
//
// Each rule is one file, with its naive form and its fast form. The two forms share
// only the options and their validation.
package gbnn

import (
	"cmp"
	"fmt"

	"github.com/mlam/mlam/impls"
)

// Options choose among the models. The zero value is SumOfMax, run until it settles.
type Options struct {
	Rule  Rule
	Gamma float64 // γ of SumOfSum; 0 is n·A, with which known symbols never change
	Steps int     // the cap on steps; 0 is DefaultSteps. A step of Clique's search adds one neuron.
}

// Validate returns an error if the options are out of range or do not go together.
func (o Options) Validate() error {
	if int(o.Rule) >= len(rules) {
		return fmt.Errorf("unknown rule %d", o.Rule)
	}
	if o.Steps < 0 {
		return fmt.Errorf("steps is %d, want 1 or more", o.Steps)
	}
	return rules[o.Rule].check(o)
}

// A config is a shape and valid options: all that the implementations have in common.
type config struct {
	impls.Shape
	options Options
	rule    rule
	steps   int
	limits  impls.Limits
}

func newConfig(shape impls.Shape, o Options, options []impls.Option) (*config, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	steps := cmp.Or(o.Steps, o.Rule.DefaultSteps())
	return &config{Shape: shape, options: o, rule: rules[o.Rule], steps: steps, limits: impls.NewLimits(options...)}, nil
}

// admit checks the size of a graph against the budget.
func (c *config) admit(bytes float64) error {
	return c.limits.Admit(fmt.Sprintf("a graph of %d clusters of %d neurons", c.Length, c.Alphabet), bytes)
}
