package hopfield_test

import (
	"math"
	"slices"
	"testing"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/hopfield"
)

// lossByFirstBit returns the shares of the words that start with 0 and with 1 that are no fixed points, at N = 100 and m = 50.
func lossByFirstBit(t *testing.T, o hopfield.Options) (zero, one float64) {
	const sets = 100
	var lost, stored [2]float64
	answer := make(impls.Word, 100)
	for seed := range uint64(sets) {
		set := must[*impls.Set](t)(fixtures.Uniform(impls.Shape{Alphabet: 2, Length: 100}, 50, seed))
		network := must[*hopfield.Network](t)(hopfield.NewBitpacked(set, o))
		for rank := range set.Len() {
			word := set.Word(rank)
			must[impls.Outcome](t)(network.Retrieve(answer, word))
			stored[word[0]]++
			if !slices.Equal(answer, word) {
				lost[word[0]]++
			}
		}
	}
	t.Logf("%+v loses %.3f and %.3f", o, lost[0]/stored[0], lost[1]/stored[1])
	return lost[0] / stored[0], lost[1] / stored[1]
}

func TestStorkeyLosesWordsWhateverTheirFirstBit(t *testing.T) {
	const tolerance = 0.055 // four standard deviations of the gap between two shares of 2,500 words
	for seed := range uint64(3) {
		zero, one := lossByFirstBit(t, hopfield.Options{Rule: hopfield.Storkey, Seed: seed})
		if math.Abs(zero-one) > tolerance {
			t.Errorf("seed %d loses %.3f of the words that start with 0 and %.3f of the others", seed, zero, one)
		}
	}
}

func TestRankOrderLosesTheFirstWords(t *testing.T) {
	zero, one := lossByFirstBit(t, hopfield.Options{Rule: hopfield.Storkey, RankOrder: true})
	if zero < 2*one {
		t.Errorf("it loses %.3f of the words that start with 0 and %.3f of the others, want over twice as many", zero, one)
	}
}

func TestEveryRankTakesEveryPlaceEquallyOften(t *testing.T) {
	const words, sets, mean = 5, 5000, 1000
	var counts [words][words]float64
	for seed := range uint64(sets) {
		set := must[*impls.Set](t)(fixtures.Uniform(impls.Shape{Alphabet: 2, Length: 8}, words, seed))
		for place, rank := range hopfield.LearningOrder(set, hopfield.Options{}) {
			counts[rank][place]++
		}
	}
	for rank, places := range counts {
		if max(slices.Max(places[:])-mean, mean-slices.Min(places[:])) > 5*math.Sqrt(mean) {
			t.Errorf("rank %d took the places %v times, want about %d each", rank, places, mean)
		}
	}
}

// If the pinned order changes, so do published figures and users' saved results.
func TestLearningOrderDependsOnSeedAndWordsAlone(t *testing.T) {
	words := []impls.Word{{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}}
	learned := func(seed uint64, weights []float64) (symbols impls.Word) {
		set := must[*impls.Set](t)(impls.NewSet(impls.Shape{Alphabet: 8, Length: 1}, words, weights))
		for _, rank := range hopfield.LearningOrder(set, hopfield.Options{Seed: seed}) {
			symbols = append(symbols, set.Word(rank)...)
		}
		return symbols
	}
	pinned := impls.Word{3, 1, 2, 0, 7, 6, 5, 4}
	for _, weights := range [][]float64{nil, {1, 2, 3, 4, 5, 6, 7, 8}} {
		if got := learned(0, weights); !slices.Equal(got, pinned) {
			t.Errorf("weights %v: got %v, want %v", weights, got, pinned)
		}
	}
	if slices.Equal(learned(1, nil), pinned) {
		t.Error("seeds 0 and 1 give the same order")
	}
}
