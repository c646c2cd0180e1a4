package hopfield

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// shortsPerVector is what the length of a row of a shortMatrix is a multiple of.
const shortsPerVector = 8

// A shortMatrix holds Hebb's sums of up to 32,767 patterns. It is chosen only
// for m ≥ 2N/3 or a tiny N, so a field fits 32 bits.
type shortMatrix struct {
	neurons, stride int
	weights         []int16
}

func (m *shortMatrix) weight(i, j int) float64 { return float64(m.weights[i*m.stride+j]) }
func (m *shortMatrix) bytes() int              { return heap.Of(m.weights) }

func (m *shortMatrix) newFields() fields {
	return &shortFields{shortMatrix: m, summed: newSpins(m.neurons), sums: heap.Scratch[int32](64 * limbsFor(m.neurons))}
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
func (f *shortFields) energy() float64     { return energyOf(&f.summed, f.neurons, f.field) }

// energyOf returns -½ Σᵢ Sᵢhᵢ.
func energyOf(state *spins, neurons int, field func(i int) float64) (energy float64) {
	for i := range neurons {
		energy -= float64(state.at(i)) * field(i) / 2
	}
	return energy
}

// A realMatrix holds real weights, or sums too large for a shortMatrix, which
// float64 keeps exactly.
type realMatrix struct {
	neurons int
	weights []float64
	zero    []float64 // for each neuron, the size up to which a field counts as 0; nil if the weights are exact
}

// realMatrixBits is the size of C(N, 2) real weights.
func realMatrixBits(s describe.Size) float64 { return describe.Pairs(s.WordBits()) * 8 * realBytes }

// fromUpperTriangle completes a symmetric matrix of weights that have errors of rounding.
func fromUpperTriangle(weights []float64, c *config) *realMatrix {
	m := &realMatrix{neurons: c.neurons, weights: weights, zero: make([]float64, c.neurons)}
	for i := range c.neurons {
		row := m.row(i)
		for j := range i {
			row[j] = m.row(j)[i]
		}
		m.zero[i] = rounding * floats.Norm(row, 1)
		if !c.Self {
			row[i] = 0
		}
	}
	return m
}

func (m *realMatrix) row(i int) []float64     { return m.weights[i*m.neurons:][:m.neurons] }
func (m *realMatrix) weight(i, j int) float64 { return m.row(i)[j] }
func (m *realMatrix) bytes() int              { return heap.Of(m.weights) + heap.Of(m.zero) }

// round returns the field on neuron i, or 0 if it is only an error of rounding.
func (m *realMatrix) round(i int, field float64) float64 {
	if m.zero != nil && math.Abs(field) <= m.zero[i] {
		return 0
	}
	return field
}

func (m *realMatrix) newFields() fields {
	return &realFields{realMatrix: m, summed: newSpins(m.neurons), sums: heap.Scratch[float64](m.neurons)}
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

func (f *realFields) field(i int) float64 { return f.round(i, f.sums[i]) }
func (f *realFields) energy() float64     { return energyOf(&f.summed, f.neurons, f.field) }

func (f *realFields) signs(up []uint64) {
	setEach(up, f.neurons, func(i int) bool { return f.field(i) >= 0 })
}
