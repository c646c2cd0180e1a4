package potts_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/potts"
)

func Example() {
	set, _ := impls.NewSet(impls.Shape{Alphabet: 2, Length: 6}, []impls.Word{{1, 1, 0, 1, 0, 0}, {0, 0, 1, 1, 0, 1}}, nil)
	memory, _ := potts.NewBitpacked(set, potts.Sparse, potts.Options{Rule: potts.BCPNN})

	word := impls.Word{0, 0, 1, 0, 0, 0}
	outcome, _ := memory.Retrieve(word, word)
	fmt.Println(word, outcome)
	// Output: [0 0 1 1 0 1] found
}

func drawn(kind string, alphabet, length, count int) *impls.Set {
	return must(fixtures.MustParseSetKind(kind).Draw(impls.Shape{Alphabet: alphabet, Length: length}, count, 1)).Set
}

// wantNaiveSteps compares every state of some retrievals, one of which starts from a word of ones.
func wantNaiveSteps(t *testing.T, set *impls.Set, layout potts.Layout, o potts.Options) {
	t.Helper()
	naive, fast := must(potts.NewNaive(set, layout, o)), must(potts.NewBitpacked(set, layout, o))
	queries := must(fixtures.SampleOf(set).Send(fixtures.MustParseChannel("flip:1+erase:50%"), 3, 1)).Queries
	for _, query := range append(queries, slices.Repeat(impls.Word{1}, set.Shape().Length)) {
		got, want := must(fast.Steps(context.Background(), query)), must(naive.Steps(context.Background(), query))
		same := slices.EqualFunc(got, want, func(a, b impls.Step) bool {
			return slices.EqualFunc(a.Active, b.Active, slices.Equal) && a.Energy == b.Energy
		})
		if !same {
			t.Errorf("layout %d, %+v, %v, %d words: the steps from %v differ", layout, o, set.Shape(), set.Len(), query)
		}
	}
}

func TestEveryWidthOfCountAndFieldIsExact(t *testing.T) {
	for _, set := range []*impls.Set{
		drawn("sparse:5", 2, 70, 40),            // counts of 8 bits
		drawn("biased:0.7", 2, 20, 3000),        // 16 bits
		drawn("correlated:0.5", 2, 22, 200_000), // 32 bits, and covariance's fields need 64
	} {
		for _, layout := range []potts.Layout{potts.Clustered, potts.Sparse} {
			for rule := potts.Willshaw; rule <= potts.BCPNN; rule++ {
				if set.Len() < 10_000 || rule == potts.Covariance {
					wantNaiveSteps(t, set, layout, potts.Options{Rule: rule, Unclamped: rule%2 == 1, Steps: 5})
				}
			}
		}
	}
}

func TestCountsAreAsNarrowAsIsExact(t *testing.T) {
	const length, pairs = 128, 128 * 128
	for count, width := range map[int]int{255: 1, 256: 2} {
		words := impls.NewWords(count, length)
		for i, word := range words {
			word[0], word[1], word[2+i%16], word[20+i/16] = 1, 1, 1, 1
		}
		set := must(impls.NewSet(impls.Shape{Alphabet: 2, Length: length}, words, nil))
		memory := must(potts.NewBitpacked(set, potts.Sparse, potts.Options{Rule: potts.Amari}))
		if memory.Weight(0, 1) != float64(count) || memory.Bytes()/pairs != width {
			t.Errorf("%d words: the weight is %v, and the memory has %d bytes", count, memory.Weight(0, 1), memory.Bytes())
		}
		_, err := potts.NewBitpacked(set, potts.Sparse, potts.Options{Rule: potts.Amari}, impls.Budget(pairs*3/2))
		if errors.Is(err, impls.ErrTooLarge) != (width == 2) {
			t.Errorf("%d words, with a budget of 1.5 bytes a weight: %v", count, err)
		}
	}
}

func TestTraceGivesEnergiesAndOverlaps(t *testing.T) {
	set := must(impls.NewSet(impls.Shape{Alphabet: 3, Length: 3}, []impls.Word{{0, 1, 2}, {0, 1, 1}, {2, 2, 2}}, nil))
	memory := must(potts.NewParallel(set, potts.Clustered, potts.Options{Rule: potts.Amari}))
	var got []string
	for _, step := range must(memory.(impls.Tracer).Steps(context.Background(), impls.Word{0, impls.Erased, 2})) {
		got = append(got, fmt.Sprintf("%v %v %.2f", step.Active, step.Energy, step.Overlap(impls.Word{0, 1, 2})))
	}
	if want := []string{"[[0] [] [2]] -1 0.67", "[[0] [1] [2]] -4 1.00", "[[0] [1] [2]] -4 1.00"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	small, huge := drawn("uniform", 3, 4, 5), drawn("uniform", impls.MaxAlphabet, impls.MaxLength, 1)
	for _, c := range []struct {
		set     *impls.Set
		layout  potts.Layout
		options potts.Options
		want    string
	}{
		{set: small, layout: potts.Sparse, want: "unsupported: sparse stores binary words, and these have an alphabet of 3"},
		{set: small, layout: 2, want: "unknown layout 2"},
		{set: small, options: potts.Options{Rule: 5}, want: "unknown rule 5"},
		{set: small, options: potts.Options{Steps: -1}, want: "steps is -1, want 1 or more"},
		{set: huge, want: "too large: the weight matrix of 68718428160 neurons needs"},
	} {
		_, naive := potts.NewNaive(c.set, c.layout, c.options)
		_, fast := potts.NewParallel(c.set, c.layout, c.options)
		if !strings.HasPrefix(fmt.Sprint(naive), c.want) || !strings.HasPrefix(fmt.Sprint(fast), c.want) {
			t.Errorf("got %v and %v, want %s", naive, fast, c.want)
		}
	}
}
