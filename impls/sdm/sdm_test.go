package sdm_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/sdm"
)

func Example() {
	set, _ := fixtures.Uniform(impls.Shape{Alphabet: 256, Length: 16}, 10, 1)
	memory, _ := sdm.NewBitpacked(set, sdm.Options{})
	word := slices.Clone(set.Word(0))
	word[3] = impls.Erased
	outcome, _ := memory.Retrieve(word, word)
	fmt.Println(slices.Equal(word, set.Word(0)), outcome)
	// Output: true found
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestErrorsOfAnIndependentImplementation(t *testing.T) {
	const sets, deviations = 20, 4
	lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile("testdata/errors.tsv")))), "\n")
	for _, line := range lines[2:] {
		var options string
		var shape impls.Shape
		var count, flips int
		var want, standardError float64
		must(fmt.Sscanf(line, "sdm:%s uniform %d %d %d flip:%d %g %g",
			&options, &shape.Alphabet, &shape.Length, &count, &flips, &want, &standardError))
		wrong := 0
		for seed := range uint64(sets) {
			set, rng := must(fixtures.Uniform(shape, count, seed)), fixtures.NewRand(seed)
			memory := must(sdm.NewBitpacked(set, must(sdm.Model.Parse(fmt.Sprint(options, ",seed=", seed)))))
			for rank := range count {
				word := slices.Clone(set.Word(rank))
				for _, position := range rng.Perm(shape.Length)[:flips] {
					word[position] ^= 1
				}
				must(memory.Retrieve(word, word))
				if !slices.Equal(word, set.Word(rank)) {
					wrong++
				}
			}
		}
		trials := float64(sets * count)
		got := float64(wrong) / trials
		if math.Abs(got-want) > deviations*math.Hypot(standardError, math.Sqrt(want*(1-want)/trials)) {
			t.Errorf("%s: the error is %.3f", line, got)
		}
	}
}

func TestBothKindsOfCountersTakeTheStepsOfTheDefinition(t *testing.T) {
	for _, c := range []struct {
		shape   impls.Shape
		count   int
		options sdm.Options
	}{
		{shape: impls.Shape{Alphabet: 2, Length: 130}, count: 20, options: sdm.Options{Locations: 300}},
		{shape: impls.Shape{Alphabet: 26, Length: 13}, count: 9, options: sdm.Options{Locations: 1000, Seed: 7}},
		{shape: impls.Shape{Alphabet: impls.MaxAlphabet, Length: 5}, count: 3, options: sdm.Options{Locations: 17}},
		{shape: impls.Shape{Alphabet: 5, Length: 22}, count: 1 << 15, options: sdm.Options{Locations: 20, Radius: 33}},
	} {
		set := must(fixtures.Uniform(c.shape, c.count, 1))
		naive, fast := must(sdm.NewNaive(set, c.options)), must(sdm.NewBitpacked(set, c.options))
		for erased := range min(c.count, c.shape.Length) {
			query := slices.Concat(slices.Repeat(impls.Word{impls.Erased}, erased), set.Word(erased)[erased:])
			same := func(a, b impls.Step) bool {
				return a.Energy == b.Energy && a.Overlap(set.Word(0)) == b.Overlap(set.Word(0)) && slices.EqualFunc(a.Active, b.Active, slices.Equal)
			}
			if !slices.EqualFunc(must(fast.Steps(t.Context(), query)), must(naive.Steps(t.Context(), query)), same) {
				t.Errorf("%+v, query %v: the steps differ", c, query)
			}
		}
	}
}

// Every word starts with 1 and reaches the one location, whose first counter is then 2¹⁵.
func TestACounterCanPass16Bits(t *testing.T) {
	words := impls.NewWords(1<<15, 2)
	for i, word := range words {
		word[0], word[1] = 1, impls.Symbol(i)
	}
	set := must(impls.NewSet(impls.Shape{Alphabet: 1 << 15, Length: 2}, words, nil))
	for _, impl := range sdm.Model.Impls {
		word := impls.Word{0, 0}
		must(must(impl.Build(set, sdm.Options{Locations: 1, Radius: math.MaxInt})).Retrieve(word, word))
		if word[0] != 1 {
			t.Errorf("%s: got %v", impl.Name, word)
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	set := must(impls.NewSet(impls.Shape{Alphabet: 2, Length: 1}, []impls.Word{{0}}, nil))
	for _, impl := range sdm.Model.Impls {
		for _, o := range []sdm.Options{{Locations: -1}, {Locations: sdm.MaxLocations + 1}, {Radius: -1}, {Steps: -1}} {
			if _, err := impl.Build(set, o); err == nil || impls.IsRefusal(err) {
				t.Errorf("%s, %+v: got %v", impl.Name, o, err)
			}
		}
		if _, err := impl.Build(set, sdm.Options{Locations: sdm.MaxLocations}); !errors.Is(err, impls.ErrTooLarge) {
			t.Errorf("%s, with the most locations: got %v", impl.Name, err)
		}
	}
}
