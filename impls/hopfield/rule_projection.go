package hopfield

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
)

// projection makes the weights N times the projection on the span of the patterns. A pattern
// adds nothing to the span if its part outside is no longer than rounding·N.
type projection struct{}

// orthogonalisations is how often the span is taken out of a pattern: twice leaves it orthogonal to working precision.
const orthogonalisations = 2

func (projection) name() string                            { return "projection" }
func (projection) options() []*ruleOption                  { return nil }
func (projection) check(Options) error                     { return nil }
func (projection) variants() []string                      { return []string{"rule=projection"} }
func (projection) bits(_ Options, s describe.Size) float64 { return realMatrixBits(s) }

func (projection) naiveCost(o Options, s describe.Size) describe.Cost {
	const passesPerPattern = orthogonalisations + 1
	return matrixCost(o, s, passesPerPattern*s.Count, realBytes)
}

// learnNaive is Greville's recursion: with r = ξ - Pξ, the projection P gains r·rᵀ/|r|².
func (projection) learnNaive(set *impls.Set, c *config) (learned, error) {
	if err := c.admitMatrix(realBytes, 0); err != nil {
		return nil, err
	}
	p := newMatrix[float64, float64](c.neurons)
	r, inSpan := make([]float64, c.neurons), make([]float64, c.neurons)
	for rank, dimension := 0, 0; rank < set.Len() && dimension < c.neurons; rank++ {
		for i, value := range Encode(c.shape, set.Word(rank)) {
			r[i] = float64(value)
		}
		for range orthogonalisations {
			for i := range inSpan {
				inSpan[i] = floats.Dot(p.row(i), r)
			}
			floats.Sub(r, inSpan)
		}
		square := floats.Dot(r, r)
		if math.Sqrt(square) <= rounding*float64(c.neurons) {
			continue
		}
		dimension++
		for i := range r {
			row := p.row(i)
			for j := range row {
				row[j] += r[i] * r[j] / square
			}
		}
	}
	floats.Scale(float64(c.neurons), p.entries)
	p.allowForRounding()
	p.setDiagonal(c.Self)
	return p, nil
}

func (projection) fastCost(o Options, s describe.Size) describe.Cost {
	return roundedCost(o, s, s.Count, realBytes)
}

// learnFast computes N·QᵀQ, where Gram and Schmidt's method makes the rows of Q an orthonormal basis of the span.
func (projection) learnFast(set *impls.Set, c *config) (synapses, error) {
	size, mostRows := c.neurons, min(set.Len(), c.neurons)
	if err := c.admitMatrix(realBytes, realBytes*float64(mostRows)*float64(size)); err != nil {
		return nil, err
	}
	basis := blas64.General{Cols: size, Stride: size, Data: make([]float64, mostRows*size)}
	rest, read := make([]float64, size), realPatterns(set, c)
	for rank := 0; rank < set.Len() && basis.Rows < size; rank++ {
		read(rest, rank)
		for range orthogonalisations {
			for k := range basis.Rows {
				direction := basis.Data[k*size:][:size]
				floats.AddScaled(rest, -floats.Dot(rest, direction), direction)
			}
		}
		if norm := floats.Norm(rest, 2); norm > rounding*float64(size) {
			floats.ScaleTo(basis.Data[basis.Rows*size:][:size], 1/norm, rest)
			basis.Rows++
		}
	}
	upper := blas64.Symmetric{Uplo: blas.Upper, N: size, Stride: size, Data: make([]float64, size*size)}
	blas64.Syrk(blas.Trans, float64(size), basis, 0, upper)
	return withRounding(fromUpperTriangle(upper.Data, c), set, c), nil
}
