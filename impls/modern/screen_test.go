package modern

import (
	"testing"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/kernel"
)

func TestNoEntryOfAScreenIsAboveTheCost(t *testing.T) {
	for _, alphabet := range []int{3, 4, 15, 16, 17, 26, 63, 65, 129, 255, 256, 301, 40_001, impls.MaxAlphabet} {
		set, err := impls.NewSet(impls.Shape{Alphabet: alphabet, Length: 1}, []impls.Word{{0}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, similarity := range similarities {
			s, stride := newScreen(set, similarity.metric), 1+alphabet/400
			for symbol := (alphabet - 1) / 2 % stride; symbol < alphabet; symbol += stride {
				for level := 0; level < alphabet; level += stride {
					word, state := impls.Word{impls.Symbol(level)}, impls.Word{impls.Symbol(symbol)}
					entry := s.tables[s.scale.stateBin(state[0])][s.scale.wordBin(word[0])]
					if cost := kernel.Cost(similarity.metric, word, state, alphabet-1); entry > kernel.MaxEntry || int64(entry)*s.unit > cost {
						t.Fatalf("A = %d, %s, %d against %d: %d units of %d for a cost of %d", alphabet, similarity.name, level, symbol, entry, s.unit, cost)
					}
				}
			}
		}
	}
}
