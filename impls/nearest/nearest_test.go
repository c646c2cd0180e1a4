package nearest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/packed"
)

func Example() {
	set, _ := impls.NewSet(impls.Shape{Alphabet: 2, Length: 5}, []impls.Word{{0, 0, 0, 0, 0}, {1, 1, 1, 1, 1}}, nil)
	memory, _ := NewBitpacked(set)

	word := impls.Word{1, 0, impls.Erased, 1, 1}
	outcome, _ := memory.Retrieve(word, word)
	fmt.Println(word, outcome)
	// Output: [1 1 1 1 1] found
}

// A machine chooses one layout for a set, so each is tried here on all. Some positions are constant, and there are many ties.
func TestEveryLayoutAgreesWithNaive(t *testing.T) {
	layouts := []func(*packed.Codec, *impls.Set) layout{newPlain, newColumns, newSliced}
	for seed := range uint64(100) {
		rng := fixtures.NewRand(seed)
		shape := impls.Shape{Alphabet: 2 + rng.IntN(impls.MaxAlphabet-1)>>rng.IntN(17), Length: 1 + rng.IntN(100)>>rng.IntN(4)}
		words, constant := impls.NewWords(1+rng.IntN(3*planeWords), shape.Length), rng.IntN(shape.Length)
		for _, word := range words {
			for i := range word[constant:] {
				word[i] = impls.Symbol(rng.IntN(shape.Alphabet))
			}
		}
		set, err := impls.NewSet(shape, words, nil)
		if err != nil {
			t.Fatal(err)
		}
		naive, _ := NewNaive(set)
		codec, want, got := packed.NewCodec(shape), make(impls.Word, shape.Length), make(impls.Word, shape.Length)
		erased := rng.IntN(2) * rng.IntN(shape.Length+1)
		queries, _, _ := fixtures.Queries(set, fixtures.Channel{Erased: erased, Flipped: rng.IntN(shape.Length - erased + 1)}, 10, seed)
		for _, store := range layouts {
			m := Bitpacked{codec: codec, count: set.Len(), layout: store(&codec, set)}
			for _, query := range queries {
				_, _ = naive.Retrieve(want, query)
				if _, err := m.Retrieve(got, query); err != nil || !slices.Equal(got, want) {
					t.Fatalf("%T, seed %d, query %v: got %v, %v, want %v", m.layout, seed, query, got, err, want)
				}
			}
		}
	}
}

// The index, the split scan and the trie's scan start only at sizes that the laws seldom reach.
func TestLargeSetStrategiesAgreeWithTheScan(t *testing.T) {
	shapes := []impls.Shape{
		{Alphabet: 2, Length: 24}, {Alphabet: 2, Length: 256}, {Alphabet: 5, Length: 50},
		{Alphabet: 26, Length: 8}, {Alphabet: 65535, Length: 5},
	}
	for _, shape := range shapes {
		for _, draw := range []func(impls.Shape, int, uint64, ...impls.Option) (*impls.Set, error){fixtures.Uniform, fixtures.Skewed} {
			set, err := draw(shape, 10_000, 1)
			if err != nil {
				t.Fatal(err)
			}
			index, _ := NewIndex(set)
			split, _ := NewParallel(set)
			split.solo = 500
			walker, _ := NewTrie(set)
			if index.chunks == nil {
				t.Fatalf("%v is not indexed", shape)
			}
			for seed := range uint64(200) {
				rng := fixtures.NewRand(seed)
				channel := fixtures.Channel{Erased: rng.IntN(2) * rng.IntN(shape.Length/2), Flipped: rng.IntN(2 + shape.Length/6)}
				queries, _, _ := fixtures.Queries(set, channel, 1, seed)
				answers := impls.NewWords(4, shape.Length)
				for i, m := range []impls.Memory{split.Bitpacked, index, split, walker} {
					if _, err := m.Retrieve(answers[i], queries[0]); err != nil || !slices.Equal(answers[i], answers[0]) {
						t.Fatalf("%T, query %v: got %v, %v, want %v", m, queries[0], answers[i], err, answers[0])
					}
				}
			}
		}
	}
}
