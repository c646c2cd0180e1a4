package sweep

import (
	"fmt"
	"math/rand/v2"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

// A source writes the word that a query is before its erasures.
type source struct {
	name  string
	write func(rng *rand.Rand, set *impls.Set, query impls.Word)
}

var sources = []source{
	{name: "stored", write: writeStored},
	{name: "first4", write: writeAmongFirst(4)},
	{name: "first200", write: writeAmongFirst(200)},
	{name: "changed", write: func(rng *rand.Rand, set *impls.Set, query impls.Word) {
		writeStored(rng, set, query)
		fixtures.Channel{Flipped: 1}.Send(rng, set.Shape(), query, query)
	}},
	{name: "far", write: func(rng *rand.Rand, set *impls.Set, query impls.Word) { randomise(rng, set.Shape(), query) }},
}

func writeStored(rng *rand.Rand, set *impls.Set, query impls.Word) {
	copy(query, set.Word(rng.IntN(set.Len())))
}

func writeAmongFirst(ranks int) func(*rand.Rand, *impls.Set, impls.Word) {
	return func(rng *rand.Rand, set *impls.Set, query impls.Word) {
		copy(query, set.Word(rng.IntN(min(ranks, set.Len()))))
	}
}

// An erasure chooses which positions of a query are erased.
type erasure struct {
	name  string
	apply func(rng *rand.Rand, shape impls.Shape, query impls.Word, count int)
}

var scattered = erasure{name: "erase", apply: func(rng *rand.Rand, shape impls.Shape, query impls.Word, count int) {
	fixtures.Channel{Erased: count}.Send(rng, shape, query, query)
}}

var erasures = []erasure{
	scattered,
	scattered,
	{name: "head", apply: func(_ *rand.Rand, _ impls.Shape, query impls.Word, count int) { eraseAll(query[:count]) }},
	{name: "tail", apply: func(_ *rand.Rand, _ impls.Shape, query impls.Word, count int) { eraseAll(query[len(query)-count:]) }},
}

func eraseAll(symbols impls.Word) {
	for i := range symbols {
		symbols[i] = impls.Erased
	}
}

// drawQueries returns a kind of query, by name, and a function that draws one more of it.
func drawQueries(rng *rand.Rand, set *impls.Set) (name string, next func() impls.Word) {
	n := set.Shape().Length
	source, erasure := pick(rng, sources), pick(rng, erasures)
	count := pick(rng, []int{0, 1, n / 4, n / 2, rng.IntN(n), n - logUniform(rng, n), n - 1, n})
	return fmt.Sprintf("q=%s+%s%d", source.name, erasure.name, count), func() impls.Word {
		query := make(impls.Word, n)
		source.write(rng, set, query)
		erasure.apply(rng, set.Shape(), query, count)
		return query
	}
}
