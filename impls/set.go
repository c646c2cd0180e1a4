package impls

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/mlam/mlam/impls/internal/heap"
)

// A Set is the paper's S with its measure μ: distinct words in rank order,
// which is heaviest first and then lexicographic. It is immutable.
type Set struct {
	shape   Shape
	count   int
	symbols Word      // the words, end to end
	weights []float64 // one a word, or one for all
}

// NewSet validates, copies and ranks words. If weights is nil, each occurrence
// weighs 1. A word given twice is stored once and its weights add up, smallest
// first, so the order of the input never changes the set.
func NewSet(shape Shape, words []Word, weights []float64) (*Set, error) {
	if err := checkWords(shape, words); err != nil {
		return nil, err
	}
	if err := checkWeights(weights, len(words)); err != nil {
		return nil, err
	}
	entries := merge(words, weights, lexicographic(shape, words, weights))
	heaviestFirst := func(a, b entry) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.place, b.place)) }
	if !slices.IsSortedFunc(entries, heaviestFirst) {
		slices.SortFunc(entries, heaviestFirst)
	}

	set := &Set{shape: shape, count: len(entries), symbols: make(Word, len(entries)*shape.Length)}
	total := 0.0
	for rank, e := range entries {
		copy(set.Word(rank), words[e.input])
		total += e.weight
	}
	if total == 0 {
		return nil, errors.New("all weights are zero")
	}
	if math.IsInf(total, 0) {
		return nil, errors.New("the weights add up to infinity")
	}
	if entries[0].weight == entries[len(entries)-1].weight {
		entries = entries[:1]
	}
	set.weights = make([]float64, len(entries))
	for rank, e := range entries {
		set.weights[rank] = e.weight
	}
	return set, nil
}

// Shape returns the shape of the words.
func (s *Set) Shape() Shape { return s.shape }

// Len returns m, the number of distinct words.
func (s *Set) Len() int { return s.count }

// Word returns the word of a rank, counted from 0. The caller must not change it.
func (s *Set) Word(rank int) Word {
	start, end := rank*s.shape.Length, (rank+1)*s.shape.Length
	return s.symbols[start:end:end]
}

// Weight returns the summed weight of the word of a rank. It is not normalised.
func (s *Set) Weight(rank int) float64 {
	if s.EqualWeights() {
		return s.weights[0]
	}
	return s.weights[rank]
}

// EqualWeights reports whether μ is uniform, which makes rank order lexicographic.
func (s *Set) EqualWeights() bool { return len(s.weights) == 1 }

// Bytes returns the heap that the set holds.
func (s *Set) Bytes() int { return int(unsafe.Sizeof(*s)) + heap.Of(s.symbols) + heap.Of(s.weights) }

func checkWords(shape Shape, words []Word) error {
	if err := shape.Validate(); err != nil {
		return err
	}
	if len(words) < 1 || len(words) > MaxWords {
		return fmt.Errorf("a set holds 1 to %d words, not %d", MaxWords, len(words))
	}
	for i, word := range words {
		if len(word) != shape.Length {
			return fmt.Errorf("word %d has %d symbols, want %d", i, len(word), shape.Length)
		}
		switch largest := slices.Max(word); {
		case largest == Erased:
			return fmt.Errorf("word %d is erased at position %d: only queries have erasures", i, slices.Index(word, Erased))
		case int(largest) >= shape.Alphabet:
			return fmt.Errorf("word %d has symbol %d at position %d, outside the alphabet of %d",
				i, largest, slices.Index(word, largest), shape.Alphabet)
		}
	}
	return nil
}

func checkWeights(weights []float64, words int) error {
	if weights != nil && len(weights) != words {
		return fmt.Errorf("%d weights for %d words", len(weights), words)
	}
	for i, weight := range weights {
		if !(weight >= 0) || math.IsInf(weight, 0) {
			return fmt.Errorf("word %d has weight %v, want a finite number of 0 or more", i, weight)
		}
	}
	return nil
}

// lexicographic returns the indices of words, sorted by word and then by weight.
// It sorts integers that hold a word's first symbols above its index, and
// compares whole words only where those tie.
func lexicographic(shape Shape, words []Word, weights []float64) []uint64 {
	indexBits, symbolBits := bits.Len(uint(len(words))), shape.SymbolBits()
	prefix := min(shape.Length, (64-indexBits)/symbolBits)
	keys := make([]uint64, len(words))
	for i, word := range words {
		var key uint64
		for _, symbol := range word[:prefix] {
			key = key<<symbolBits | uint64(symbol)
		}
		keys[i] = key<<indexBits | uint64(i)
	}
	slices.Sort(keys)

	byWordThenWeight := func(a, b uint64) int {
		if order := slices.Compare(words[a][prefix:], words[b][prefix:]); order != 0 || weights == nil {
			return order
		}
		return cmp.Compare(weights[a], weights[b])
	}
	for start, end := 0, 0; start < len(keys); start = end {
		for head := keys[start] >> indexBits; end < len(keys) && keys[end]>>indexBits == head; end++ {
			keys[end] &= 1<<indexBits - 1
		}
		if end-start > 1 {
			slices.SortFunc(keys[start:end], byWordThenWeight)
		}
	}
	return keys
}

// An entry is a distinct word: its index in the input, its place in
// lexicographic order, and its summed weight.
type entry struct {
	input, place int32
	weight       float64
}

func merge(words []Word, weights []float64, sorted []uint64) []entry {
	entries := make([]entry, 0, len(sorted))
	for place, input := range sorted {
		if place == 0 || !slices.Equal(words[input], words[sorted[place-1]]) {
			entries = append(entries, entry{input: int32(input), place: int32(place)})
		}
		weight := 1.0
		if weights != nil {
			weight = weights[input]
		}
		entries[len(entries)-1].weight += weight
	}
	return entries
}
