package props

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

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

func TestSmallCases(t *testing.T) {
	const correlated = "1111110 1111101 1111011"
	redBigOrLarge := "rb" + strings.Repeat(" rl", 900)
	for _, c := range []struct {
		model, stored string
		weights       []float64
		query, answer string
		outcome       impls.Outcome
	}{
		{"hopfield", "10", nil, "11", "11", impls.Cycle},
		{"hopfield:self=true", "10", nil, "11", "11", impls.Found},
		{"hopfield", "111", nil, "110", "111", impls.Found},
		{"hopfield", correlated, nil, "1111110", "1111111", impls.Found},
		{"hopfield:rule=projection", correlated, nil, "1111110", "1111110", impls.Found},
		{"hopfield:rule=storkey", "111", nil, "110", "111", impls.Found},
		{"hopfield:rule=storkey", "10", nil, "11", "11", impls.Cycle},
		{"ml", "head heap heat", nil, "hea?", "head", impls.Found},
		{"ml", "head heap heat", []float64{1, 1, 5}, "hea?", "heat", impls.Found},
		{"ml", "head heap heat", nil, "xea?", "xea?", impls.NoMatch},
		{"ml", redBigOrLarge, nil, "r?", "rl", impls.Found},
	} {
		onEach(t, c.model, spellSet(c.stored, c.weights), func(t *testing.T, memory impls.Memory) {
			if got, want := retrieve(t, memory, spell(c.query)), (reply{spell(c.answer), c.outcome}); !got.equal(want) {
				t.Errorf("%s gives %v, want %v", c.query, got, want)
			}
		})
	}
}

func TestAllMatchesOfHea(t *testing.T) {
	onEach(t, "ml", spellSet("heat help heap head", nil), func(t *testing.T, memory impls.Memory) {
		got := must(memory.(impls.Lister).Matches(spell("hea?")))
		if diff := cmp.Diff([]impls.Word{spell("head"), spell("heap"), spell("heat")}, got); diff != "" {
			t.Errorf("matches (-want +got):\n%s", diff)
		}
	})
}

func wantSameAsNaive(t *testing.T, model string, set *impls.Set) {
	t.Helper()
	queries := drawQueries(fixtures.NewRand(1), set.Shape(), wordsOf(set))
	var want []reply
	onEach(t, model, set, func(t *testing.T, memory impls.Memory) { // the reference comes first
		for i, query := range queries {
			got := retrieve(t, memory, query)
			if i == len(want) {
				want = append(want, got)
			}
			if !got.equal(want[i]) {
				t.Fatalf("%v gives %v, but %v from naive", query, got, want[i])
			}
		}
	})
}

func TestHebbSumsPass8And16Bits(t *testing.T) {
	t.Parallel()
	shape := impls.Shape{Alphabet: 2, Length: 26}
	for _, count := range []int{130, 33_000, 70_000} {
		words := wordsOf(must(fixtures.Uniform(impls.Shape{Alphabet: 2, Length: shape.Length - 8}, count, 1)))
		for i, tail := range words {
			words[i] = slices.Concat(spell("10110010"), tail)
		}
		wantSameAsNaive(t, "hopfield", must(impls.NewSet(shape, words, nil)))
	}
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
			if shape.Alphabet < impls.MaxAlphabet || !strings.HasPrefix(model, "gbnn") {
				wantSameAsNaive(t, model, recipe{shape: shape, count: 9, content: extreme}.set(fixtures.NewRand(1)))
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
		{"hopfeld", "naive", catalog.Models()},
		{"ml", "fast", catalog.Names("ml")},
		{"gbnn", "trie", catalog.Names("gbnn")},
		{"hopfield:rules=hebb", "naive", []string{"rule", "self", "update", "clamp", "steps", "seed", "degree", "temperature"}},
		{"gbnn:rule=max", "naive", []string{"sum-of-max", "sum-of-sum", "clique"}},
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

func TestImageOf65536Pixels(t *testing.T) {
	t.Parallel()
	set := must(fixtures.Uniform(impls.Shape{Alphabet: 2, Length: 256 * 256}, 2, 1))
	query := damage(fixtures.NewRand(1), set.Shape(), set.Word(1), 10_000, 10_000)
	ran := 0
	for _, impl := range catalog.Names("hopfield") {
		memory, err := must(catalog.Builder("hopfield", impl))(set)
		if errors.Is(err, impls.ErrTooLarge) && strings.Contains(err.Error(), "needs 17179869184 bytes") {
			continue
		}
		if err != nil {
			t.Fatalf("%s: %v", impl, err)
		}
		if ran++; memory.Bytes() > 4<<20 || !retrieve(t, memory, query).equal(reply{set.Word(1), impls.Found}) {
			t.Errorf("%s holds %d bytes, or loses the image", impl, memory.Bytes())
		}
	}
	if ran == 0 {
		t.Error("every implementation refuses the image")
	}
}

// TestExercise1Tally: without self-coupling, 4 wrong neurons of 9 leave a tie.
func TestExercise1Tally(t *testing.T) {
	shape := impls.Shape{Alphabet: 2, Length: 9}
	for _, impl := range catalog.Names("hopfield") {
		tally := map[string]int{}
		for _, pattern := range wordsOf(must(fixtures.Uniform(shape, 512, 1))) {
			query := slices.Clone(pattern)
			for i := range 4 {
				query[i] ^= 1
			}
			got := retrieve(t, stored(t, "hopfield", impl, must(impls.NewSet(shape, []impls.Word{pattern}, nil))), query)
			switch wrong := got.word.Mismatches(pattern); {
			case got.outcome == impls.Cycle:
				tally["cycle"]++
			case wrong == 0:
				tally["recover"]++
			case wrong == 9:
				tally["invert"]++
			}
		}
		if diff := cmp.Diff(map[string]int{"recover": 491, "invert": 16, "cycle": 5}, tally); diff != "" {
			t.Errorf("%s (-want +got):\n%s", impl, diff)
		}
	}
}
