package ml

import (
	"math"

	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/parallel"
)

// Model describes the model to package catalog.
var Model = describe.Model[describe.NoOptions]{
	Name: "ml",
	Impls: []describe.Impl[describe.NoOptions]{
		{Name: describe.Reference, Build: describe.Plain(NewNaive), Cost: naiveCost},
		{Name: "bitpacked", Build: describe.Plain(NewBitpacked), Cost: bitpackedCost},
		{Name: "parallel", Build: describe.Plain(NewParallel), Cost: parallel.Cost(bitpackedCost)},
		{Name: "trie", Build: describe.Plain(NewTrie), Cost: trieCost},
		{Name: "tba", Build: describe.Plain(NewTBA), Cost: tbaCost},
		{Name: "index", Build: describe.Plain(NewIndex), Cost: indexCost},
		{Name: "compact", Build: describe.Plain(NewCompact), Cost: compactCost},
	},
	Bits:   func(_ describe.NoOptions, _ describe.Size, entropy float64) float64 { return entropy },
	Traits: func(describe.NoOptions) describe.Traits { return describe.Traits{KeepsWords: true} },
}

// Rough steps, as the benchmark matrix shows them.
const (
	stepsToTestWord     = 4   // until its first mismatch
	symbolsAStep        = 16  // of a long word, whose first mismatch is in another cache line
	stepsToPackSymbol   = 3   // into its planes
	packedWordsAStep    = 64  // in a scan of the planes
	checkedSymbolsAStep = 8   // of a query
	stepsToStart        = 20  // a scan
	stepsToIndexWord    = 100 // in all tables
	stepsToProbe        = 40  // one bucket
	stepsToWalkSymbol   = 20  // down a trie, or into it
	usualOrderings      = 64  // that a Trie holds
	stepsToDecode       = 100 // a match in a Compact
	compactSlowdown     = 2   // beside a scan of the planes
	stepsToEncodeWord   = 120 // in a Compact, with the sorting that weights call for
)

func naiveCost(_ describe.NoOptions, s describe.Size) describe.Cost {
	return describe.Cost{Query: s.Count * max(stepsToTestWord, s.Length/symbolsAStep), Bytes: s.SetBytes()}
}

func bitpackedCost(_ describe.NoOptions, s describe.Size) describe.Cost {
	return describe.Cost{
		Store: stepsToPackSymbol * s.Symbols(),
		Query: stepsToStart + s.Length/checkedSymbolsAStep + s.Count/packedWordsAStep,
		Bytes: s.Count * s.WordBits() / 8,
	}
}

func indexCost(o describe.NoOptions, s describe.Size) describe.Cost {
	cost := bitpackedCost(o, s)
	cost.Store += stepsToIndexWord * s.Count
	cost.Query = min(cost.Query, s.Length+stepsToProbe)
	return cost
}

// A query that shows no prefix of a Trie's orderings branches, and can cost what a scan does.
func trieCost(o describe.NoOptions, s describe.Size) describe.Cost {
	cost := naiveCost(o, s)
	cost.Store = usualOrderings * stepsToWalkSymbol * s.Symbols()
	return cost
}

func tbaCost(_ describe.NoOptions, s describe.Size) describe.Cost {
	orderings := math.Gamma(s.Length + 1)
	return describe.Cost{
		Store: max(orderings, usualOrderings) * stepsToWalkSymbol * s.Symbols(),
		Query: stepsToWalkSymbol * s.Length,
		Bytes: s.SetBytes(),
	}
}

func compactCost(o describe.NoOptions, s describe.Size) describe.Cost {
	cost := bitpackedCost(o, s)
	cost.Store += stepsToEncodeWord * s.Count
	cost.Query = stepsToDecode + s.Length + compactSlowdown*cost.Query
	cost.Bytes = s.Count * (s.WordBits() - math.Log2(s.Count)) / 8
	return cost
}
