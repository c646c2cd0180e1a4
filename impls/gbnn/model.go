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
			describe.Choice("rule", &o.Rule, "sum-of-max", "sum-of-sum", "clique"),
			describe.Positive("gamma", &o.Gamma, 0),
			describe.Count("steps", &o.Steps, o.Rule.DefaultSteps()),
		}
	},
	Validate: Options.Validate,
	Variants: []string{"rule=sum-of-sum", "rule=clique"},
	Impls: []describe.Impl[Options]{
		{Name: describe.Reference, Build: describe.Typed(NewNaive), Cost: naiveCost},
		{Name: "bitpacked", Build: describe.Typed(NewBitpacked), Cost: bitpackedCost},
		{Name: "parallel", Build: describe.Typed(NewParallel), Cost: parallel.Cost(bitpackedCost)},
	},
	Bits:   func(_ Options, s describe.Size, _ float64) float64 { return possibleEdges(s) },
	Traits: func(o Options) describe.Traits { return describe.Traits{Corrects: o.Rule == SumOfSum} },
}

func possibleEdges(s describe.Size) float64 {
	return describe.Pairs(s.Length) * s.Alphabet * s.Alphabet
}

func naiveCost(o Options, s describe.Size) describe.Cost {
	entries := s.Length * s.Alphabet * s.Length * s.Alphabet
	cost := describe.Cost{Store: entries + s.Symbols()*s.Length, Query: entries / 8, Bytes: entries}
	if o.Rule == SumOfSum {
		cost.Query = 4 * entries
	}
	return cost
}

func bitpackedCost(o Options, s describe.Size) describe.Cost {
	cost := naiveCost(o, s)
	return describe.Cost{Store: cost.Store / 2, Query: 16*s.Length + cost.Query/256, Bytes: 2 * possibleEdges(s) / 8}
}
