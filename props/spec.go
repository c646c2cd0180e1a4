package props

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

// A Spec is a case in a few numbers, which are what rapid draws and shrinks.
// The symbols come from a seeded generator: rapid's own are biased to zero, and
// too slow for ten thousand words.
type Spec struct {
	Shape impls.Shape
	Count int // an upper bound: the shape may hold fewer words, and some may repeat
	Seed  uint64

	content   content
	weighting weighting
	fixed     bool // not drawn, and tried whatever it costs
}

// A content is how the words of a set relate to each other.
type content int

const (
	uniform      content = iota
	clustered            // near copies of three words: many ties and late mismatches
	skewed               // Zipf symbols: crowded buckets and branches
	extreme              // symbols that differ in one bit, at both ends of the alphabet
	sharedPrefix         // the first quarter is common to all: Hebb sums grow with m
	contents
)

// A weighting is how μ is spread over a set.
type weighting int

const (
	unweighted   weighting = iota
	smallWeights           // 0 to 3, with ties
	closeWeights           // equal as float32, and too large for an integer
	weightings
)

func (s Spec) set(rng *rand.Rand) *impls.Set {
	count := min(s.Count, spaceSize(s.Shape))
	draw := fixtures.Uniform
	if s.content == skewed {
		draw = fixtures.Skewed
	}
	set := must(draw(s.Shape, count, s.Seed))
	if s.content == uniform && s.weighting == unweighted {
		return set
	}
	words := wordsOf(set)
	s.content.apply(rng, s.Shape, words)
	return must(impls.NewSet(s.Shape, words, s.weighting.draw(rng, count)))
}

func (c content) apply(rng *rand.Rand, shape impls.Shape, words []impls.Word) {
	switch c {
	case clustered:
		const centres, maxFlips = 3, 3
		for _, word := range words[min(centres, len(words)):] {
			noise := fixtures.Channel{Flipped: 1 + rng.IntN(min(maxFlips, shape.Length))}
			noise.Send(rng, shape, word, words[rng.IntN(centres)])
		}
	case extreme:
		top, highBit := shape.Alphabet-1, 1<<(shape.SymbolBits()-1)
		symbols := []int{0, top, highBit, top - highBit, min(1, top), min(math.MaxUint8+1, top)}
		for _, word := range words {
			for i := range word {
				word[i] = impls.Symbol(symbols[rng.IntN(len(symbols))])
			}
		}
	case sharedPrefix:
		for _, word := range words {
			copy(word, words[0][:(shape.Length+2)/4])
		}
	}
}

func (w weighting) draw(rng *rand.Rand, count int) []float64 {
	if w == unweighted {
		return nil
	}
	const smallValues, closeBase, closeStep = 4, 0x1p70, 0x1p20
	weights := make([]float64, count)
	for i := range weights {
		weights[i] = float64(rng.IntN(smallValues))
		if w == closeWeights {
			weights[i] = closeBase + float64(rng.IntN(count))*closeStep
		}
	}
	weights[count-1] = max(weights[count-1], 1)
	return weights
}

// spaceSize returns Aⁿ, or impls.MaxWords if that is less.
func spaceSize(shape impls.Shape) int {
	size := int64(1)
	for i := 0; i < shape.Length && size < impls.MaxWords; i++ {
		size *= int64(shape.Alphabet)
	}
	return int(min(size, impls.MaxWords))
}

// edgeRanks returns the ranks at which a word is most easily lost: both
// ends, either side of the last whole block of 64, and one more anywhere.
func edgeRanks(rng *rand.Rand, count int) []int {
	const blockSize = 64
	block := (count - 1) / blockSize * blockSize
	ranks := []int{0, max(0, block-1), block, rng.IntN(count), count - 1}
	slices.Sort(ranks)
	return slices.Compact(ranks)
}

// drawQueries returns stored words, erased words, near misses and noise.
func drawQueries(rng *rand.Rand, shape impls.Shape, words []impls.Word) (queries []impls.Word) {
	n := shape.Length
	anyWord := func() impls.Word { return words[rng.IntN(len(words))] }
	for _, rank := range edgeRanks(rng, len(words)) {
		queries = append(queries, damage(rng, shape, words[rank], rng.IntN(2), 0))
	}
	for _, at := range []int{0, rng.IntN(n), n - 1} {
		miss := damage(rng, shape, anyWord(), rng.IntN(2), 0)
		miss[at] = neighbour(rng, shape, miss[at])
		queries = append(queries, miss)
	}
	for _, erased := range []int{rng.IntN(n + 1), n / 2, max(0, n-1-rng.IntN(3)), n} {
		queries = append(queries, damage(rng, shape, anyWord(), erased, 0))
	}
	// Erasing a run at one end defeats an index on a prefix or a suffix.
	run := slices.Clone(anyWord())
	cut := rng.IntN(n + 1)
	erase([]impls.Word{run[:cut], run[cut:]}[rng.IntN(2)])

	erased := rng.IntN(n)
	return append(queries, run,
		damage(rng, shape, anyWord(), erased, 1+rng.IntN(n-erased)),
		damage(rng, shape, anyWord(), 0, 1+rng.IntN(n)),
		slices.Clone(words[len(words)-1]))
}

// damage returns a copy of word with so many symbols erased and changed.
func damage(rng *rand.Rand, shape impls.Shape, word impls.Word, erased, flipped int) impls.Word {
	query := make(impls.Word, len(word))
	fixtures.Channel{Erased: erased, Flipped: flipped}.Send(rng, shape, query, word)
	return query
}

// neighbour returns another symbol, one bit away if the alphabet has it.
func neighbour(rng *rand.Rand, shape impls.Shape, symbol impls.Symbol) impls.Symbol {
	bit := max(rng.IntN(shape.SymbolBits()), rng.IntN(2)*(shape.SymbolBits()-1))
	if other := int(symbol) ^ 1<<bit; other < shape.Alphabet {
		return impls.Symbol(other)
	}
	return impls.Symbol((int(symbol) + 1) % shape.Alphabet)
}

func erase(symbols impls.Word) {
	for i := range symbols {
		symbols[i] = impls.Erased
	}
}

func wordsOf(set *impls.Set) []impls.Word {
	words := impls.NewWords(set.Len(), set.Shape().Length)
	for rank, word := range words {
		copy(word, set.Word(rank))
	}
	return words
}
