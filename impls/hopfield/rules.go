package hopfield

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
)

// A Rule is a way to learn the patterns.
type Rule uint8

// The rules. Weights are in Hebb's units: one pattern gives wᵢⱼ = ξᵢξⱼ.
const (
	Hebb       Rule = iota // wᵢⱼ = Σ ξᵢξⱼ, over the patterns ξ
	Storkey                // Hebb's, less what the weights so far already predict
	Projection             // the pseudo-inverse: a projection on the span of the patterns
	Dense                  // Krotov and Hopfield's: no weights, but an energy -Σ F(overlap)
	Perceptron             // Gardner's: Hebb's change, again and again, but only where a neuron is not yet stable

	ruleCount
)

// rules has a row for each Rule.
var rules = [ruleCount]rule{
	Hebb:       hebb{},
	Storkey:    storkey{},
	Projection: projection{},
	Dense:      dense{},
	Perceptron: perceptron{},
}

// A rule is all that the package knows of one Rule.
type rule interface {
	name() string
	options() []*ruleOption // those that it takes and some other rule does not
	check(Options) error    // refuses values that it cannot take
	variants() []string     // as in [describe.Model]
	bits(Options, describe.Size) float64

	learnNaive(*impls.Set, *config) (learned, error)
	naiveCost(Options, describe.Size) describe.Cost

	learnFast(*impls.Set, *config) (synapses, error)
	fastCost(Options, describe.Size) describe.Cost
}

// A ruleOption is an option that only some rules take.
type ruleOption struct {
	bind  func(*Options) describe.Option
	given func(Options) bool
}

// ruleOptions has the options of all the rules, each once.
var ruleOptions = func() (all []*ruleOption) {
	for _, r := range rules {
		for _, option := range r.options() {
			if !slices.Contains(all, option) {
				all = append(all, option)
			}
		}
	}
	return all
}()

func refuseOtherRulesOptions(o Options) error {
	for _, option := range ruleOptions {
		if !option.given(o) || slices.Contains(rules[o.Rule].options(), option) {
			continue
		}
		var needed []string
		for _, r := range rules {
			if slices.Contains(r.options(), option) {
				needed = append(needed, "rule="+r.name())
			}
		}
		return fmt.Errorf("%s needs %s", option.bind(new(Options)).Key, strings.Join(needed, " or "))
	}
	return nil
}
