package hopfield

import (
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/parallel"
)

// Model describes the model to package catalog.
var Model = describe.Model[Options]{
	Name:     "hopfield",
	Options:  describeOptions,
	Validate: Options.Validate,
	Variants: variants(),
	Impls: []describe.Impl[Options]{
		{Name: describe.Reference, Build: describe.Typed(NewNaive), Cost: naiveCost},
		{Name: "bitpacked", Build: describe.Typed(NewBitpacked), Cost: fastCost},
		{Name: "parallel", Build: describe.Typed(NewParallel), Cost: parallel.Cost(fastCost)},
	},
	Bits:   func(o Options, s describe.Size, _ float64) float64 { return rules[o.Rule].bits(o, s) },
	Traits: func(o Options) describe.Traits { return describe.Traits{Corrects: true, Noisy: o.Temperature > 0} },

	Neurons:  func(_ Options, s describe.Size) float64 { return s.WordBits() },
	Capacity: hebbCapacity,
}

func describeOptions(o *Options) []describe.Option {
	var names []string
	for _, r := range rules {
		names = append(names, r.name())
	}
	options := []describe.Option{
		describe.Choice("rule", &o.Rule, names...),
		describe.Switch("self", &o.Self, "false", "true"),
		describe.Switch("update", &o.Async, "sync", "async"),
		describe.Switch("clamp", &o.Clamp, "false", "true"),
		describe.Count("steps", &o.Steps, DefaultSteps),
		describe.Seed(&o.Seed),
		describe.NonNegative("temperature", &o.Temperature),
	}
	for _, option := range ruleOptions {
		options = append(options, option.bind(o))
	}
	return options
}

func variants() (lists []string) {
	for _, r := range rules {
		lists = append(lists, r.variants()...)
	}
	return lists
}

func naiveCost(o Options, s describe.Size) describe.Cost { return rules[o.Rule].naiveCost(o, s) }
func fastCost(o Options, s describe.Size) describe.Cost  { return rules[o.Rule].fastCost(o, s) }

// usualSteps returns about how many steps a retrieval takes.
func usualSteps(o Options) float64 {
	const toSettle = 8
	if o.Temperature > 0 {
		return float64(o.steps())
	}
	return toSettle
}

// weightCount returns N².
func weightCount(s describe.Size) float64 { return s.WordBits() * s.WordBits() }

// patternBitCount returns m·N.
func patternBitCount(s describe.Size) float64 { return s.Count * s.WordBits() }
