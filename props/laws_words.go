package props

import (
	"math/rand/v2"
	"slices"

	"github.com/google/go-cmp/cmp"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

// This file has the laws of the models that keep their words: ml and nearest.

func noErasureNoError(t *trial) {
	for _, word := range t.someWords() {
		t.wantReply(word, reply{word, impls.Found})
	}
}

func answerFits(t *trial) {
	for _, query := range t.queries {
		switch got := t.ask(query); {
		case got.outcome == impls.NoMatch:
		case got.outcome != impls.Found:
			t.failf("got %v, want the outcome found or no match", got)
		case t.rankOf(got.word) < 0:
			t.failf("got %v, which is not stored", got)
		case !got.word.Fits(query):
			t.failf("got %v, which does not fit the query", got)
		}
	}
}

func noMatchIffEmpty(t *trial) {
	for _, query := range t.queries {
		got, first := t.ask(query), t.firstFit(query)
		if first >= 0 && got.outcome == impls.NoMatch {
			t.failf("got no match, but %v fits", t.words[first])
		}
		if first < 0 && got.outcome != impls.NoMatch {
			t.failf("got %v, but no stored word fits", got)
		}
	}
}

// heaviestWins is also nearest's law that it equals ml on erasures.
func heaviestWins(t *trial) {
	for _, query := range t.queries {
		first := t.firstFit(query)
		if first < 0 {
			continue
		}
		got := t.ask(query)
		rank := t.rankOf(got.word)
		if rank < 0 || !got.word.Fits(query) {
			t.failf("got %v, but %v is stored and fits", got, t.words[first])
		}
		if t.set.Weight(rank) < t.set.Weight(first) {
			t.failf("got %v of weight %v, but %v fits and weighs %v", got, t.set.Weight(rank), t.words[first], t.set.Weight(first))
		}
	}
}

func listsMatches(t *trial) {
	lister, ok := t.memory.(impls.Lister)
	if !ok {
		t.abstain()
	}
	for _, query := range t.queries {
		t.about(query)
		got, err := lister.Matches(slices.Clone(query))
		t.accepted(err)
		if want := t.fits(query); !slices.EqualFunc(got, want, slices.Equal) {
			const shown = 20
			t.failf("Matches gave %d words (+), want %d (-):\n%s", len(got), len(want),
				cmp.Diff(want[:min(shown, len(want))], got[:min(shown, len(got))]))
		}
		if len(got) > 0 {
			erase(got[0])
			if again, _ := lister.Matches(query); len(again) == 0 || slices.Contains(again[0], impls.Erased) {
				t.failf("changing a word that Matches returned changed the memory")
			}
		}
	}
	t.about(impls.Word{})
	if _, err := lister.Matches(impls.Word{}); err == nil {
		t.failf("Matches accepted an empty query")
	}
}

func minimalDistance(t *trial) {
	for _, query := range t.queries {
		got, best := t.ask(query), t.words[t.firstNearest(query)]
		if got.outcome != impls.Found || t.rankOf(got.word) < 0 {
			t.failf("got %v, want a stored word, found", got)
		}
		if distance, least := got.word.Mismatches(query), best.Mismatches(query); distance > least {
			t.failf("got %v at distance %d, but %v is at %d", got, distance, best, least)
		}
	}
}

// correctsBelowHalf uses the distance from the sent word to its own nearest
// neighbour, which is at least the minimum distance of the set.
func correctsBelowHalf(t *trial) {
	for _, sent := range t.someWords() {
		distance := t.shape.Length
		for _, other := range t.words {
			if d := other.Mismatches(sent); d > 0 {
				distance = min(distance, d)
			}
		}
		for _, erased := range []int{0, t.rng.IntN(distance)} {
			t.wantWord(damage(t.rng, t.shape, sent, erased, (distance-erased-1)/2), sent)
		}
	}
}

func tiesByRank(t *trial) {
	first := t.firstFit
	if t.model.Name == "nearest" {
		first = t.firstNearest
	}
	for _, query := range t.queries {
		if rank := first(query); rank >= 0 {
			t.wantWord(query, t.words[rank])
		}
	}
}

// relabelling permutes the positions, and rotates the alphabet at each by its own amount.
func relabelling(t *trial) {
	n, alphabet := t.shape.Length, t.shape.Alphabet
	positions, shifts := t.rng.Perm(n), make([]int, n)
	for i := range shifts {
		shifts[i] = t.rng.IntN(alphabet)
	}
	relabel := func(word impls.Word) impls.Word {
		other := make(impls.Word, n)
		for i, symbol := range word {
			if symbol != impls.Erased {
				symbol = impls.Symbol((int(symbol) + shifts[i]) % alphabet)
			}
			other[positions[i]] = symbol
		}
		return other
	}
	words, weights := make([]impls.Word, len(t.words)), make([]float64, len(t.words))
	for rank, word := range t.words {
		words[rank], weights[rank] = relabel(word), t.set.Weight(rank)
	}
	twin := t.storeAnother(must(impls.NewSet(t.shape, words, weights)))
	t.stored.Store(t.set)

	for _, query := range t.queries {
		there, here := t.askOf(twin, relabel(query)), t.ask(query)
		if there.outcome == impls.NoMatch && here.outcome == impls.NoMatch {
			continue
		}
		rank, ours := slices.IndexFunc(words, func(w impls.Word) bool { return slices.Equal(w, there.word) }), t.rankOf(here.word)
		if rank < 0 || ours < 0 || there.outcome != here.outcome {
			t.failf("got %v, but %v once relabelled", here, there)
		}
		distance := here.word.Mismatches(query)
		if t.words[rank].Mismatches(query) != distance || distance == 0 && weights[rank] != weights[ours] {
			t.failf("got %v, but once relabelled the image of %v, which is not its equal", here, t.words[rank])
		}
	}
}

// firstNearest returns the first rank with the fewest mismatches.
func (t *trial) firstNearest(query impls.Word) (best int) {
	least := len(query) + 1
	for rank, word := range t.words {
		if distance := word.Mismatches(query); distance < least {
			best, least = rank, distance
		}
	}
	return best
}

// theorem6Sets are the words aᵏ b aⁿ⁻ᵏ⁻¹, with count-1 others where there is room.
var theorem6Sets = family{
	work: usualWork, stride: 5,
	narrow: func(r recipe) recipe {
		r.shape.Length = 1 + (r.shape.Length-1)%65
		return r
	},
	make: func(r recipe, _ *rand.Rand) *impls.Set {
		n := r.shape.Length
		room := spaceSize(r.shape) - 1 - n*(r.shape.Alphabet-2)
		return must(fixtures.Theorem6Superset(r.shape, min(n+r.count-1, room), r.seed))
	},
	fixed: func(model) (recipes []recipe) {
		for _, length := range lengths[:slices.Index(lengths, 257)+1] {
			recipes = append(recipes, recipe{shape: impls.Shape{Alphabet: 2, Length: length}, count: 1})
		}
		return recipes
	},
}

func theorem6(t *trial) {
	n := t.shape.Length
	for k := range n {
		word := make(impls.Word, n)
		word[k] = 1
		erasures := []int{k}
		if len(t.words) == n {
			erasures = append(erasures, t.rng.IntN(n))
		}
		for _, at := range erasures {
			query := slices.Clone(word)
			query[at] = impls.Erased
			t.wantReply(query, reply{word, impls.Found})
		}
	}
}
