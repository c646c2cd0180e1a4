package nearest

import (
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/parallel"
)

// Model describes the model to package catalog.
var Model = describe.Model[describe.NoOptions]{
	Name: "nearest",
	Impls: []describe.Impl[describe.NoOptions]{
		{Name: describe.Reference, Build: describe.Plain(NewNaive), Cost: naiveCost},
		{Name: "bitpacked", Build: describe.Plain(NewBitpacked), Cost: bitpackedCost},
		{Name: "parallel", Build: describe.Plain(NewParallel), Cost: parallel.Cost(bitpackedCost)},
		{Name: "trie", Build: describe.Plain(NewTrie), Cost: trieCost},
		{Name: "index", Build: describe.Plain(NewIndex), Cost: indexCost},
	},
	Bits:   func(_ describe.NoOptions, _ describe.Size, entropy float64) float64 { return entropy },
	Traits: func(describe.NoOptions) describe.Traits { return describe.Traits{KeepsWords: true, Corrects: true} },
}

// Rough steps, as the benchmark matrix shows them. Comparing one symbol takes one.
const (
	stepsToPackSymbol = 3
	packedBitsAStep   = 256
	stepsToIndexBit   = 1
	stepsToSearch     = 300 // an Index, for a query close to a word
	shareScanned      = 0.1 // by an Index, on average, as far queries fall back to the scan
	stepsToWalkSymbol = 10  // into a Trie
)

func naiveCost(_ describe.NoOptions, s describe.Size) describe.Cost {
	return describe.Cost{Query: s.Symbols(), Bytes: s.SetBytes()}
}

func bitpackedCost(_ describe.NoOptions, s describe.Size) describe.Cost {
	bits := s.Count * s.WordBits()
	return describe.Cost{Store: stepsToPackSymbol * s.Symbols(), Query: s.Length + bits/packedBitsAStep, Bytes: bits / 8}
}

func indexCost(o describe.NoOptions, s describe.Size) describe.Cost {
	cost := bitpackedCost(o, s)
	cost.Store += stepsToIndexBit * s.Count * s.WordBits()
	cost.Query = stepsToSearch + shareScanned*cost.Query
	return cost
}

func trieCost(o describe.NoOptions, s describe.Size) describe.Cost {
	cost := naiveCost(o, s)
	cost.Store = stepsToWalkSymbol * s.Symbols()
	return cost
}
