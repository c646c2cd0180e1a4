package gbnn

import (
	"math"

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

	Neurons:  func(_ Options, s describe.Size) float64 { return s.Length * s.Alphabet },
	Capacity: capacity,
}

// capacity takes the edges as independent, with density d = 1 - (1 - 1/A²)^m. A wrong neuron of an erased cluster is
// then joined to all known ones with chance d^(n-r), and is chosen half the time. Further steps mend some of those.
func capacity(_ Options, task describe.Task) (words float64, law string) {
	if task.Erased == 0 || task.Erased == task.Length || task.Flipped > 0 {
		return 0, ""
	}
	alphabet, erased := float64(task.Alphabet), float64(task.Erased)
	density := math.Pow(2*task.Target/(erased*(alphabet-1)), 1/float64(task.Length-task.Erased))
	return math.Log1p(-density) / math.Log1p(-1/(alphabet*alphabet)), "½·r·(A-1)·d^(n-r) = target, for one step"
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
