package props

import (
	"context"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/props/theory"
)

// This file has the laws on Definition 2's success, over all erasure patterns.

// sumRounding is the error allowed in a sum of a few hundred weights.
const sumRounding = 1e-12

// erasures yields word under each pattern of r erasures, in a buffer that it reuses.
func erasures(word impls.Word, r int) iter.Seq[impls.Word] {
	return func(yield func(impls.Word) bool) {
		query := make(impls.Word, len(word))
		for pattern := range uint(1) << len(word) {
			if bits.OnesCount(pattern) != r {
				continue
			}
			for i, symbol := range word {
				if query[i] = symbol; pattern>>i&1 == 1 {
					query[i] = impls.Erased
				}
			}
			if !yield(query) {
				return
			}
		}
	}
}

// success returns the chance that a word, sent by weight with r erasures, comes
// back. If oncePerForm, a query that several words share is put only once, which
// makes the figure exact for a memory that breaks ties at random.
func (t *trial) success(memory impls.Memory, set *impls.Set, r int, oncePerForm bool) float64 {
	var recovered, sent float64
	for rank := range set.Len() {
		for query := range erasures(set.Word(rank), r) {
			sent += set.Weight(rank)
			if oncePerForm && fitsBefore(set, rank, query) {
				continue
			}
			answer, last := t.askOf(memory, query).word, rank
			if oncePerForm {
				last = set.Len() - 1
			}
			for other := rank; other <= last; other++ {
				if slices.Equal(answer, set.Word(other)) && answer.Fits(query) {
					recovered += set.Weight(other)
				}
			}
		}
	}
	t.asked.Store(nil)
	return recovered / sent
}

func fitsBefore(set *impls.Set, rank int, query impls.Word) bool {
	for earlier := range rank {
		if set.Word(earlier).Fits(query) {
			return true
		}
	}
	return false
}

func exactSuccess(t *trial) {
	for r := range t.shape.Length + 1 {
		got, want := t.success(t.memory, t.set, r, true), 1-must(theory.SetError(context.Background(), t.set, r))
		if math.Abs(got-want) > sumRounding {
			t.failf("success with %d erasures is %v, want %v", r, got, want)
		}
	}
}

func successNeverRises(t *trial) {
	before := 1.0
	for r := range t.shape.Length + 1 {
		after := t.success(t.memory, t.set, r, true)
		if after > before+sumRounding {
			t.failf("success rises from %v to %v at %d erasures", before, after, r)
		}
		before = after
	}
}

// neverBeatsML can be broken only by a memory that learns the word some other
// way, as from the queries before. Luck with ties does not last a hundred rounds.
func neverBeatsML(t *trial) {
	const rounds = 100
	r := 1 + t.rng.IntN(t.shape.Length)
	best := t.success(t.naive(catalog.Model{Name: "ml"}), t.set, r, true)
	var got float64
	for range rounds {
		if got = t.success(t.memory, t.set, r, false); got <= best+sumRounding {
			return
		}
	}
	t.failf("success with %d erasures is %v, but maximum likelihood allows only %v", r, got, best)
}

// smallSpaces are the shapes and sizes for which every set can be tried.
var smallSpaces = family{fixed: func(model) (recipes []recipe) {
	for _, shape := range []impls.Shape{{Alphabet: 4, Length: 1}, {Alphabet: 2, Length: 2}, {Alphabet: 2, Length: 3}, {Alphabet: 3, Length: 2}} {
		for count := range spaceSize(shape) {
			recipes = append(recipes, recipe{shape: shape, count: count + 1})
		}
	}
	return append(recipes, recipe{shape: impls.Shape{Alphabet: 2, Length: 4}, count: 2}, recipe{shape: impls.Shape{Alphabet: 4, Length: 2}, count: 2})
}}

func theorem4(t *trial) {
	space := wordsOf(recipe{shape: t.shape, count: spaceSize(t.shape)}.set(t.rng))
	sums, sets := make([]float64, t.shape.Length+1), 0.0
	for chosen := range uint(1) << len(space) {
		if bits.OnesCount(chosen) != len(t.words) {
			continue
		}
		var words []impls.Word
		for i, word := range space {
			if chosen>>i&1 == 1 {
				words = append(words, word)
			}
		}
		set := must(impls.NewSet(t.shape, words, nil))
		memory := t.storeAnother(set)
		for r := range sums {
			sums[r] += t.success(memory, set, r, true)
		}
		sets++
	}
	for r, sum := range sums {
		want := 1 - must(theory.New(t.shape, int64(len(t.words)), r)).MLError().Float64()
		if math.Abs(sum/sets-want) > sumRounding {
			t.failf("over all %v sets of this size, success with %d erasures is %v, want %v", sets, r, sum/sets, want)
		}
	}
}
