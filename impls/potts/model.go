package potts

import (
	"slices"
	"strings"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/parallel"
)

// Model and SparseModel describe the two layouts to package catalog.
var (
	Model       = Clustered.model("potts")
	SparseModel = Sparse.model("sparse")
)

func (l Layout) model(name string) describe.Model[Options] {
	var variants []string
	for _, rule := range rules[1:] {
		if rule != l.rule(Options{}) {
			variants = append(variants, "rule="+rule.name)
		}
	}
	return describe.Model[Options]{
		Name: name,
		Options: func(o *Options) []describe.Option {
			return []describe.Option{
				l.ruleOption(o),
				describe.Switch("clamp", &o.Unclamped, "true", "false"),
				describe.Count("steps", &o.Steps, DefaultSteps),
			}
		},
		Validate: Options.Validate,
		Variants: variants,
		Impls: []describe.Impl[Options]{
			{Name: describe.Reference, Build: inLayout(l, NewNaive), Cost: l.naiveCost},
			{Name: "bitpacked", Build: inLayout(l, NewBitpacked), Cost: l.bitpackedCost},
			{Name: "parallel", Build: inLayout(l, NewParallel), Cost: parallel.Cost(l.bitpackedCost)},
		},
		Bits:    l.bits,
		Neurons: func(_ Options, s describe.Size) float64 { return l.neurons(s) },

		// A sparse network turns a 0 into a 1 even if it is clamped.
		Traits: func(o Options) describe.Traits {
			return describe.Traits{Corrects: l == Sparse || o.Unclamped, Binary: l == Sparse}
		},
	}
}

// ruleOption is not a [describe.Choice], whose default is the first name: here it depends on the layout.
func (l Layout) ruleOption(o *Options) describe.Option {
	var names []string
	for _, rule := range rules[1:] {
		names = append(names, rule.name)
	}
	return describe.Option{
		Key:  "rule",
		Want: "one of " + strings.Join(names, ", "),
		Set: func(value string) bool {
			o.Rule = Rule(1 + slices.Index(names, value))
			return o.Rule != 0
		},
		Get: func() string {
			if l.rule(*o) == l.rule(Options{}) {
				return ""
			}
			return l.rule(*o).name
		},
	}
}

func inLayout[M impls.Memory](l Layout, build func(*impls.Set, Layout, Options, ...impls.Option) (M, error)) describe.Constructor[Options] {
	return describe.Typed(func(set *impls.Set, o Options, limits ...impls.Option) (M, error) { return build(set, l, o, limits...) })
}

func (l Layout) rule(o Options) *rule { return rules[l.Rule(o)] }

func (l Layout) neurons(s describe.Size) float64 {
	return s.Length * float64(l.clusterSize(int(s.Alphabet)))
}

func (l Layout) bits(o Options, s describe.Size, _ float64) float64 {
	cluster := float64(l.clusterSize(int(s.Alphabet)))
	return l.rule(o).bits(s.Count, describe.Pairs(s.Length)*cluster*cluster, l.neurons(s))
}

// Rough steps, as the benchmark matrix shows them. Adding one weight in a plain loop takes half of one.
const (
	usualSteps         = 3
	stepsToWeighPair   = 4
	stepsToSortNeuron  = 60 // in a naive step of the Sparse layout
	entriesAStep       = 12 // that vector code adds
	stepsToStartQuery  = 100
	usualPositionsAOne = 32 // in sparse words: a Size does not say how many ones they have
)

func (l Layout) usualActive(s describe.Size) float64 {
	if l == Sparse {
		return max(1, s.Length/usualPositionsAOne)
	}
	return s.Length
}

func (l Layout) naiveCost(_ Options, s describe.Size) describe.Cost {
	neurons, active := l.neurons(s), l.usualActive(s)
	stepsANeuron := 2 + active/2
	if l == Sparse {
		stepsANeuron += stepsToSortNeuron
	}
	return describe.Cost{
		Store: s.Symbols() + s.Count*active*active + stepsToWeighPair*neurons*neurons,
		Query: stepsToStartQuery + usualSteps*neurons*stepsANeuron,
		Bytes: naiveBytes(neurons),
	}
}

func (l Layout) bitpackedCost(o Options, s describe.Size) describe.Cost {
	neurons, active := l.neurons(s), l.usualActive(s)
	bytes := matrixBytes(l.rule(o).form.leastBits())(neurons)
	byWords, byColumns := countingSteps(s.Count, active, neurons)
	return describe.Cost{
		Store: s.Symbols() + min(byWords, byColumns) + bytes/2,
		Query: stepsToStartQuery + neurons*(active+usualSteps)/entriesAStep,
		Bytes: bytes,
	}
}
