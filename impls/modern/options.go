// Package modern is the modern Hopfield network of Ramsauer and others, in Millidge's general form.
//
// It reads symbols as grey levels: symbol s is the value 2s/(A-1) - 1. A step scores each stored word
// against the state, on the positions that are not erased. A word then weighs 2²⁴·exp(β·(score - best score)),
// rounded to an integer, and the next state is the weighted mean of the words, each symbol rounded to
// the nearest, halves up. The papers keep a real state between steps. The answer is the last state, and
// the outcome says why the steps ended. A network stores each word once and ignores the set's weights.
package modern

import (
	"cmp"
	"fmt"
	"math"
)

// The defaults of Options.Beta and Options.Steps.
const (
	DefaultBeta  = 1
	DefaultSteps = 100
)

// Options choose among the models. The zero value has the similarity L2 and the defaults.
type Options struct {
	Similarity Similarity
	Beta       float64 // the inverse temperature β; 0 is DefaultBeta
	Steps      int     // the cap on steps; 0 is DefaultSteps
}

// Validate returns an error if an option is out of range.
func (o Options) Validate() error {
	switch {
	case int(o.Similarity) >= len(similarities):
		return fmt.Errorf("unknown similarity %d", o.Similarity)
	case !(o.Beta >= 0) || math.IsInf(o.Beta, 0):
		return fmt.Errorf("beta is %v, want a finite number above 0", o.Beta)
	case o.Steps < 0:
		return fmt.Errorf("steps is %d, want 1 or more", o.Steps)
	}
	return nil
}

func (o Options) beta() float64 { return cmp.Or(o.Beta, DefaultBeta) }
func (o Options) steps() int    { return cmp.Or(o.Steps, DefaultSteps) }
