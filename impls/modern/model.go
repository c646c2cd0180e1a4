package modern

import (
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/parallel"
)

// Model describes the model to package catalog.
var Model = describe.Model[Options]{
	Name: "modern",
	Options: func(o *Options) []describe.Option {
		return []describe.Option{
			describe.Choice("similarity", &o.Similarity, similarityNames("")...),
			describe.Positive("beta", &o.Beta, DefaultBeta),
			describe.Count("steps", &o.Steps, DefaultSteps),
		}
	},
	Validate: Options.Validate,
	Variants: similarityNames("similarity=")[1:],
	Impls: []describe.Impl[Options]{
		{Name: describe.Reference, Build: describe.Typed(NewNaive), Cost: naiveCost},
		{Name: "bitpacked", Build: describe.Typed(NewBitpacked), Cost: bitpackedCost},
		{Name: "parallel", Build: NewParallel, Cost: parallel.Cost(bitpackedCost)},
	},
	Bits:    func(_ Options, s describe.Size, _ float64) float64 { return s.Count * s.WordBits() },
	Neurons: func(_ Options, s describe.Size) float64 { return s.Length },
	Traits:  func(Options) describe.Traits { return describe.Traits{Corrects: true} },
}

func similarityNames(prefix string) (names []string) {
	for _, similarity := range similarities {
		names = append(names, prefix+similarity.name)
	}
	return names
}

// Rough steps of a [describe.Cost], as the benchmark matrix shows them. Scoring one symbol plainly takes one.
const (
	usualUpdates    = 3  // of the state, in a retrieval
	blurredUpdates  = 12 // if every word weighs something
	stepsToWeigh    = 10 // a word whose weight is not 0
	packedBitsAStep = 256
	usualGap        = 1.0 / 3 // below the best score, at each position of an unrelated word
)

// updates returns those of a retrieval, and the steps that each spends on a word's weight and its part in the mean.
// Where words are short or β is low, every word weighs something and the state creeps to a blur of them.
func updates(o Options, s describe.Size) (count, weighing float64) {
	if o.beta()*usualGap*s.Length < maxExponent {
		return float64(min(o.steps(), blurredUpdates)), stepsToWeigh + s.Length
	}
	return float64(min(o.steps(), usualUpdates)), 0
}

func naiveCost(o Options, s describe.Size) describe.Cost {
	count, weighing := updates(o, s)
	return describe.Cost{Query: count * s.Count * (s.Length + weighing), Bytes: s.SetBytes()}
}

func bitpackedCost(o Options, s describe.Size) describe.Cost {
	count, weighing := updates(o, s)
	bits := s.Count * s.WordBits()
	return describe.Cost{Store: 2 * s.Symbols(), Query: count * (s.Length + bits/packedBitsAStep + s.Count*weighing/2), Bytes: bits / 8}
}
