package props

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

func TestCatalog(t *testing.T) {
	for _, model := range catalog.Variants() {
		for _, impl := range catalog.Names(model) {
			t.Run(model+"/"+impl, func(t *testing.T) {
				t.Parallel()
				Check(t, model, thrifty(t, model, impl), strict...)
			})
		}
	}
}

// A trie that cannot hold all its orderings walks differently.
func TestCatalogWithOneOrdering(t *testing.T) {
	t.Parallel()
	Check(t, "ml", thrifty(t, "ml", "trie", impls.TrieBudget(0)), strict...)
}

// optionMixes give every option, and every law, at least one model.
var optionMixes = []string{
	"hopfield:self=true",
	"hopfield:update=async",
	"hopfield:clamp=true,steps=2",
	"hopfield:clamp=true,seed=7,self=true,update=async",
	"hopfield:order=rank,rule=storkey,self=true",
	"hopfield:rule=storkey,seed=3,update=async",
	"hopfield:rule=projection,self=true",
	"hopfield:clamp=true,rule=projection,update=async",
	"hopfield:degree=2,rule=dense",
	"hopfield:degree=21,rule=dense,steps=2,update=async",
	"hopfield:clamp=true,degree=exp,rule=dense,update=async",
	"hopfield:steps=20,temperature=0.5",
	"hopfield:seed=1,steps=20,temperature=2,update=async",
	"gbnn:steps=1",
	"gbnn:gamma=1,rule=sum-of-sum,steps=4",
	"gbnn:gamma=2.5,rule=sum-of-sum,steps=3",
	"gbnn:rule=clique,steps=4",
}

// TestOptions draws a third of the usual cases, and leaves large sets to
// TestCatalog and TestDrawnOptions.
func TestOptions(t *testing.T) {
	setFlag(t, "rapid.checks", strconv.Itoa(max(5, must(strconv.Atoi(flagValue("rapid.checks")))/3)))
	for _, model := range optionMixes {
		for _, impl := range catalog.Names(model) {
			t.Run(model+"/"+impl, func(t *testing.T) {
				t.Parallel()
				for _, law := range Laws(model, strict...) {
					if law.Name != "LargeSets" {
						t.Run(law.Name, func(t *testing.T) { law.Run(t, thrifty(t, model, impl)) })
					}
				}
			})
		}
	}
}

func TestEveryLawBindsATestedModel(t *testing.T) {
	bound := map[string]bool{}
	for _, model := range slices.Concat(catalog.Variants(), optionMixes) {
		for _, law := range Laws(model, strict...) {
			bound[law.Name] = true
		}
	}
	for _, s := range statutes() {
		if !bound[s.name] {
			t.Errorf("%s is never run", s.name)
		}
	}
}

// drawModel draws a network with any mix of its options.
func drawModel(t *rapid.T, name string) string {
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "option") }
	var options []string
	switch name {
	case "hopfield":
		options = append(options,
			pick("rule=hebb", "rule=storkey", "rule=storkey,order=rank", "rule=projection", "rule=dense,degree="),
			pick("update=sync", "update=async"), pick("clamp=false", "clamp=false", "clamp=true"),
			pick("steps=100", "steps=1", "steps=2", "steps=20"), fmt.Sprint("seed=", rapid.Byte().Draw(t, "seed")))
		if strings.HasSuffix(options[0], "=") {
			options[0] += pick("2", "exp", "3", "4", "21")
		} else {
			options = append(options, pick("self=false", "self=true"), "temperature="+pick("0", "0", "0", "0.4", "2"))
		}
	case "gbnn":
		options = append(options, pick("rule=sum-of-max", "rule=clique", "rule=sum-of-sum", "rule=sum-of-sum,gamma="))
		if strings.HasSuffix(options[0], "=") {
			options[0] += pick("1", "0.5", "2", "7.25", "1e9")
		}
		options = append(options, pick("steps=100", "steps=1", "steps=2", "steps=5"))
	default:
		return name
	}
	return name + ":" + strings.Join(options, ",")
}

// drawnLaw checks one case of any law, model, options and implementation.
func drawnLaw(t testing.TB) func(*rapid.T) {
	return func(rt *rapid.T) {
		models := append([]string{"hopfield", "gbnn"}, catalog.Models()...) // networks have the most options
		model := drawModel(rt, rapid.SampledFrom(models).Draw(rt, "model"))
		impl := rapid.SampledFrom(catalog.Names(model)).Draw(rt, "implementation")
		laws := Laws(model, strict...)
		law := laws[rapid.IntRange(0, len(laws)-1).Draw(rt, "law")]
		law.Property(thrifty(t, model, impl))(rt)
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
