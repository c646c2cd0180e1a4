package props

import (
	"cmp"
	"fmt"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/describe"
)

// AnyModel stands for a model that the catalog does not have. Its laws are
// those that hold for every memory.
const AnyModel = "any"

// A model is what the laws know of the memory under test.
type model struct {
	catalog.Model
	settings
}

func parseModel(name string, s settings) (model, error) {
	s.timeout = cmp.Or(s.timeout, defaultTimeout)
	if name == AnyModel {
		// These are the traits that promise nothing.
		return model{Model: catalog.Model{Name: AnyModel, Traits: describe.Traits{Corrects: true}}, settings: s}, nil
	}
	described, err := catalog.Parse(name)
	if err != nil {
		return model{}, fmt.Errorf("%w (props.AnyModel stands for a new model)", err)
	}
	return model{Model: described, settings: s}, nil
}

func hasReference(m catalog.Model) bool { return len(m.Impls) > 0 }

// How much work a case may be. A unit is about what it takes to draw one symbol of a set and
// search for it, to clear one byte of a memory, or to take stepsPerWork steps of a describe.Cost.
const (
	usualWork = 30_000
	largeWork = 3_000_000
	maxWork   = 30 * largeWork // for a memory that takes no cheaper shape

	stepsPerWork = 16
	workPerWord  = 20 // to rank it, besides its symbols
	usualQueries = 8
)

// work estimates what it takes to make a case and answer its queries with the reference.
func (m model) work(spec Spec) float64 {
	size := describe.SizeOf(spec.Shape, spec.Count)
	cost := unknownCost(size)
	if hasReference(m.Model) {
		cost = m.Reference().Cost(size)
	}
	return size.Symbols() + workPerWord*size.Count + max(cost.Total(usualQueries)/stepsPerWork, cost.Bytes)
}

// unknownCost allows AnyModel a weight for each pair of neurons, whether a neuron stands for a bit or for a symbol.
func unknownCost(s describe.Size) describe.Cost {
	const usualSteps = 8
	bitPairs, symbolNeurons := s.WordBits()*s.WordBits(), s.Length*s.Alphabet
	return describe.Cost{Store: s.Count * bitPairs, Query: usualSteps * bitPairs, Bytes: symbolNeurons * symbolNeurons}
}

// shapeFor returns shape itself or, if the model is Binary, the binary shape of as many bits.
func (m model) shapeFor(shape impls.Shape) impls.Shape {
	if m.Traits.Binary {
		return impls.Shape{Alphabet: 2, Length: shape.Length * shape.SymbolBits()}
	}
	return shape
}
