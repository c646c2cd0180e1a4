package hopfield

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/internal/heap"
)

// dense has no weights. The field on neuron i is Σ F(o + ξᵢ) - F(o - ξᵢ) over the patterns ξ, where o
// is the overlap of the other neurons. That is Σ ξᵢ·G(o), with G(o) = F(o + 1) - F(o - 1). Only its sign counts.
type dense struct{}

func (dense) name() string                            { return "dense" }
func (dense) variants() []string                      { return []string{"rule=dense", "degree=exp,rule=dense"} }
func (dense) bits(_ Options, s describe.Size) float64 { return patternBitCount(s) }

func (dense) options() []*ruleOption { return []*ruleOption{&degreeOption} }

var degreeOption = ruleOption{bind: bindDegree, given: func(o Options) bool { return o.Degree != 0 }}

func bindDegree(o *Options) describe.Option {
	const exponential = "exp"
	power := describe.Count("degree", &o.Degree, DefaultDegree)
	return describe.Option{
		Key:  power.Key,
		Want: fmt.Sprintf("2 to %d, or %s", MaxDegree, exponential),
		Set: func(value string) bool {
			if value == exponential {
				o.Degree = Exponential
				return true
			}
			return power.Set(value)
		},
		Get: func() string {
			if o.Degree == Exponential {
				return exponential
			}
			return power.Get()
		},
	}
}

func (o Options) degree() int { return cmp.Or(o.Degree, DefaultDegree) }

func (dense) check(o Options) error {
	if o.Self || o.Temperature > 0 {
		return errors.New("rule=dense has no weights, so it takes neither self nor temperature")
	}
	if o.degree() != Exponential && (o.degree() < 2 || o.degree() > MaxDegree) {
		return fmt.Errorf("degree is %d, want 2 to %d, or exp", o.Degree, MaxDegree)
	}
	return nil
}

func (dense) naiveCost(o Options, s describe.Size) describe.Cost {
	const stepsPerTerm = 8
	terms := patternBitCount(s)
	return describe.Cost{Store: terms, Query: usualSteps(o) * stepsPerTerm * terms, Bytes: terms}
}

func (dense) learnNaive(set *impls.Set, c *config) (learned, error) {
	neurons, degree := float64(c.neurons), c.degree()
	bytes := float64(set.Len()) * (neurons + float64(unsafe.Sizeof(State{})))
	if degree != Exponential {
		bytes += 2 * neurons * (float64(unsafe.Sizeof(big.Int{})) + float64(degree)*math.Log2(neurons)/8)
	}
	if err := c.admit("the list of patterns", bytes); err != nil {
		return nil, err
	}
	list := make(patternList, set.Len())
	for rank := range list {
		list[rank] = Encode(c.shape, set.Word(rank))
	}
	if degree == Exponential {
		return naiveExponential{patternList: list}, nil
	}
	f := func(x int) *big.Int { return new(big.Int).Exp(big.NewInt(int64(x)), big.NewInt(int64(degree)), nil) }
	g := make([]big.Int, 2*c.neurons+1)
	for o := -c.neurons; o <= c.neurons; o++ {
		g[o+c.neurons].Sub(f(o+1), f(o-1))
	}
	return naivePower{patternList: list, degree: degree, g: g}, nil
}

type patternList []State

func (list patternList) overlaps(state State) []int {
	overlaps := make([]int, len(list))
	for rank, xi := range list {
		overlaps[rank] = dot(xi, state)
	}
	return overlaps
}

func (list patternList) bytes() int { return heap.Of(list) + len(list)*heap.Of(list[0]) }

// naivePower has F(x) = x^degree, and adds up in integers of any size.
type naivePower struct {
	patternList
	degree int
	g      []big.Int // G(o), at o + N
}

func (d naivePower) fields(state State) func(int) float64 {
	overlaps := d.overlaps(state)
	var plus, minus big.Int // the terms with ξᵢ = +1, and with ξᵢ = -1
	return func(i int) float64 {
		plus.SetInt64(0)
		minus.SetInt64(0)
		for rank, xi := range d.patternList {
			o, sum := overlaps[rank]-int(xi[i]*state[i]), &plus
			if xi[i] < 0 {
				sum = &minus
			}
			sum.Add(sum, &d.g[o+len(state)])
		}
		return float64(plus.Cmp(&minus))
	}
}

func (d naivePower) energy(state State) (energy float64) {
	for _, o := range d.overlaps(state) {
		energy -= math.Pow(float64(o)/float64(len(state)), float64(d.degree))
	}
	return energy
}

func (d naivePower) bytes() int {
	bytes := d.patternList.bytes() + heap.Of(d.g)
	for o := range d.g {
		bytes += heap.Of(d.g[o].Bits())
	}
	return bytes
}

// naiveExponential has F(x) = eˣ, so G(o) is eᵒ times a constant. It first adds up ξᵢ for each o, so
// that equal and opposite terms cancel exactly. The rest it divides by the largest, so that none overflows.
type naiveExponential struct{ patternList }

func (d naiveExponential) fields(state State) func(int) float64 {
	overlaps, neurons := d.overlaps(state), len(state)
	others, counts := make([]int, len(overlaps)), make([]int, 2*neurons+1)
	return func(i int) (sum float64) {
		for rank, xi := range d.patternList {
			others[rank] = overlaps[rank] - int(xi[i]*state[i])
			counts[others[rank]+neurons] += int(xi[i])
		}
		top := -neurons
		for _, o := range others {
			if counts[o+neurons] != 0 {
				top = max(top, o)
			}
		}
		for _, o := range others {
			if counts[o+neurons] != 0 {
				sum += float64(counts[o+neurons]) * math.Exp(float64(o-top))
				counts[o+neurons] = 0
			}
		}
		return sum
	}
}

func (d naiveExponential) energy(state State) float64 {
	overlaps := d.overlaps(state)
	top, sum := slices.Max(overlaps), 0.0
	for _, o := range overlaps {
		sum += math.Exp(float64(o - top))
	}
	return -float64(top) - math.Log(sum)
}

func (dense) fastCost(o Options, s describe.Size) describe.Cost {
	const bitsPerStep = 32
	patterns := patternBitCount(s)
	return describe.Cost{Store: patterns, Query: s.WordBits() + usualSteps(o)*patterns/bitsPerStep, Bytes: patterns / 8}
}

func (dense) learnFast(set *impls.Set, c *config) (synapses, error) {
	if c.degree() == Exponential {
		return newExponentialPatterns(set, c)
	}
	p, err := newPatternBits(set, c)
	return densePatterns{patternBits: p, degree: degree(c.degree())}, err
}

type densePatterns struct {
	*patternBits
	degree degree
}

func (p densePatterns) newFields() fields {
	f := p.newOverlapFields(denseTerms{denseSum: newDenseSum(p.degree, p.neurons, p.count)})
	f.off = p.newWeighing()
	return f
}

type denseTerms struct{ *denseSum }

// weigh splits a pattern's term by whether ξᵢ agrees with Sᵢ. With o its whole
// overlap, a neuron at 0 has a = F(o+1) - F(o-1). One at ±1 has, times two,
// a = F(o+2) - F(o-2) and b = Σ 2F(o) - F(o+2) - F(o-2).
func (t denseTerms) weigh(w *weighing, overlaps []int32, on bool) {
	d := t.degree
	w.round(overlaps, func(o, top float64) (a, b float64) {
		if !on {
			return d.scaled(o+1, top+1) - d.scaled(o-1, top+1), 0
		}
		above, below := d.scaled(o+2, top+2), d.scaled(o-2, top+2)
		return above - below, 2*d.scaled(o, top+2) - above - below
	})
}

func (t denseTerms) exactField(f *overlapFields, i int) float64 {
	spin := f.state.at(i)
	for rank, limb := range f.column(i) {
		value := xi(limb, i)
		t.add(int(f.overlaps[rank])-value*spin, value)
	}
	return t.takeSign()
}

func (t denseTerms) energy(f *overlapFields) (energy float64) {
	for _, o := range f.overlaps[:f.count] {
		energy -= t.degree.scaled(float64(o), float64(f.neurons))
	}
	return energy
}
