package props

import (
	"slices"

	"github.com/mlam/mlam/impls"
)

func init() { Register(boundaries, largeSets) }

var boundaries = Law{
	Name:     "Boundaries",
	Sentence: "The laws of any set hold at sizes beside 8, 16, 32, 64, 128, 256 and 512.",
	Source:   "the other laws",
	Sets:     Sets{Scale: 10, OneIn: 10, Fixed: boundarySpecs(), fixedWork: largeWork / 8},
	Check:    checkAnySizeLaws,
	last:     true,
}

// boundarySpecs take each size in turn through its steps, from the one below 8.
func boundarySpecs() []Spec {
	from := func(sizes []int, least int) []int { return sizes[slices.Index(sizes, least):] }
	specs := specsOf(impls.Shape{Alphabet: 32, Length: 3}, from(counts, 7)...)
	for _, length := range from(lengths, 7) {
		specs = append(specs, Spec{Shape: impls.Shape{Alphabet: 2, Length: length}, Count: 6, content: clustered})
	}
	for _, alphabet := range from(alphabets, 8) {
		specs = append(specs,
			Spec{Shape: impls.Shape{Alphabet: alphabet, Length: 2}, Count: 3, content: extreme},
			Spec{Shape: impls.Shape{Alphabet: alphabet, Length: 3}, Count: 20, content: extreme})
	}
	return specs
}

var largeSets = Law{
	Name:     "LargeSets",
	Sentence: "The laws of any set hold for thousands of words, up to 66,000.",
	Source:   "the other laws",
	Sets: Sets{Scale: largeWork / usualWork, OneIn: 50, Fixed: largeSpecs, fixedWork: largeWork, Narrow: func(spec Spec) Spec {
		const leastCount, stretch = 1000, 31 // so from about 1,000 to 32,000 words
		spec.Count = leastCount + stretch*spec.Count
		return spec
	}},
	Check: checkAnySizeLaws,
	last:  true,
}

// largeSpecs reach the sizes at which fast implementations change strategy,
// and at which a rank or a sum outgrows 16 bits.
var largeSpecs = []Spec{
	{Shape: impls.Shape{Alphabet: 2, Length: 16}, Count: 300, content: sharedPrefix},
	{Shape: impls.Shape{Alphabet: 2, Length: 200}, Count: 20},
	{Shape: impls.Shape{Alphabet: 64, Length: 5}, Count: 1500, weighting: smallWeights},
	{Shape: impls.Shape{Alphabet: 256, Length: 4}, Count: 4096},
	{Shape: impls.Shape{Alphabet: 2, Length: 320}, Count: 2500, content: clustered, weighting: smallWeights},
	{Shape: impls.Shape{Alphabet: 26, Length: 6}, Count: 5000, content: skewed, weighting: closeWeights},
	{Shape: impls.Shape{Alphabet: 1000, Length: 5}, Count: 9000, content: skewed},
	{Shape: impls.Shape{Alphabet: 256, Length: 8}, Count: 20_000},
	{Shape: impls.Shape{Alphabet: 64, Length: 4}, Count: 40_000, content: sharedPrefix},
	{Shape: impls.Shape{Alphabet: 64, Length: 3}, Count: 66_000},
}

// checkAnySizeLaws applies several laws to one memory, so that a costly set is built once, not once a law.
func checkAnySizeLaws(c *Case) {
	for _, law := range c.model.laws() {
		if !law.AnySize || law.GoOnly && c.model.isProgram {
			continue
		}
		c.part.Store(&law)
		c.stored.Store(c.Set)
		done := make(chan result, 1)
		c.guard(done, func() { law.Check(c) })
		if r := <-done; r.broken != nil {
			panic(r)
		}
	}
}
