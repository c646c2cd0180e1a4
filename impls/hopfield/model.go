package hopfield

import (
	"cmp"
	"fmt"
	"math"

	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/parallel"
)

// Model describes the model to package catalog.
var Model = describe.Model[Options]{
	Name: "hopfield",
	Options: func(o *Options) []describe.Option {
		return []describe.Option{
			describe.Choice("rule", &o.Rule, "hebb", "storkey", "projection", "dense"),
			degreeOption(&o.Degree),
			describe.Switch("order", &o.RankOrder, "shuffle", "rank"),
			describe.Switch("self", &o.Self, "false", "true"),
			describe.Switch("update", &o.Async, "sync", "async"),
			describe.Switch("clamp", &o.Clamp, "false", "true"),
			describe.Count("steps", &o.Steps, DefaultSteps),
			describe.Seed(&o.Seed),
			describe.NonNegative("temperature", &o.Temperature),
		}
	},
	Validate: Options.Validate,
	Variants: []string{"rule=storkey", "rule=projection", "rule=dense", "degree=exp,rule=dense"},
	Impls: []describe.Impl[Options]{
		{Name: describe.Reference, Build: describe.Typed(NewNaive), Cost: naiveCost},
		{Name: "bitpacked", Build: describe.Typed(NewBitpacked), Cost: bitpackedCost},
		{Name: "parallel", Build: describe.Typed(NewParallel), Cost: parallel.Cost(bitpackedCost)},
	},
	Bits:   modelBits,
	Traits: func(o Options) describe.Traits { return describe.Traits{Corrects: true, Noisy: o.Temperature > 0} },
}

func degreeOption(field *int) describe.Option {
	const exponential = "exp"
	power := describe.Count("degree", field, DefaultDegree)
	return describe.Option{
		Key:  power.Key,
		Want: fmt.Sprintf("2 to %d, or %s", MaxDegree, exponential),
		Set: func(value string) bool {
			if value == exponential {
				*field = Exponential
				return true
			}
			return power.Set(value)
		},
		Get: func() string {
			if *field == Exponential {
				return exponential
			}
			return power.Get()
		},
	}
}

func modelBits(o Options, s describe.Size, _ float64) float64 {
	switch o.Rule {
	case Hebb:
		return describe.Pairs(s.WordBits()) * math.Log2(s.Count+1)
	case Dense:
		return s.Count * s.WordBits()
	}
	return describe.Pairs(s.WordBits()) * 64
}

func usualSteps(o Options) float64 {
	if o.Temperature > 0 {
		return float64(cmp.Or(o.Steps, DefaultSteps))
	}
	return 8
}

func naiveCost(o Options, s describe.Size) describe.Cost {
	neurons := s.WordBits()
	weights := neurons * neurons
	switch o.Rule {
	case Hebb:
		return describe.Cost{Store: s.Count * weights, Query: usualSteps(o) * weights, Bytes: 4 * weights}
	case Dense:
		return describe.Cost{Store: s.Count * neurons, Query: usualSteps(o) * 4 * s.Count * neurons, Bytes: s.Count * neurons}
	}
	return describe.Cost{Store: 4 * s.Count * weights, Query: usualSteps(o) * weights, Bytes: 8 * weights}
}

func bitpackedCost(o Options, s describe.Size) describe.Cost {
	neurons := s.WordBits()
	weights, bits := neurons*neurons, s.Count*neurons
	switch o.Rule {
	case Hebb:
		return describe.Cost{Store: bits, Query: neurons + usualSteps(o)*min(bits, weights)/64, Bytes: min(bits/4, 2*weights)}
	case Dense:
		return describe.Cost{Store: bits, Query: neurons + usualSteps(o)*bits/32, Bytes: bits / 4}
	}
	return describe.Cost{Store: s.Count * weights, Query: usualSteps(o) * weights / 32, Bytes: 8 * weights}
}
