package hopfield

import (
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// hebbSums fills rows of stride weights with Hebb's sums: m less twice the
// number of patterns in which two neurons differ.
func hebbSums[W int16 | float64](n *Network, set *impls.Set, stride int) []W {
	limbs, pattern := limbsFor(set.Len()), newSpins(n.neurons)
	histories := make([]uint64, n.neurons*limbs) // each neuron's bit in every pattern
	for rank := range set.Len() {
		pattern.encode(&n.codec, set.Word(rank))
		for i := range n.neurons {
			histories[i*limbs+rank/64] |= uint64(bit(pattern.up, i)) << (rank % 64)
		}
	}
	weights := make([]W, n.neurons*stride)
	for i := range n.neurons {
		for j := range i {
			differ, other := 0, histories[j*limbs:][:limbs]
			for k, limb := range histories[i*limbs:][:limbs] {
				differ += bits.OnesCount64(limb ^ other[k])
			}
			weights[i*stride+j], weights[j*stride+i] = W(set.Len()-2*differ), W(set.Len()-2*differ)
		}
		if n.options.Self {
			weights[i*stride+i] = W(set.Len())
		}
	}
	return weights
}

// A shortMatrix holds Hebb's sums of up to 32,767 patterns. It is chosen only
// for m ≥ 2N/3 or a tiny N, so a field fits 32 bits.
type shortMatrix struct {
	neurons, stride int
	weights         []int16
}

func learnShortMatrix(n *Network, set *impls.Set) *shortMatrix {
	stride := 8 * packed.CeilDiv(n.neurons, 8)
	return &shortMatrix{n.neurons, stride, hebbSums[int16](n, set, stride)}
}

func (m *shortMatrix) weight(i, j int) float64 { return float64(m.weights[i*m.stride+j]) }
func (m *shortMatrix) bytes() int              { return heap.Of(m.weights) }

func (m *shortMatrix) newFields() fields {
	return &shortFields{m, newSpins(m.neurons), make([]int32, 64*limbsFor(m.neurons))}
}

type shortFields struct {
	*shortMatrix
	summed spins // the state that sums are the fields of
	sums   []int32
}

func (f *shortFields) observe(state *spins, fresh bool) {
	if fresh {
		f.summed.clear()
		clear(f.sums)
	}
	for j, change := range f.summed.follow(state) {
		kernel.AddScaled(f.sums[:f.stride], f.weights[j*f.stride:], int32(change))
	}
}

func (f *shortFields) field(i int) float64 { return float64(f.sums[i]) }
func (f *shortFields) signs(up []uint64)   { kernel.AtLeast(up, f.sums, 0) }

// A realMatrix holds real weights, or sums too large for a shortMatrix, which
// float64 keeps exactly.
type realMatrix struct {
	neurons int
	weights []float64
	zero    tolerances
}

func (m *realMatrix) row(i int) []float64     { return m.weights[i*m.neurons:][:m.neurons] }
func (m *realMatrix) weight(i, j int) float64 { return m.row(i)[j] }
func (m *realMatrix) bytes() int              { return heap.Of(m.weights) + heap.Of(m.zero) }

func (m *realMatrix) newFields() fields {
	return &realFields{m, newSpins(m.neurons), make([]float64, m.neurons)}
}

type realFields struct {
	*realMatrix
	summed spins
	sums   []float64
}

func (f *realFields) observe(state *spins, fresh bool) {
	if fresh {
		f.summed.clear()
		clear(f.sums)
	}
	for j, change := range f.summed.follow(state) {
		floats.AddScaled(f.sums, float64(change), f.row(j))
	}
}

func (f *realFields) field(i int) float64 { return f.zero.round(i, f.sums[i]) }

func (f *realFields) signs(up []uint64) {
	setEach(up, f.neurons, func(i int) bool { return f.field(i) >= 0 })
}
