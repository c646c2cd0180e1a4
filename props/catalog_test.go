package props

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls/catalog"
)

func TestCatalog(t *testing.T) {
	for _, model := range catalog.Variants() {
		for _, impl := range catalog.Names(model) {
			t.Run(model+"/"+impl, func(t *testing.T) {
				t.Parallel()
				Check(t, model, smallBudget(t, model, impl), strictFor(impl)...)
			})
		}
	}
}

// TestOptions draws a third of the usual cases, and leaves large sets to
// TestCatalog and TestDrawnOptions.
func TestOptions(t *testing.T) {
	setFlag(t, "rapid.checks", strconv.Itoa(max(5, must(strconv.Atoi(flagValue("rapid.checks")))/3)))
	for _, model := range allOptionMixes() {
		for _, impl := range catalog.Names(model) {
			t.Run(model+"/"+impl, func(t *testing.T) {
				t.Parallel()
				for _, law := range Laws(model, strictFor(impl)...) {
					if law.Name != "LargeSets" {
						t.Run(law.Name, func(t *testing.T) { law.Run(t, smallBudget(t, model, impl)) })
					}
				}
			})
		}
	}
}

func TestEveryLawBindsATestedModel(t *testing.T) {
	bound := map[string]bool{}
	for _, model := range slices.Concat(catalog.Variants(), allOptionMixes()) {
		for _, law := range Laws(model, strict...) {
			bound[law.Name+" of "] = true
			bound[law.Name+" of "+must(catalog.Parse(model)).Name] = true
		}
	}
	for _, law := range registered() {
		if name := law.Name + " of " + law.Model; !bound[name] {
			t.Errorf("%s is never run", name)
		}
	}
}

// drawModel draws a model with any mix of its options.
func drawModel(t *rapid.T) string {
	var names []string
	for _, tests := range testsOfModels {
		if tests.drawOptions != nil {
			names = append(names, tests.model)
		}
	}
	name := rapid.SampledFrom(append(names, catalog.Variants()...)).Draw(t, "model")
	drawOptions := testsOf(name).drawOptions
	if drawOptions == nil {
		return name
	}
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "option") }
	return name + ":" + strings.Join(drawOptions(pick), ",")
}

// drawnLaw checks one case of any law, model, options and implementation.
func drawnLaw(t testing.TB) func(*rapid.T) {
	return func(rt *rapid.T) {
		model := drawModel(rt)
		impl := rapid.SampledFrom(catalog.Names(model)).Draw(rt, "implementation")
		laws := Laws(model, strictFor(impl)...)
		law := laws[rapid.IntRange(0, len(laws)-1).Draw(rt, "law")]
		law.Property(smallBudget(t, model, impl))(rt)
	}
}

func TestDrawnOptions(t *testing.T) {
	t.Parallel()
	rapid.Check(t, drawnLaw(t))
}

func FuzzLaws(f *testing.F) {
	// rapid reads eight bytes a draw, and skips an input that runs out.
	for seed := range uint64(16) {
		rng, input := fixtures.NewRand(seed), []byte(nil)
		for range 128 {
			input = binary.LittleEndian.AppendUint64(input, rng.Uint64())
		}
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input []byte) { rapid.MakeFuzz(drawnLaw(t))(t, input) })
}
