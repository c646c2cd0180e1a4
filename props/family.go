package props

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/hopfield"
)

// The sizes that cases are drawn from: the smallest, and those beside the widths
// of a byte, a machine word and a vector. A plain range would rarely hit them.
var (
	alphabets = []int{2, 3, 4, 5, 8, 16, 17, 26, 63, 64, 65, 255, 256, 257, 300, 4097, impls.MaxAlphabet}
	lengths   = []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 512}
	counts    = []int{1, 2, 3, 4, 5, 7, 8, 9, 12, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 512, 513, 1000}
)

// How much work a case may be, in the units of model.work.
const (
	usualWork = 30_000
	largeWork = 3_000_000
	maxWork   = 30 * largeWork // for a memory that takes no cheaper shape
)

// A family is the cases that a law speaks of.
type family struct {
	work   float64                             // the most that a drawn case may be; 0 if none is drawn
	narrow func(recipe) recipe                 // moves any recipe into the family; nil if all are in it
	make   func(recipe, *rand.Rand) *impls.Set // nil for recipe.set
	fixed  func(model) []recipe                // cases tried on every run
	stride int                                 // only every stride-th draw is tried, for costly cases

	someMustBuild bool // declining them all is a failure
	ownSets       bool // the law makes its own sets, so a case is only a seed and cannot shrink
}

var (
	anySets = family{work: usualWork}

	// firstSets have a fixed case, whose seed lets it adopt even a costly shape.
	firstSets = family{work: usualWork, someMustBuild: true, fixed: func(model) []recipe {
		return []recipe{{shape: impls.Shape{Alphabet: 2, Length: 4}, count: 4}}
	}}

	// tinySets are small enough to try every erasure pattern of every word.
	tinySets = family{work: usualWork, stride: 2, narrow: func(r recipe) recipe {
		r.shape.Length, r.count = 1+(r.shape.Length-1)%5, 1+(r.count-1)%9
		return r
	}}

	seedsOnly = family{work: usualWork, stride: 100, ownSets: true}

	oneWordSets = family{work: usualWork, narrow: func(r recipe) recipe {
		r.count = 1
		return r
	}}

	// loadedSets always include some on which a network's first step is not its last.
	loadedSets = family{work: usualWork, fixed: func(m model) (recipes []recipe) {
		for _, count := range []int{4, 6, 30, 45, 60, 90} {
			recipes = append(recipes, recipe{shape: impls.Shape{Alphabet: 16, Length: 8}, count: count})
		}
		return m.affordable(recipes, 10*usualWork)
	}}

	boundarySets = family{work: 10 * usualWork, stride: 10, fixed: boundaryRecipes}

	largeSets = family{work: largeWork, stride: 50, fixed: largeRecipes, narrow: func(r recipe) recipe {
		r.count = 1000 + 31*r.count
		return r
	}}
)

// halved returns the family with half the cases, for a law that asks much of each.
func (f family) halved() family {
	f.stride = 2
	return f
}

func (f family) set(r recipe, rng *rand.Rand) *impls.Set {
	if f.make == nil {
		return r.set(rng)
	}
	return f.make(r, rng)
}

// A focus is what a drawn case is about.
type focus int

const (
	tiny   focus = iota // where ties and empty sets of matches are common
	loaded              // where networks are near capacity, and take several steps
	manyWords
	longWords
	wideAlphabet
)

var focuses = []focus{tiny, tiny, tiny, loaded, loaded, manyWords, longWords, wideAlphabet}

// draw returns a recipe of the family.
func (f family) draw(t *rapid.T, m model) recipe {
	if f.work == 0 {
		r := rapid.SampledFrom(f.fixed(m)).Draw(t, "recipe")
		r.fixed = true
		return r
	}
	if f.ownSets {
		return recipe{seed: rapid.Uint64().Draw(t, "seed")}
	}
	about := rapid.SampledFrom(focuses).Draw(t, "focus")
	// Every focus makes the same draws, so that rapid can shrink one into another.
	pick := func(label string, all, ifTiny, ifLoaded []int) int {
		index := rapid.IntRange(0, len(all)-1).Draw(t, label)
		switch about {
		case tiny:
			return ifTiny[index%len(ifTiny)]
		case loaded:
			return ifLoaded[index%len(ifLoaded)]
		}
		return all[index]
	}
	r := recipe{
		shape: impls.Shape{
			Alphabet: pick("alphabet", alphabets, []int{2, 3, 4, 5}, []int{5, 8, 16}),
			Length:   pick("length", lengths, []int{1, 2, 3, 4, 5, 6}, []int{4, 5, 6}),
		},
		count:     pick("count", counts, []int{1, 2, 3, 4, 5, 7, 8, 9, 12}, []int{7, 12, 17, 33, 65}),
		content:   content(rapid.IntRange(0, int(contents)-1).Draw(t, "content")),
		weighting: weighting(rapid.IntRange(0, int(weightings)-1).Draw(t, "weighting")),
		seed:      uint64(rapid.Uint32().Draw(t, "seed")),
	}
	return f.narrowed(f.trim(r, m, about))
}

// trim steps the sizes of r down in turn until it is affordable. The size in
// focus yields a third as often, and one that costs nothing is left alone.
func (f family) trim(r recipe, m model, about focus) recipe {
	work := func() float64 { return m.work(f.narrowed(r)) }
	sizes, steps := [3]*int{&r.count, &r.shape.Length, &r.shape.Alphabet}, [3][]int{counts, lengths, alphabets}
	for turn := 0; turn < 9*len(lengths) && work() > f.work; turn++ {
		i := turn % 3
		if about == manyWords+focus(i) && turn%9 >= 3 {
			continue
		}
		at, before := slices.Index(steps[i], *sizes[i]), work()
		if *sizes[i] = steps[i][0]; work() < before {
			at--
		}
		*sizes[i] = steps[i][at]
	}
	return r
}

func (f family) narrowed(r recipe) recipe {
	if f.narrow == nil {
		return r
	}
	return f.narrow(r)
}

// adopt returns r, whose shape was replaced, as a recipe of the family, and
// reports whether to try it. A costly shape is tried on one seed in ten.
func (f family) adopt(r recipe, m model) (recipe, bool) {
	r.shape = f.narrowed(r).shape
	for r.count > 8 && m.work(r) > 3*f.work {
		r.count /= 2
	}
	work := m.work(r)
	return r, f.work > 0 && (work <= 3*f.work || r.seed%10 == 0 && work <= maxWork)
}

// work estimates the steps that the plainest implementation of the model takes
// to build a case and answer its queries. A new model may cost as either network does.
func (m model) work(r recipe) float64 {
	n, count := float64(r.shape.Length), float64(r.count)
	scan := count * (n + 20)
	spins, neurons := n*float64(r.shape.SymbolBits()), n*float64(r.shape.Alphabet)
	graph := neurons*neurons + count*n*n/8
	switch m.Name {
	case "ml":
		return scan
	case "nearest":
		return 2 * scan
	case "hopfield":
		return scan + hopfieldWork(m.Hopfield, spins, count)
	case "gbnn":
		return scan + graph
	}
	return scan + max(graph, hopfieldWork(hopfield.Options{}, spins, count))
}

func hopfieldWork(o hopfield.Options, neurons, count float64) (work float64) {
	if o.Temperature > 0 { // every retrieval runs to the cap
		work = neurons * (neurons + 20) * float64(cmp.Or(o.Steps, hopfield.DefaultSteps))
	}
	switch o.Rule {
	case hopfield.Hebb:
		return work + neurons*neurons*(count/16+4)
	case hopfield.Dense:
		return neurons * count * 33 * float64(max(o.Degree, hopfield.DefaultDegree))
	}
	return work + neurons*neurons*(count/4+4)
}

// boundaryRecipes take each size in turn through all its steps.
func boundaryRecipes(m model) (recipes []recipe) {
	for _, count := range counts[5:] {
		recipes = append(recipes, recipe{shape: impls.Shape{Alphabet: 32, Length: 3}, count: count})
	}
	for _, length := range lengths[6:] {
		recipes = append(recipes, recipe{shape: impls.Shape{Alphabet: 2, Length: length}, count: 6, content: clustered})
	}
	for _, alphabet := range alphabets[4:] {
		recipes = append(recipes,
			recipe{shape: impls.Shape{Alphabet: alphabet, Length: 2}, count: 3, content: extreme},
			recipe{shape: impls.Shape{Alphabet: alphabet, Length: 3}, count: 20, content: extreme})
	}
	return m.affordable(recipes, largeWork/8)
}

// largeRecipes reach the sizes at which fast implementations change strategy,
// and at which a rank or a sum outgrows 16 bits.
func largeRecipes(m model) []recipe {
	shape := func(alphabet, length int) impls.Shape { return impls.Shape{Alphabet: alphabet, Length: length} }
	return m.affordable([]recipe{
		{shape: shape(2, 16), count: 300, content: sharedPrefix},
		{shape: shape(2, 200), count: 20},
		{shape: shape(64, 5), count: 1500, weighting: smallWeights},
		{shape: shape(256, 4), count: 4096},
		{shape: shape(2, 320), count: 2500, content: clustered, weighting: smallWeights},
		{shape: shape(26, 6), count: 5000, content: skewed, weighting: closeWeights},
		{shape: shape(1000, 5), count: 9000, content: skewed},
		{shape: shape(256, 8), count: 20_000},
		{shape: shape(64, 4), count: 40_000, content: sharedPrefix},
		{shape: shape(64, 3), count: 66_000},
	}, largeWork)
}

// affordable keeps the recipes of at most so much work, and seeds them. With
// -short, for which rapid draws a fifth of the cases, it allows a tenth.
func (m model) affordable(recipes []recipe, work float64) []recipe {
	if testing.Short() {
		work /= 10
	}
	for i := range recipes {
		recipes[i].seed = uint64(i)
	}
	return slices.DeleteFunc(recipes, func(r recipe) bool { return m.work(r) > work })
}
