package hopfield

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

// Hebb's factors are rounded only for sets of a gigabyte, unless the limit is lowered.
func TestRoundedFactorsGiveTheSameSteps(t *testing.T) {
	exactLimit = 0
	defer func() { exactLimit = sumLimit }()
	for seed := range uint64(40) {
		set, err := fixtures.Uniform(impls.Shape{Alphabet: 2, Length: 70}, 1+int(seed)/2, seed)
		if err != nil {
			t.Fatal(err)
		}
		o := Options{Async: seed%3 == 0, Self: seed%2 == 0}
		naive, _ := NewNaive(set, o)
		rounded, _ := NewBitpacked(set, o)
		queries, _, _ := fixtures.Queries(set, fixtures.Channel{Erased: 20, Flipped: 15}, 5, seed)
		for _, query := range queries {
			want, _, _ := naive.Trace(query)
			got, _, _ := rounded.Trace(query)
			if !cmp.Equal(want, got) {
				t.Fatalf("seed %d: %s", seed, cmp.Diff(want, got))
			}
		}
	}
}
