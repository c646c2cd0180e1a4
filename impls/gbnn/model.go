package gbnn

import (
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/parallel"
)

// Model describes the model to package catalog.
var Model = describe.Model[Options]{
	Name: "gbnn",
	Options: func(o *Options) []describe.Option {
		return []describe.Option{
			describe.Choice("rule", &o.Rule, ruleNames()...),
			describe.Positive("gamma", &o.Gamma, 0),
			describe.Count("steps", &o.Steps, o.Rule.DefaultSteps()),
		}
	},
	Validate: Options.Validate,
	Variants: variants(),
	Impls: []describe.Impl[Options]{
		{Name: describe.Reference, Build: describe.Typed(NewNaive), Cost: naiveCost},
		{Name: "bitpacked", Build: describe.Typed(NewBitpacked), Cost: bitpackedCost},
		{Name: "parallel", Build: describe.Typed(NewParallel), Cost: parallel.Cost(bitpackedCost)},
	},
	Bits:   func(_ Options, s describe.Size, _ float64) float64 { return possibleEdges(s) },
	Traits: func(o Options) describe.Traits { return rules[o.Rule].traits() },
}

func possibleEdges(s describe.Size) float64 {
	return describe.Pairs(s.Length) * s.Alphabet * s.Alphabet
}

func naiveCost(o Options, s describe.Size) describe.Cost {
	neurons := s.Length * s.Alphabet
	entries := neurons * neurons // of a byte each
	return describe.Cost{Store: entries + s.Symbols()*s.Length, Query: rules[o.Rule].matrixReads() * entries, Bytes: entries}
}

func bitpackedCost(o Options, s describe.Size) describe.Cost {
	const (
		storeSpeedup    = 2
		querySpeedup    = 256 // it reads 64 entries at once, and only in the rows of active neurons
		stepsPerCluster = 16
		bytesPerEdge    = 2.0 / 8 // a bit in the row of each of its ends
	)
	naive := naiveCost(o, s)
	return describe.Cost{
		Store: naive.Store / storeSpeedup,
		Query: stepsPerCluster*s.Length + naive.Query/querySpeedup,
		Bytes: bytesPerEdge * possibleEdges(s),
	}
}
