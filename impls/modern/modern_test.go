package modern_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/modern"
)

func Example() {
	set, _ := impls.NewSet(impls.Shape{Alphabet: 256, Length: 3}, []impls.Word{{0, 40, 200}, {250, 255, 10}}, nil)
	for _, beta := range []float64{4, 0.01} {
		memory, _ := modern.NewBitpacked(set, modern.Options{Beta: beta})
		word := impls.Word{10, 30, impls.Erased}
		outcome, _ := memory.Retrieve(word, word)
		fmt.Println(word, outcome)
	}
	// Output:
	// [0 40 200] found
	// [125 147 105] found
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parseWords(text string) (words []impls.Word) {
	for spelled := range strings.FieldsSeq(strings.ReplaceAll(text, "?", fmt.Sprint(int(impls.Erased)))) {
		var word impls.Word
		for symbol := range strings.SplitSeq(spelled, ".") {
			word = append(word, impls.Symbol(must(strconv.Atoi(symbol))))
		}
		words = append(words, word)
	}
	return words
}

func TestRunsOfAnIndependentImplementation(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile("testdata/runs.tsv")))), "\n")
	for _, line := range lines[2:] {
		cells := strings.Split(line, "\t")
		o := must(modern.Model.Parse(strings.TrimPrefix(cells[0], "modern:")))
		words, queries, want := parseWords(cells[2]), parseWords(cells[3]), parseWords(cells[4])
		set := must(impls.NewSet(impls.Shape{Alphabet: must(strconv.Atoi(cells[1])), Length: len(words[0])}, words, nil))
		for _, impl := range modern.Model.Impls {
			got := impls.NewWords(len(queries), len(words[0]))
			must(impls.RetrieveAll(t.Context(), must(impl.Build(set, o)), got, queries))
			if !slices.EqualFunc(got, want, slices.Equal) {
				t.Errorf("%s, %s: got %v, want %v", cells[0], impl.Name, got, want)
			}
		}
	}
}

// redrawn returns word with about a share of its symbols drawn again.
func redrawn(rng *rand.Rand, word impls.Word, share float64, draw func() impls.Symbol) impls.Word {
	word = slices.Clone(word)
	for i := range word {
		if rng.Float64() < share {
			word[i] = draw()
		}
	}
	return word
}

// Each word is a changed copy of an earlier one, so that distances are of every size and some lie near each bound.
func TestPruningChangesNoStep(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 0))
		shape := impls.Shape{Alphabet: []int{2, 3, 17, 256, 257, impls.MaxAlphabet}[rng.IntN(6)], Length: 1 + rng.IntN(1<<(2+seed%8))}
		symbol := func() impls.Symbol { return impls.Symbol(rng.IntN(shape.Alphabet)) }
		words := []impls.Word{redrawn(rng, make(impls.Word, shape.Length), 1, symbol)}
		for range rng.IntN(500) {
			words = append(words, redrawn(rng, words[rng.IntN(len(words))], rng.Float64()*rng.Float64(), symbol))
		}
		set := must(impls.NewSet(shape, words, nil))
		o := modern.Options{Similarity: modern.Similarity(rng.IntN(3)), Beta: math.Exp2(8*rng.Float64() - 5), Steps: 6}
		naive, fast := must(modern.NewNaive(set, o)), must(modern.NewBitpacked(set, o))
		for range 3 {
			query := redrawn(rng, words[rng.IntN(len(words))], rng.Float64()*rng.Float64(), symbol)
			query = redrawn(rng, query, float64(rng.IntN(3))/2*rng.Float64(), func() impls.Symbol { return impls.Erased })
			got, want := must(fast.Steps(t.Context(), query)), must(naive.Steps(t.Context(), query))
			if !slices.EqualFunc(got, want, sameStep) {
				t.Fatalf("seed %d, %v, %+v: the steps differ", seed, shape, o)
			}
		}
	}
}

func sameStep(a, b impls.Step) bool {
	return a.Energy == b.Energy && slices.EqualFunc(a.Active, b.Active, slices.Equal)
}

func TestATraceHasTheEnergyAndTheOverlap(t *testing.T) {
	set := must(impls.NewSet(impls.Shape{Alphabet: 3, Length: 2}, []impls.Word{{2, 2}, {0, 1}}, nil))
	for similarity, want := range map[modern.Similarity]float64{
		modern.L2:  -math.Log(1+math.Exp(-4)) / 2,
		modern.L1:  -math.Log(1+math.Exp(-4)) / 2,
		modern.Dot: 0.5 - math.Log(math.Exp(2)+math.Exp(-2))/2,
	} {
		memory := must(modern.NewBitpacked(set, modern.Options{Similarity: similarity, Beta: 2}))
		steps := must(memory.Steps(t.Context(), impls.Word{2, impls.Erased}))
		first, last := steps[0].Overlap(impls.Word{2, 2}), steps[len(steps)-1].Overlap(impls.Word{2, 2})
		if math.Abs(steps[0].Energy-want) > 1e-6 || first != 0.5 || last != 1 {
			t.Errorf("similarity %d: energy %v, want %v; overlaps %v and %v, want 0.5 and 1", similarity, steps[0].Energy, want, first, last)
		}
	}
}

func TestTheLongestWordsDoNotOverflow(t *testing.T) {
	for _, alphabet := range []int{256, impls.MaxAlphabet} {
		black, white := make(impls.Word, impls.MaxLength), slices.Repeat(impls.Word{impls.Symbol(alphabet - 1)}, impls.MaxLength)
		set := must(impls.NewSet(impls.Shape{Alphabet: alphabet, Length: impls.MaxLength}, []impls.Word{black, white}, nil))
		// Every similarity puts black 2n below white, so this β gives it a third of white's weight.
		o, want := modern.Options{Beta: math.Log(3) / (2 * impls.MaxLength), Steps: 1}, math.Round(0.75*float64(alphabet-1))
		for _, o.Similarity = range []modern.Similarity{modern.L2, modern.Dot, modern.L1} {
			for _, impl := range modern.Model.Impls[:2] {
				got := make(impls.Word, impls.MaxLength)
				must(must(impl.Build(set, o)).Retrieve(got, white))
				if slices.Min(got) != slices.Max(got) || math.Abs(float64(got[0])-want) > 1 {
					t.Errorf("A = %d, %+v, %s: symbols from %d to %d, want %v", alphabet, o, impl.Name, slices.Min(got), slices.Max(got), want)
				}
			}
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	set := must(impls.NewSet(impls.Shape{Alphabet: 2, Length: 1}, []impls.Word{{0}}, nil))
	for _, o := range []modern.Options{{Similarity: 3}, {Beta: -1}, {Beta: math.NaN()}, {Beta: math.Inf(1)}, {Steps: -1}} {
		for _, impl := range modern.Model.Impls {
			if _, err := impl.Build(set, o); err == nil {
				t.Errorf("%s takes %+v", impl.Name, o)
			}
		}
	}
}
