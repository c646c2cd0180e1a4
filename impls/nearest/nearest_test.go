package nearest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

func Example() {
	set, _ := impls.NewSet(impls.Shape{Alphabet: 2, Length: 5}, []impls.Word{{0, 0, 0, 0, 0}, {1, 1, 1, 1, 1}}, nil)
	memory, _ := NewBitpacked(set)

	word := impls.Word{1, 0, impls.Erased, 1, 1}
	outcome, _ := memory.Retrieve(word, word)
	fmt.Println(word, outcome)
	// Output: [1 1 1 1 1] found
}

// The index and the split scan start only at sizes that the laws seldom reach.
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
			if index.chunks == nil {
				t.Fatalf("%v is not indexed", shape)
			}
			for seed := range uint64(200) {
				rng := fixtures.NewRand(seed)
				channel := fixtures.Channel{Erased: rng.IntN(2) * rng.IntN(shape.Length/2), Flipped: rng.IntN(2 + shape.Length/6)}
				queries, _, _ := fixtures.Queries(set, channel, 1, seed)
				answers := impls.NewWords(3, shape.Length)
				for i, m := range []impls.Memory{split.Bitpacked, index, split} {
					if _, err := m.Retrieve(answers[i], queries[0]); err != nil || !slices.Equal(answers[i], answers[0]) {
						t.Fatalf("%T, query %v: got %v, %v, want %v", m, queries[0], answers[i], err, answers[0])
					}
				}
			}
		}
	}
}
