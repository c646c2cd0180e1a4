package sweep

import (
	"fmt"
	"math/bits"
	"math/rand/v2"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/describe"
)

// Sets and queries have a stream of random numbers each.
const (
	setStream = iota
	queryStream
)

type namedSet struct {
	*impls.Set
	name string
}

// A layout gives uniform random words a structure.
type layout struct {
	name  string
	apply func(rng *rand.Rand, words []impls.Word)
}

var layouts = []layout{
	{name: "uniform", apply: func(*rand.Rand, []impls.Word) {}},
	{name: "skewed", apply: skewSymbols},
	{name: "constant", apply: makeColumnsConstant},
	{name: "prefix", apply: sharePrefix},
	{name: "twins", apply: makeColumnsTwins},
	{name: "clusters", apply: cluster},
}

// skewSymbols makes small symbols far commoner than large ones.
func skewSymbols(rng *rand.Rand, words []impls.Word) {
	for _, word := range words {
		for i, symbol := range word {
			word[i] = impls.Symbol(logUniform(rng, int(symbol)+1) - 1)
		}
	}
}

func makeColumnsConstant(rng *rand.Rand, words []impls.Word) {
	length := len(words[0])
	constant := rng.Perm(length)[:length*(1+rng.IntN(3))/4]
	for _, word := range words {
		for _, position := range constant {
			word[position] = words[0][position]
		}
	}
}

func sharePrefix(rng *rand.Rand, words []impls.Word) {
	prefix := words[0][:len(words[0])*(1+rng.IntN(3))/4]
	for _, word := range words {
		copy(word, prefix)
	}
}

// makeColumnsTwins makes each run of a few columns copies of its first.
func makeColumnsTwins(rng *rand.Rand, words []impls.Word) {
	run := 2 + rng.IntN(3)
	for _, word := range words {
		for i := range word {
			word[i] = word[i-i%run]
		}
	}
}

// cluster makes each word one of a few centres, but for one symbol in 4 to 16.
func cluster(rng *rand.Rand, words []impls.Word) {
	centres, oneIn := words[:min(len(words), logUniform(rng, 16))], 4<<rng.IntN(3)
	for _, word := range words[len(centres):] {
		for i, symbol := range centres[rng.IntN(len(centres))] {
			if rng.IntN(oneIn) > 0 {
				word[i] = symbol
			}
		}
	}
}

// A weighting gives the weight of each word, by its turn in a shuffle.
type weighting struct {
	name   string
	weight func(turn int) float64
}

var weightings = []weighting{
	{name: "equal", weight: func(int) float64 { return 1 }},
	{name: "repeat", weight: func(turn int) float64 { return float64(max(1, 2-turn)) }},
	{name: "three", weight: func(turn int) float64 { return float64(1 + turn%3) }},
	{name: "zipf", weight: func(turn int) float64 { return 1 / float64(1+turn) }},
}

func pick[T any](rng *rand.Rand, choices []T) T { return choices[rng.IntN(len(choices))] }

// logUniform returns a number from 1 to most, of which each count of bits is as likely.
func logUniform(rng *rand.Rand, most int) int {
	least := 1 << rng.IntN(bits.Len(uint(most)))
	return min(most, least+rng.IntN(least))
}

var alphabets = []int{2, 2, 2, 3, 4, 5, 16, 26, 64, 200, 256, 257, 4096, impls.MaxAlphabet}

// Limits on a set. The steps are those of a [describe.Cost], for the reference.
const (
	shortLength   = 16 // half of the shapes are no longer
	maxLength     = 5000
	maxCount      = 300_000
	maxSymbols    = 1 << 21
	maxStoreSteps = 1 << 25
	maxQuerySteps = 1 << 21
	maxSizeDraws  = 1000 // after so many, a model that can afford no set gets the smallest
)

// drawSize returns a shape and a count of words that the model's reference can afford.
func drawSize(rng *rand.Rand, model catalog.Model) (impls.Shape, int) {
	for range maxSizeDraws {
		shape := impls.Shape{Alphabet: pick(rng, alphabets), Length: pick(rng, []int{1 + rng.IntN(shortLength), logUniform(rng, maxLength)})}
		if model.Traits.Binary {
			shape.Alphabet = 2
		}
		count := logUniform(rng, maxCount)
		size := describe.SizeOf(shape, count)
		cost := model.Reference().Cost(size)
		if size.Symbols() <= maxSymbols && cost.Store <= maxStoreSteps && cost.Query <= maxQuerySteps {
			return shape, count
		}
	}
	return impls.Shape{Alphabet: 2, Length: 1}, 1
}

// drawSet returns a model's set of an index.
func drawSet(model catalog.Model, seed uint64, index int) (namedSet, error) {
	rng := fixtures.NewRand(seed, setStream, uint64(index))
	shape, count := drawSize(rng, model)
	layout, weighting := pick(rng, layouts), pick(rng, weightings)
	words := impls.NewWords(count, shape.Length)
	for _, word := range words {
		randomise(rng, shape, word)
	}
	layout.apply(rng, words)
	distinct, err := impls.NewSet(shape, words, nil)
	if err != nil {
		return namedSet{}, err
	}
	words, weights := words[:distinct.Len()], make([]float64, distinct.Len())
	for rank, turn := range rng.Perm(len(words)) {
		words[rank], weights[rank] = distinct.Word(rank), weighting.weight(turn)
	}
	set, err := impls.NewSet(shape, words, weights)
	name := fmt.Sprintf("set=%s/weights=%s/A=%d/n=%d/m=%d", layout.name, weighting.name, shape.Alphabet, shape.Length, len(words))
	return namedSet{Set: set, name: name}, err
}

func randomise(rng *rand.Rand, shape impls.Shape, word impls.Word) {
	for i := range word {
		word[i] = impls.Symbol(rng.IntN(shape.Alphabet))
	}
}
