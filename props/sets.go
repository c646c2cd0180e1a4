package props

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mlam/mlam/impls"
)

// The sizes that cases are drawn from: the smallest, and those beside the widths
// of a byte, a machine word and a vector. A plain range would rarely hit them.
var (
	alphabets = []int{2, 3, 4, 5, 8, 16, 17, 26, 63, 64, 65, 255, 256, 257, 300, 4097, impls.MaxAlphabet}
	lengths   = []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 512}
	counts    = []int{1, 2, 3, 4, 5, 7, 8, 9, 12, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 512, 513, 1000}
)

// Sets are the sets that a law speaks of. The zero value is any set.
type Sets struct {
	Narrow func(Spec) Spec                   // moves any drawn Spec to one that the law speaks of
	Make   func(Spec, *rand.Rand) *impls.Set // makes the words, in place of the usual generator
	Fixed  []Spec                            // are tried on every run, after those that are drawn
	OneIn  int                               // only one draw in so many is tried, for a law that asks much of each
	Scale  float64                           // how many times the usual work a drawn case may be, if not 1

	fixedWork     float64 // if not 0, those of Fixed that are more work are left out
	onlyFixed     bool
	someMustBuild bool // declining them all is a failure
	seedsOnly     bool // the law makes its own sets, so a case is only a seed and cannot shrink
}

// The sets that several laws speak of.
var (
	// OneWordSets have a single word.
	OneWordSets = Sets{OneIn: 2, Narrow: func(spec Spec) Spec {
		spec.Count = 1
		return spec
	}}

	// TinySets are small enough to try every erasure pattern of every word.
	TinySets = Sets{OneIn: 2, Narrow: func(spec Spec) Spec {
		const maxLength, maxCount = 5, 9
		spec.Shape.Length, spec.Count = wrapTo(spec.Shape.Length, maxLength), wrapTo(spec.Count, maxCount)
		return spec
	}}

	// LoadedSets are any sets, and always some on which a network's first step is not its last.
	LoadedSets = Sets{fixedWork: 10 * usualWork, Fixed: specsOf(impls.Shape{Alphabet: 16, Length: 8}, 4, 6, 30, 45, 60, 90)}

	// oneSeed is for a law that makes its own sets, and needs one draw of rapid's usual hundred.
	oneSeed = Sets{OneIn: 100, seedsOnly: true}
)

// wrapTo maps the sizes from 1 up onto those from 1 to most.
func wrapTo(size, most int) int { return 1 + (size-1)%most }

func specsOf(shape impls.Shape, counts ...int) (specs []Spec) {
	for _, count := range counts {
		specs = append(specs, Spec{Shape: shape, Count: count})
	}
	return specs
}

func (s Sets) work() float64 { return max(s.Scale, 1) * usualWork }

func (s Sets) set(spec Spec, rng *rand.Rand) *impls.Set {
	if s.Make == nil {
		return spec.set(rng)
	}
	return s.Make(spec, rng)
}

// fixedFor returns the fixed cases that a model can afford, seeded.
func (s Sets) fixedFor(m model) (specs []Spec) {
	limit := s.fixedWork
	if testing.Short() {
		const shortShare = 0.1 // rapid then draws a fifth of the cases
		limit *= shortShare
	}
	for i, spec := range s.Fixed {
		spec.Shape = m.shapeFor(spec.Shape)
		spec.Seed += uint64(i)
		spec.fixed = true
		if limit == 0 || m.work(spec) <= limit {
			specs = append(specs, spec)
		}
	}
	return specs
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

func (s Sets) draw(t *rapid.T, m model) Spec {
	if s.onlyFixed {
		return rapid.SampledFrom(s.fixedFor(m)).Draw(t, "spec")
	}
	if s.seedsOnly {
		return Spec{Seed: rapid.Uint64().Draw(t, "seed")}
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
	spec := Spec{
		Shape: impls.Shape{
			Alphabet: pick("alphabet", alphabets, []int{2, 3, 4, 5}, []int{5, 8, 16}),
			Length:   pick("length", lengths, []int{1, 2, 3, 4, 5, 6}, []int{4, 5, 6}),
		},
		Count:     pick("count", counts, []int{1, 2, 3, 4, 5, 7, 8, 9, 12}, []int{7, 12, 17, 33, 65}),
		content:   content(rapid.IntRange(0, int(contents)-1).Draw(t, "content")),
		weighting: weighting(rapid.IntRange(0, int(weightings)-1).Draw(t, "weighting")),
		Seed:      uint64(rapid.Uint32().Draw(t, "seed")),
	}
	if m.Traits.Binary && about != loaded { // a loaded case keeps its bits, and the others their length
		spec.Shape.Alphabet = 2
	}
	return s.narrowed(s.trim(spec, m, about), m)
}

// trim steps the sizes of spec down in turn until it is affordable. The size in
// focus yields only in one round of three, and one that costs nothing is left alone.
func (s Sets) trim(spec Spec, m model, about focus) Spec {
	const roundsPerFocusedStep = 3
	work := func() float64 { return m.work(s.narrowed(spec, m)) }
	sizes := []struct {
		value *int
		steps []int
		focus focus
	}{
		{value: &spec.Count, steps: counts, focus: manyWords},
		{value: &spec.Shape.Length, steps: lengths, focus: longWords},
		{value: &spec.Shape.Alphabet, steps: alphabets, focus: wideAlphabet},
	}
	for round := range roundsPerFocusedStep * len(lengths) {
		for _, size := range sizes {
			before := work()
			if before <= s.work() {
				return spec
			}
			if size.focus == about && round%roundsPerFocusedStep != 0 {
				continue
			}
			at := slices.Index(size.steps, *size.value)
			*size.value = size.steps[0]
			if work() < before {
				at--
			}
			*size.value = size.steps[at]
		}
	}
	return spec
}

func (s Sets) narrowed(spec Spec, m model) Spec {
	spec.Shape = m.shapeFor(spec.Shape)
	if s.Narrow == nil {
		return spec
	}
	return s.Narrow(spec)
}

// withShape returns spec with another shape, as one of the sets, and reports whether to try it.
func (s Sets) withShape(spec Spec, shape impls.Shape, m model) (Spec, bool) {
	const (
		extraWork   = 3  // times that of a drawn case, as the shape cannot be trimmed
		fewWords    = 8  // are not halved to save work
		costlyOneIn = 10 // seeds, on which a shape that is still too much work is tried
	)
	spec.Shape = shape
	spec.Shape = s.narrowed(spec, m).Shape
	for spec.Count > fewWords && m.work(spec) > extraWork*s.work() {
		spec.Count /= 2
	}
	work := m.work(spec)
	return spec, !s.onlyFixed && (work <= extraWork*s.work() || spec.Seed%costlyOneIn == 0 && work <= maxWork)
}
