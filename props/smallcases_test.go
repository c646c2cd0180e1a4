package props

import (
	"strings"
	"testing"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

// These are inputs on which other associative memories have gone wrong. Two more
// kinds are laws: OnePatternIsHebb and Relabelling.

// spell turns digits or letters into a word, and ? into an erasure.
func spell(text string) (word impls.Word) {
	for _, c := range text {
		switch {
		case c == '?':
			word = append(word, impls.Erased)
		case c >= 'a':
			word = append(word, impls.Symbol(c-'a'))
		default:
			word = append(word, impls.Symbol(c-'0'))
		}
	}
	return word
}

func spellSet(text string, weights []float64) *impls.Set {
	var words []impls.Word
	for field := range strings.FieldsSeq(text) {
		words = append(words, spell(field))
	}
	shape := impls.Shape{Alphabet: 2, Length: len(words[0])}
	if text[0] >= 'a' {
		shape.Alphabet = 26
	}
	return must(impls.NewSet(shape, words, weights))
}

type smallCase struct {
	model, stored string
	weights       []float64
	query, answer string
	outcome       impls.Outcome
}

func wantSmallCases(t *testing.T, cases []smallCase) {
	for _, c := range cases {
		onEach(t, c.model, spellSet(c.stored, c.weights), func(t *testing.T, memory impls.Memory) {
			if got, want := retrieve(t, memory, spell(c.query)), (Reply{Word: spell(c.answer), Outcome: c.outcome}); !got.Equal(want) {
				t.Errorf("%s gives %v, want %v", c.query, got, want)
			}
		})
	}
}

func wantSameAsNaive(t *testing.T, model string, set *impls.Set) {
	t.Helper()
	queries := drawQueries(fixtures.NewRand(1), set.Shape(), wordsOf(set))
	var want []Reply
	onEach(t, model, set, func(t *testing.T, memory impls.Memory) { // the reference comes first
		for i, query := range queries {
			got := retrieve(t, memory, query)
			if i == len(want) {
				want = append(want, got)
			}
			if !got.Equal(want[i]) {
				t.Fatalf("%v gives %v, but %v from naive", query, got, want[i])
			}
		}
	})
}

func TestAwkwardShapes(t *testing.T) {
	t.Parallel()
	var shapes []impls.Shape
	for _, bits := range []int{1, 63, 64, 65, 255, 256, 257} {
		shapes = append(shapes, impls.Shape{Alphabet: 2, Length: bits})
	}
	for _, alphabet := range []int{2, 3, 255, 256, 257, impls.MaxAlphabet} {
		shapes = append(shapes, impls.Shape{Alphabet: alphabet, Length: 3})
	}
	for _, model := range catalog.Variants() {
		for _, shape := range shapes {
			set := Spec{Shape: shape, Count: 9, content: extreme}.set(fixtures.NewRand(1))
			if _, err := smallBudget(t, model, catalog.Reference)(set); !impls.IsRefusal(err) {
				wantSameAsNaive(t, model, set)
			}
		}
	}
}

func TestNoiseFlipsExactly(t *testing.T) {
	set := must(fixtures.Uniform(impls.Shape{Alphabet: 2, Length: 100}, 1, 1))
	for _, flips := range []int{20, 0} {
		queries, _, err := fixtures.Queries(set, fixtures.Channel{Flipped: flips}, 200, 1)
		if err != nil || len(queries) != 200 {
			t.Fatal(len(queries), err)
		}
		for _, query := range queries {
			if got := set.Word(0).Mismatches(query); got != flips {
				t.Fatalf("%d bits were flipped, want %d", got, flips)
			}
		}
	}
}

func TestUnknownNamesListTheValidOnes(t *testing.T) {
	for _, c := range []struct {
		model, impl string
		valid       []string
	}{
		{model: "hopfeld", impl: "naive", valid: catalog.Models()},
		{model: "ml", impl: "fast", valid: catalog.Names("ml")},
		{model: "gbnn", impl: "trie", valid: catalog.Names("gbnn")},
		{model: "hopfield:rules=hebb", impl: "naive", valid: []string{"rule", "self", "update", "clamp", "steps", "seed", "degree"}},
		{model: "gbnn:rule=max", impl: "naive", valid: []string{"sum-of-max", "sum-of-sum", "clique"}},
	} {
		build, err := catalog.Builder(c.model, c.impl)
		if build != nil || err == nil {
			t.Fatalf("%s as %s was accepted", c.model, c.impl)
		}
		for _, name := range c.valid {
			if !strings.Contains(err.Error(), name) {
				t.Errorf("%q does not offer %s", err, name)
			}
		}
	}
}
