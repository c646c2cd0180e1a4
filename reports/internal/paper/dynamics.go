package paper

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/hopfield"
	"github.com/mlam/mlam/reports/internal/shared/figure"
)

func setOf(words ...impls.Word) *impls.Set {
	return must(impls.NewSet(binary(len(words[0])), words, nil))
}

// noisy returns a binary word with so many bits flipped.
func (s *section) noisy(word impls.Word, flipped int) impls.Word {
	query := slices.Clone(word)
	fixtures.Channel{Flipped: flipped}.Send(fixtures.NewRand(s.Seed, uint64(flipped)), binary(len(word)), query, word)
	return query
}

// trace leaves out the last step of a run that settles, which changes nothing.
func trace(set *impls.Set, o hopfield.Options, query impls.Word) []hopfield.Step {
	steps, outcome, err := must(hopfield.NewBitpacked(set, o)).Trace(query)
	check(err)
	if last := len(steps) - 1; outcome == impls.Found && slices.Equal(steps[last].State, steps[last-1].State) {
		return steps[:last]
	}
	return steps
}

func pictures(steps []hopfield.Step, caption func(hopfield.Step) string) (all []figure.Picture) {
	for t, step := range steps {
		all = append(all, figure.Picture{Caption: fmt.Sprintf("t=%d: %s", t, caption(step)), Word: step.Word})
	}
	return all
}

func glyph(s *section) {
	const sent, flipped, few, many = 'A', 18, "AIZ", "ABCDEFGHIJKLMNOP"
	glyphs := func(letters string) (words []impls.Word) {
		for _, letter := range letters {
			word, _ := fixtures.Glyph(letter)
			words = append(words, word)
		}
		return words
	}
	word := glyphs(string(sent))[0]
	query := s.noisy(word, flipped)
	recall := func(letters string, rule hopfield.Rule) []figure.Picture {
		return pictures(trace(setOf(glyphs(letters)...), hopfield.Options{Rule: rule}, query),
			func(step hopfield.Step) string { return fmt.Sprint(step.Word.Mismatches(word), " wrong") })
	}
	s.say(`The letter %c, with %d of its %d pixels flipped, under synchronous steps. Top: Hebb's rule storing %s. Middle: Hebb's
rule storing the first %d capitals, which are too alike for it. Bottom: the projection rule storing the same %[5]d.`,
		sent, flipped, len(word), strings.Join(strings.Split(few, ""), ", "), len(many))
	s.sheet("glyph", "A noisy glyph", fixtures.GlyphWidth,
		recall(few, hopfield.Hebb), recall(many, hopfield.Hebb), recall(many, hopfield.Projection))
}

func magnet(s *section) {
	const side = 16
	const fewerDown, moreDown = side * side * 2 / 5, side * side * 3 / 5
	allUp := slices.Repeat(impls.Word{1}, side*side)
	settle := func(o hopfield.Options, down int) []figure.Picture {
		return pictures(trace(setOf(allUp), o, s.noisy(allUp, down)),
			func(step hopfield.Step) string {
				return percent(1-float64(step.Word.Mismatches(allUp))/(side*side)) + " up"
			})
	}
	warm := hopfield.Options{Temperature: 0.5, Steps: 4, Seed: s.Seed}
	s.say(`A ferromagnet is a Hopfield network with one pattern: every weight is +1, and each spin follows the majority. Dark is up.
The top row is cold, and aligns in one step either way. The bottom row is at T=%v, where a few spins always stray.`, warm.Temperature)
	s.sheet("magnet", "The magnet", side,
		append(settle(hopfield.Options{}, fewerDown), settle(hopfield.Options{}, moreDown)...), settle(warm, fewerDown))
}

func overlaps(s *section) {
	const neurons, patterns, flipped = 500, 30, 175
	set := must(fixtures.Uniform(binary(neurons), patterns, s.Seed))
	series := make([]figure.Series, patterns)
	for t, step := range trace(set, hopfield.Options{Steps: 20}, s.noisy(set.Word(0), flipped)) {
		for rank, overlap := range hopfield.Overlaps(set, step.State) {
			series[rank].Points = append(series[rank].Points, figure.Point{X: float64(t), Y: overlap})
		}
	}
	series[0].Name = "the pattern sent"
	for rank := 1; rank < patterns; rank++ {
		series[rank].Group, series[rank].Style = fmt.Sprint("pattern ", rank), figure.Guide
	}
	series[1].Name = "each other pattern"
	s.say(`The overlap with a pattern is Σᵢ ξᵢSᵢ/N. The network starts from one of %d random patterns with %s of its neurons flipped.`,
		patterns, percent(float64(flipped)/neurons))
	s.plot("overlaps", figure.Plot{
		Title: fmt.Sprintf("Overlaps, N=%d, p=%d", neurons, patterns),
		X:     figure.Axis{Label: "synchronous step"}, Y: figure.Axis{Label: "overlap"}, Series: series,
	})
}
