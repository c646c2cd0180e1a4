// Package potts is two networks of neurons that are either active or silent: the
// models potts and sparse. They are one engine with two layouts of the neurons.
//
// Of m words, cᵢ use neuron i and cᵢⱼ use both i and j. A [Rule] makes weights and
// biases of these counts. A retrieval starts from the neurons that the query shows as
// active. In a step, a neuron's field is its bias plus its weights from the active
// neurons, and the highest fields win, ties going to the lowest neuron. The answer is
// the last state, and the outcome says why the steps ended. A network stores each word
// once and ignores the set's weights.
package potts

import (
	"cmp"
	"fmt"

	"github.com/mlam/mlam/impls"
)

// A Layout says which neurons a word uses, and which compete with each other.
type Layout uint8

// The layouts.
const (
	// Clustered is the model potts. Neuron p·A + s stands for symbol s at position p. The A
	// neurons of a position are a cluster: they have no weights among them, and one of them wins.
	Clustered Layout = iota

	// Sparse is the model sparse, for binary words. Neuron p stands for a 1 at position p. The k
	// highest fields win, k being the words' mean number of ones, rounded half up and at least 1.
	Sparse
)

// DefaultSteps is the cap on steps if Options.Steps is 0.
const DefaultSteps = 100

// Options choose among the models. The zero value is the layout's default rule, clamped.
type Options struct {
	Rule      Rule
	Unclamped bool // the starting neurons compete like the others, instead of staying among the winners
	Steps     int  // the cap on steps; 0 is DefaultSteps
}

// Validate returns an error if the options are out of range.
func (o Options) Validate() error {
	switch {
	case int(o.Rule) >= len(rules):
		return fmt.Errorf("unknown rule %d", o.Rule)
	case o.Steps < 0:
		return fmt.Errorf("steps is %d, want 1 or more", o.Steps)
	}
	return nil
}

// Rule returns the rule that the options mean in this layout.
func (l Layout) Rule(o Options) Rule {
	if l == Sparse {
		return cmp.Or(o.Rule, Willshaw)
	}
	return cmp.Or(o.Rule, Covariance)
}

// clusterSize returns how many neurons a position has.
func (l Layout) clusterSize(alphabet int) int {
	if l == Sparse {
		return 1
	}
	return alphabet
}

// maxField keeps a field, and the difference of two, within an int64.
const maxField = 1 << 62

// A config is what every implementation is asked to be, with the defaults filled in.
type config struct {
	shape       impls.Shape
	layout      Layout
	rule        *rule
	clamp       bool
	steps       int
	clusterSize int
}

func newConfig(shape impls.Shape, words int, layout Layout, o Options) (config, error) {
	if err := o.Validate(); err != nil {
		return config{}, err
	}
	rule := layout.rule(o)
	switch {
	case layout > Sparse:
		return config{}, fmt.Errorf("unknown layout %d", layout)
	case layout == Sparse && shape.Alphabet != 2:
		return config{}, fmt.Errorf("%w: sparse stores binary words, and these have an alphabet of %d", impls.ErrUnsupported, shape.Alphabet)
	case float64(shape.Length)*rule.limit(float64(words)) >= maxField:
		return config{}, fmt.Errorf("%w: under rule=%s, the fields of %d words of %d symbols could pass 2⁶²",
			impls.ErrUnsupported, rule.name, words, shape.Length)
	}
	return config{
		shape: shape, layout: layout, rule: rule, clamp: !o.Unclamped, steps: cmp.Or(o.Steps, DefaultSteps),
		clusterSize: layout.clusterSize(shape.Alphabet),
	}, nil
}

// admit checks the size of the weights against the budget. Until it has, the number of neurons may not fit an int.
func (c *config) admit(limits impls.Limits, bytes func(neurons float64) float64) error {
	neurons := float64(c.shape.Length) * float64(c.clusterSize)
	return limits.Admit(fmt.Sprintf("the weight matrix of %.0f neurons", neurons), bytes(neurons))
}
