package hopfield

import (
	"math"
	"math/bits"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

type hebb struct{}

func (hebb) name() string           { return "hebb" }
func (hebb) options() []*ruleOption { return nil }
func (hebb) check(Options) error    { return nil }
func (hebb) variants() []string     { return nil } // it is the default

// bits is C(N, 2)·log₂(m + 1): a sum takes one of m + 1 values.
func (hebb) bits(_ Options, s describe.Size) float64 {
	return describe.Pairs(s.WordBits()) * math.Log2(s.Count+1)
}

// hebbCapacity is the lecture's exercise 4: the most patterns for which a stored one is a fixed
// point, with the target's chance that one of its neurons flips. It takes no account of the damage.
func hebbCapacity(o Options, task describe.Task) (words float64, law string) {
	if o.Rule != Hebb || o.Self || o.Clamp || o.Temperature > 0 {
		return 0, ""
	}
	neurons := float64(task.Length * task.SymbolBits())
	margin := math.Erfcinv(2 * task.Target / neurons)
	return neurons / (2 * margin * margin), "N·½·erfc(√(N/2m)) = target, for undamaged words"
}

func (hebb) naiveCost(o Options, s describe.Size) describe.Cost {
	return matrixCost(o, s, s.Count, longBytes)
}

// learnNaive is the paper's Mᵢⱼ = Σ w(i)·w(j), over the words w.
func (hebb) learnNaive(set *impls.Set, c *config) (learned, error) {
	if err := c.admitMatrix(longBytes, 0); err != nil {
		return nil, err
	}
	w := newMatrix[int32, int64](c.neurons)
	for rank := range set.Len() {
		xi := Encode(c.shape, set.Word(rank))
		for i, post := range xi {
			row := w.row(i)
			for j, pre := range xi {
				row[j] += int32(post * pre)
			}
		}
	}
	w.setDiagonal(c.Self)
	return w, nil
}

func (hebb) fastCost(o Options, s describe.Size) describe.Cost {
	const bitsPerStep = 64
	patterns, weights := patternBitCount(s), weightCount(s)
	return describe.Cost{
		Store: patterns,
		Query: s.WordBits() + usualSteps(o)*min(patterns, weights)/bitsPerStep,
		Bytes: min(bytesPerPatternBit*patterns, shortBytes*weights),
	}
}

func (hebb) learnFast(set *impls.Set, c *config) (synapses, error) {
	switch {
	case !matrixIsCheaper(set.Len(), c):
		p, err := newPatternBits(set, c)
		return hebbPatterns{patternBits: p, self: c.Self}, err
	case set.Len() <= math.MaxInt16:
		stride := shortsPerVector * packed.CeilDiv(c.neurons, shortsPerVector)
		return &shortMatrix{neurons: c.neurons, stride: stride, weights: hebbSums[int16](set, c, stride)}, nil
	default:
		return &realMatrix{neurons: c.neurons, weights: hebbSums[float64](set, c, c.neurons)}, nil
	}
}

// matrixIsCheaper weighs time against memory. The matrix is the faster from about
// m = N on, and the smaller from m = 7·N, or 28·N once its weights are long. One
// neuron at a time, or without vector code, overlaps fall behind sooner.
func matrixIsCheaper(m int, c *config) bool {
	const tiny = 16
	weightBytes := shortBytes
	if m > math.MaxInt16 {
		weightBytes = realBytes
	}
	switch {
	case c.admitMatrix(float64(weightBytes), 0) != nil:
		return false
	case c.neurons <= tiny:
		return true
	case c.Async || c.Temperature > 0:
		return 3*m >= 2*c.neurons
	case !kernel.Vectorised():
		return m >= 2*c.neurons
	}
	return m >= 2*weightBytes*c.neurons
}

// hebbSums fills rows of stride weights with Hebb's sums: m less twice the
// number of patterns in which two neurons differ.
func hebbSums[W int16 | float64](set *impls.Set, c *config, stride int) []W {
	codec := packed.NewCodec(c.shape)
	limbs, pattern := limbsFor(set.Len()), newSpins(c.neurons)
	histories := make([]uint64, c.neurons*limbs) // each neuron's bit in every pattern
	for rank := range set.Len() {
		pattern.encode(&codec, set.Word(rank))
		for i := range c.neurons {
			histories[i*limbs+rank/64] |= uint64(bit(pattern.up, i)) << (rank % 64)
		}
	}
	weights := make([]W, c.neurons*stride)
	for i := range c.neurons {
		for j := range i {
			differ, other := 0, histories[j*limbs:][:limbs]
			for k, limb := range histories[i*limbs:][:limbs] {
				differ += bits.OnesCount64(limb ^ other[k])
			}
			weights[i*stride+j], weights[j*stride+i] = W(set.Len()-2*differ), W(set.Len()-2*differ)
		}
		if c.Self {
			weights[i*stride+i] = W(set.Len())
		}
	}
	return weights
}

// hebbPatterns gives the fields from the overlaps, as the lecture does: hᵢ = Σ ξᵢ·o, over the patterns.
type hebbPatterns struct {
	*patternBits
	self bool
}

func (p hebbPatterns) newFields() fields { return p.newOverlapFields(p) }

func (p hebbPatterns) weight(i, j int) float64 {
	if i == j && !p.self {
		return 0
	}
	differ := 0
	for row := range p.rows {
		differ += bits.OnesCount32(p.codes[p.codeAt(i, row)] ^ p.codes[p.codeAt(j, row)])
	}
	return float64(p.count - 2*differ)
}

// diagonal returns the part of wᵢᵢ that each pattern's overlap has, and that must come out of it.
func (p hebbPatterns) diagonal() int {
	if p.self {
		return 0
	}
	return 1
}

// exactLimit is the m·N up to which the factors are used as they are. Tests lower it.
var exactLimit = sumLimit

// weigh makes a the overlap. A b of -m takes the diagonal out.
func (p hebbPatterns) weigh(w *weighing, overlaps []int32, _ bool) {
	if p.count > exactLimit/(p.neurons+1) {
		w.round(overlaps, func(o, _ float64) (a, b float64) { return o, float64(-p.diagonal()) })
		return
	}
	copy(w.factors, overlaps)
	w.bias, w.slack = int32(-p.diagonal()*p.count), 0
}

func (p hebbPatterns) exactField(f *overlapFields, i int) float64 {
	h := -int64(p.diagonal() * p.count * f.state.at(i))
	for rank, limb := range p.column(i) {
		h += int64(f.overlaps[rank]) * int64(xi(limb, i))
	}
	return float64(h)
}

// energy is -½ Σ o² over the patterns, less the diagonal's part.
func (p hebbPatterns) energy(f *overlapFields) (energy float64) {
	onDiagonal := float64(p.diagonal() * f.state.countOn())
	for _, o := range f.overlaps[:p.count] {
		energy -= (float64(o)*float64(o) - onDiagonal) / 2
	}
	return energy
}
