package impls_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/ml"
)

var pairs = impls.Shape{Alphabet: 3, Length: 2}

func TestSetRanksByWeightThenWord(t *testing.T) {
	set, err := impls.NewSet(pairs, []impls.Word{{2, 0}, {1, 1}, {0, 2}, {1, 1}, {0, 1}}, []float64{1, 2, 1, 0.5, 0})
	if err != nil {
		t.Fatal(err)
	}
	var words []impls.Word
	var weights []float64
	for rank := range set.Len() {
		words, weights = append(words, set.Word(rank)), append(weights, set.Weight(rank))
	}
	if diff := cmp.Diff([]impls.Word{{1, 1}, {0, 2}, {2, 0}, {0, 1}}, words) + cmp.Diff([]float64{2.5, 1, 1, 0}, weights); diff != "" {
		t.Error(diff)
	}
}

func TestSetAddsWeightsSmallestFirst(t *testing.T) {
	const big = 1 << 53 // adding 1 to it is lost
	for _, weights := range [][]float64{{big, 1, 1}, {1, big, 1}, {1, 1, big}} {
		set, err := impls.NewSet(pairs, []impls.Word{{0, 0}, {0, 0}, {0, 0}}, weights)
		if err != nil || set.Weight(0) != big+2 {
			t.Errorf("weights %v: got %v, %v", weights, set, err)
		}
	}
}

func TestSetOrdersLongWordsByTheirEnds(t *testing.T) {
	words := impls.NewWords(3, 200)
	words[0][199], words[1][150] = 1, 1
	set, err := impls.NewSet(impls.Shape{Alphabet: 2, Length: 200}, words, nil)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]impls.Word{words[2], words[0], words[1]}, []impls.Word{set.Word(0), set.Word(1), set.Word(2)}); diff != "" {
		t.Error(diff)
	}
}

func TestBadSetsAreRefusedWithTheCause(t *testing.T) {
	one := []impls.Word{{0, 1}}
	for want, c := range map[string]struct {
		shape   impls.Shape
		words   []impls.Word
		weights []float64
	}{
		"alphabet size 1 ":       {impls.Shape{Alphabet: 1, Length: 2}, one, nil},
		"alphabet size 65536":    {impls.Shape{Alphabet: 65536, Length: 2}, one, nil},
		"word length 0":          {impls.Shape{Alphabet: 2}, one, nil},
		"word length 1048577":    {impls.Shape{Alphabet: 2, Length: 1<<20 + 1}, one, nil},
		"not 0":                  {pairs, nil, nil},
		"word 1 has 1 symbols":   {pairs, []impls.Word{{0, 1}, {0}}, nil},
		"symbol 3 at position 1": {pairs, []impls.Word{{0, 3}}, nil},
		"erased at position 0":   {pairs, []impls.Word{{impls.Erased, 0}}, nil},
		"2 weights for 1 words":  {pairs, one, []float64{1, 1}},
		"weight -1":              {pairs, one, []float64{-1}},
		"weight NaN":             {pairs, one, []float64{math.NaN()}},
		"weight +Inf":            {pairs, one, []float64{math.Inf(1)}},
		"all weights are zero":   {pairs, one, []float64{0}},
		"infinity":               {pairs, []impls.Word{{0, 1}, {1, 1}}, []float64{math.MaxFloat64, math.MaxFloat64}},
	} {
		if _, err := impls.NewSet(c.shape, c.words, c.weights); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestRetrieveAllReportsWhatStoppedIt(t *testing.T) {
	set, _ := impls.NewSet(pairs, []impls.Word{{0, 1}}, nil)
	memory, _ := ml.NewNaive(set)
	queries := []impls.Word{{0, 1}, {0, 7}}

	_, err := impls.RetrieveAll(t.Context(), memory, impls.NewWords(2, 2), queries)
	if refused, ok := errors.AsType[*impls.QueryError](err); !ok || refused.Index != 1 {
		t.Errorf("a bad query: got %v", err)
	}
	if _, err := impls.RetrieveAll(t.Context(), memory, impls.NewWords(1, 2), queries); err == nil {
		t.Error("a short dst was accepted")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := impls.RetrieveAll(ctx, memory, impls.NewWords(2, 2), queries); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled context: got %v", err)
	}
}
