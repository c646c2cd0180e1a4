// Package gbnn is the neural network of Gripon and Berrou, from §IV of the paper.
//
// It has n clusters of A neurons. A word picks one neuron in each cluster and is
// stored as the clique of edges between them; the set's weights are ignored.
// Retrieval takes synchronous steps to a fixed point or to the cap. The answer
// has the lowest active neuron of each cluster, and the outcome is Ambiguous if
// some cluster had several.
//
// The implementations share the dynamics and differ only in how they take a step.
package gbnn

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/mlam/mlam/impls"
)

// A Rule is a way to retrieve.
type Rule uint8

// The rules.
const (
	// SumOfMax starts an erased cluster all active. A neuron stays active while it
	// has an edge to an active neuron in every other cluster. If a cluster
	// empties, the outcome is NoMatch.
	SumOfMax Rule = iota

	// SumOfSum is equation (1), and starts an erased cluster with none active. A
	// neuron scores its active neighbours, plus γ if it is active itself, and
	// each cluster keeps its top scorers.
	SumOfSum

	// Clique is SumOfMax, and then a search of the active neurons for the first
	// full clique in lexicographic order. If there is none, the outcome is NoMatch.
	Clique
)

// Options choose among the models. The zero value is SumOfMax, run until it settles.
type Options struct {
	Rule  Rule
	Gamma float64 // γ of SumOfSum; 0 is n·A, with which known symbols never change
	Steps int     // the cap on steps; 0 is DefaultSteps. A step of Clique's search adds one neuron.
}

// DefaultSteps returns the rule's cap on steps. SumOfMax always settles, and has none.
func (r Rule) DefaultSteps() int {
	switch r {
	case SumOfSum:
		return 100
	case Clique:
		return 100_000
	}
	return math.MaxInt
}

// Validate returns an error if the options are out of range or do not go together.
func (o Options) Validate() error {
	switch {
	case o.Rule > Clique:
		return fmt.Errorf("unknown rule %d", o.Rule)
	case o.Steps < 0:
		return fmt.Errorf("steps is %d, want 1 or more", o.Steps)
	case !(o.Gamma >= 0) || math.IsInf(o.Gamma, 0):
		return fmt.Errorf("gamma is %v, want a finite number above 0", o.Gamma)
	case o.Gamma != 0 && o.Rule != SumOfSum:
		return errors.New("gamma needs rule=sum-of-sum")
	}
	return nil
}

// doubleGamma returns an integer that orders doubled scores as γ orders scores.
// All that matters of γ is where it lies among whole numbers of neighbours, and
// in floating point a huge or tiny γ would be rounded away.
func (o Options) doubleGamma(shape impls.Shape) int {
	neurons := float64(shape.Length) * float64(shape.Alphabet)
	gamma := min(cmp.Or(o.Gamma, neurons), neurons)
	return int(math.Floor(gamma) + math.Ceil(gamma))
}
