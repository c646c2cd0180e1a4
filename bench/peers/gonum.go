package peers

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/hopfield"
)

// blasHopfield is the default Hopfield model for binary words on gonum's BLAS, in
// float32, which is its faster type and exact at these sizes.
type blasHopfield struct {
	shape   impls.Shape
	matrix  blas32.General // the weights, or the patterns
	overlap bool
	scratch sync.Pool
}

func newGonumOverlap(set *impls.Set) (impls.Memory, error) {
	return &blasHopfield{shape: set.Shape(), matrix: patterns(set), overlap: true}, nil
}

func newGonumMatrix(set *impls.Set) (impls.Memory, error) {
	x, n := patterns(set), set.Shape().Length
	w := blas32.General{Rows: n, Cols: n, Stride: n, Data: make([]float32, n*n)}
	blas32.Gemm(blas.Trans, blas.NoTrans, 1, x, x, 0, w)
	for i := range n {
		w.Data[i*n+i] = 0
	}
	return &blasHopfield{shape: set.Shape(), matrix: w}, nil
}

func patterns(set *impls.Set) blas32.General {
	n := set.Shape().Length
	x := blas32.General{Rows: set.Len(), Cols: n, Stride: n, Data: make([]float32, set.Len()*n)}
	for rank := range set.Len() {
		setSpins(x.Data[rank*n:], set.Word(rank))
	}
	return x
}

func setSpins(dst []float32, word impls.Word) {
	spins := [4]float32{-1, 1}
	for i, symbol := range word {
		dst[i] = spins[symbol&3]
	}
}

func vector(data []float32) blas32.Vector { return blas32.Vector{N: len(data), Inc: 1, Data: data} }

type blasScratch struct{ state, last, beforeLast, overlaps []float32 }

func (m *blasHopfield) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.shape.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	s, _ := m.scratch.Get().(*blasScratch)
	if n := len(query); s == nil {
		s = &blasScratch{make([]float32, n), make([]float32, n), make([]float32, n), make([]float32, m.matrix.Rows)}
	}
	defer m.scratch.Put(s)
	setSpins(s.state, query)
	clear(s.last)
	outcome := impls.Capped
	for step := 0; step < hopfield.DefaultSteps && outcome == impls.Capped; step++ {
		s.state, s.last, s.beforeLast = s.beforeLast, s.state, s.last
		m.step(s)
		if slices.Equal(s.state, s.last) {
			outcome = impls.Found
		} else if slices.Equal(s.state, s.beforeLast) {
			outcome = impls.Cycle
		}
	}
	for i, spin := range s.state {
		dst[i] = impls.Symbol(spin+1) / 2
	}
	return outcome, nil
}

func (m *blasHopfield) step(s *blasScratch) {
	if m.overlap {
		copy(s.state, s.last)
		blas32.Gemv(blas.NoTrans, 1, m.matrix, vector(s.last), 0, vector(s.overlaps))
		blas32.Gemv(blas.Trans, 1, m.matrix, vector(s.overlaps), -float32(m.matrix.Rows), vector(s.state))
	} else {
		blas32.Gemv(blas.NoTrans, 1, m.matrix, vector(s.last), 0, vector(s.state))
	}
	for i, field := range s.state {
		s.state[i] = float32(int32(field)>>31 | 1)
	}
}

func (m *blasHopfield) Bytes() int { return 4 * len(m.matrix.Data) }
