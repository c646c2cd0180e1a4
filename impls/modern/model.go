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
	Bits:   func(_ Options, s describe.Size, _ float64) float64 { return s.Count * s.WordBits() },
	Traits: func(Options) describe.Traits { return describe.Traits{Corrects: true} },
}

func similarityNames(prefix string) (names []string) {
	for _, similarity := range similarities {
		names = append(names, prefix+similarity.name)
	}
	return names
}

// Rough steps of a [describe.Cost], as the benchmark matrix shows them. Scoring one symbol plainly takes one.
const (
	usualUpdates    = 3 // of the state, in a retrieval
	stepsToWeigh    = 4 // a word
	packedBitsAStep = 256
)

func naiveCost(o Options, s describe.Size) describe.Cost {
	return describe.Cost{Query: float64(min(o.steps(), usualUpdates)) * (s.Symbols() + stepsToWeigh*s.Count), Bytes: s.SetBytes()}
}

func bitpackedCost(o Options, s describe.Size) describe.Cost {
	bits := s.Count * s.WordBits()
	update := s.Length + bits/packedBitsAStep
	if s.Alphabet > 2 {
		update += stepsToWeigh * s.Count
	}
	return describe.Cost{Store: s.Symbols(), Query: float64(min(o.steps(), usualUpdates)) * update, Bytes: bits / 8}
}
