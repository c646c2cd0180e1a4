package hopfield

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"github.com/mlam/mlam/impls"
)

// rounding is the relative size up to which a result counts as an error of rounding.
const rounding = 1e-9

// tolerances say, for each neuron, up to what size its field counts as 0, so that
// answers do not depend on the order of a sum or on the CPU. Exact weights have none.
type tolerances []float64

func (t tolerances) round(i int, field float64) float64 {
	if t != nil && math.Abs(field) <= t[i] {
		return 0
	}
	return field
}

// learnReal learns by Storkey's rule or by projection.
func learnReal(n *Network, set *impls.Set) (*realMatrix, error) {
	size := n.neurons
	w := &realMatrix{neurons: size}
	scratch := float64(set.Len()) * orderBytesPerWord
	if n.options.Rule == Projection {
		scratch = 8 * float64(min(set.Len(), size)) * float64(size) // the basis
	}
	if err := n.admitMatrix(8 + scratch/float64(size)/float64(size)); err != nil {
		return w, err
	}
	w.weights, w.zero = make([]float64, size*size), make(tolerances, size)
	upper := blas64.Symmetric{Uplo: blas.Upper, N: size, Stride: size, Data: w.weights}
	if n.options.Rule == Storkey {
		storkey(upper, set, LearningOrder(set, n.options))
	} else {
		projection(upper, set)
	}
	for i := range size {
		row := w.row(i)
		for j := range i {
			row[j] = w.row(j)[i]
		}
		// The diagonal counts: where the patterns span everything, the rest is only rounding.
		w.zero[i] = rounding * floats.Norm(row, 1)
		if !n.options.Self {
			row[i] = 0
		}
	}
	return w, nil
}

func realPattern(set *impls.Set, rank int) []float64 {
	state := Encode(set.Shape(), set.Word(rank))
	pattern := make([]float64, len(state))
	for i, value := range state {
		pattern[i] = float64(value)
	}
	return pattern
}

func vector(data []float64) blas64.Vector { return blas64.Vector{N: len(data), Inc: 1, Data: data} }

// storkey adds ξᵢξⱼ - ξᵢhⱼᵢ - hᵢⱼξⱼ to wᵢⱼ for each pattern, where N·hᵢⱼ is the field
// on i from all but i and j. With hᵢ the field from all but i, that is a change of
// rank two, ξᵢξⱼ - (ξᵢhⱼ + hᵢξⱼ)/N, plus 2wᵢⱼ/N off the diagonal: O(N²) a pattern.
func storkey(w blas64.Symmetric, set *impls.Set, order []int) {
	const tooLarge = 0x1p400
	size := float64(w.N)
	fields, diagonal := make([]float64, w.N), make([]float64, w.N)
	hebb := 1.0 // shrinks with the weights when they are rescaled
	for _, rank := range order {
		pattern := realPattern(set, rank)
		blas64.Symv(1, w, vector(pattern), 0, vector(fields))
		largest := 0.0
		for i, xi := range pattern {
			row := w.Data[i*w.N+i : (i+1)*w.N]
			floats.Scale(1+2/size, row)
			diagonal[i] += hebb - 2*xi*fields[i]/size
			fields[i] = hebb*xi/2 - fields[i]/size
			largest = max(largest, floats.Norm(row, 1))
		}
		blas64.Syr2(1, vector(pattern), vector(fields), w)
		for i := range w.N {
			w.Data[i*w.N+i] = 0
		}
		if largest > tooLarge {
			floats.Scale(0x1p-100, w.Data)
			floats.Scale(0x1p-100, diagonal)
			hebb *= 0x1p-100
		}
	}
	for i, weight := range diagonal {
		w.Data[i*w.N+i] = weight
	}
}

// projection sets w to N·QᵀQ, where the rows of Q are an orthonormal basis of the
// patterns' span. A pattern that depends on earlier ones adds nothing to it.
func projection(w blas64.Symmetric, set *impls.Set) {
	basis := blas64.General{Cols: w.N, Stride: w.N, Data: make([]float64, min(set.Len(), w.N)*w.N)}
	for rank := 0; rank < set.Len() && basis.Rows < w.N; rank++ {
		rest := realPattern(set, rank)
		for range 2 { // Gram-Schmidt twice is orthogonal to working precision
			for k := range basis.Rows {
				direction := basis.Data[k*w.N:][:w.N]
				floats.AddScaled(rest, -floats.Dot(rest, direction), direction)
			}
		}
		if norm := floats.Norm(rest, 2); norm > rounding*float64(w.N) {
			floats.ScaleTo(basis.Data[basis.Rows*w.N:][:w.N], 1/norm, rest)
			basis.Rows++
		}
	}
	blas64.Syrk(blas.Trans, float64(w.N), basis, 0, w)
}
