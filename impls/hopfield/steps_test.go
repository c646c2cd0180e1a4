package hopfield_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/hopfield"
)

// wantSameSteps compares every state of the fast form with the naive one's, and not only the last.
func wantSameSteps(t *testing.T, set *impls.Set, o hopfield.Options, channel fixtures.Channel) {
	t.Helper()
	const queryCount, energyRounding = 8, 1e-9
	naive := must[*hopfield.Network](t)(hopfield.NewNaive(set, o))
	fast := must[*hopfield.Network](t)(hopfield.NewBitpacked(set, o))
	queries, _, err := fixtures.Queries(set, channel, queryCount, 1)
	if err != nil {
		t.Fatal(err)
	}
	sameState := cmp.Comparer(slices.Equal[hopfield.State])
	sameWord := cmp.Comparer(slices.Equal[impls.Word])
	for _, query := range queries {
		want, wantOutcome, _ := naive.Trace(query)
		got, outcome, _ := fast.Trace(query)
		diff := cmp.Diff(want, got, sameState, sameWord, cmpopts.EquateApprox(energyRounding, energyRounding))
		if diff != "" || outcome != wantOutcome || len(got) == 0 {
			t.Fatalf("%+v, query %v: got %v, want %v\n%s", o, query, outcome, wantOutcome, diff)
		}
	}
}

// Far from every pattern, and on images, many fields are too close to 0 for weights of 16 bits.
func TestRoundedWeightsGiveTheSameSteps(t *testing.T) {
	for _, set := range []*impls.Set{uniform(t, 200, 60), fixtures.Glyphs()} {
		for _, rule := range []hopfield.Rule{hopfield.Storkey, hopfield.Projection} {
			for _, flipped := range []int{5, set.Shape().Length * 2 / 5} {
				wantSameSteps(t, set, hopfield.Options{Rule: rule, Async: flipped == 5}, fixtures.Channel{Erased: 10, Flipped: flipped})
			}
		}
	}
}

// Where the closest patterns tie, a sign comes from patterns that are far away, or from none.
func TestExponentialTiesGiveTheSameSteps(t *testing.T) {
	for _, count := range []int{1, 2, 20} {
		words := impls.NewWords(2*count, 150)
		halves := uniform(t, 75, 3*count)
		for i, word := range words {
			copy(word, halves.Word(i/2))
			copy(word[75:], halves.Word(count+i))
		}
		set := must[*impls.Set](t)(impls.NewSet(impls.Shape{Alphabet: 2, Length: 150}, words, nil))
		for _, async := range []bool{false, true} {
			o := hopfield.Options{Rule: hopfield.Dense, Degree: hopfield.Exponential, Async: async}
			wantSameSteps(t, set, o, fixtures.MustParseChannel("mask:50%"))
			wantSameSteps(t, set, o, fixtures.Channel{Flipped: 70})
		}
	}
	wantSameSteps(t, fixtures.Digits(), hopfield.Options{Rule: hopfield.Dense, Degree: hopfield.Exponential}, fixtures.Channel{Erased: 40})
}
