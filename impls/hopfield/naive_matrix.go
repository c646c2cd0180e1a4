package hopfield

import (
	"math"

	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/internal/heap"
)

// A matrix is what the naive forms learn: weights of type W, which add up in type Sum.
type matrix[W int32 | int64 | float64, Sum int64 | float64] struct {
	neurons int
	entries []W
	zero    []float64 // for each neuron, the size up to which a field counts as 0
}

func newMatrix[W int32 | int64 | float64, Sum int64 | float64](neurons int) *matrix[W, Sum] {
	return &matrix[W, Sum]{neurons: neurons, entries: make([]W, neurons*neurons), zero: make([]float64, neurons)}
}

// matrixCost is the cost of a matrix that takes so many passes to learn.
func matrixCost(o Options, s describe.Size, passes, bytesPerWeight float64) describe.Cost {
	weights := weightCount(s)
	return describe.Cost{Store: passes * weights, Query: usualSteps(o) * weights, Bytes: bytesPerWeight * weights}
}

func (w *matrix[W, Sum]) row(i int) []W           { return w.entries[i*w.neurons:][:w.neurons] }
func (w *matrix[W, Sum]) weight(i, j int) float64 { return float64(w.row(i)[j]) }
func (w *matrix[W, Sum]) bytes() int              { return heap.Of(w.entries) + heap.Of(w.zero) }

// allowForRounding sets the size up to which each field counts as 0. The diagonal has a
// part in it: where the patterns span everything, the other weights are only rounding.
func (w *matrix[W, Sum]) allowForRounding() {
	for i := range w.neurons {
		size := 0.0
		for _, weight := range w.row(i) {
			size += math.Abs(float64(weight))
		}
		w.zero[i] = rounding * size
	}
}

// setDiagonal clears the diagonal, unless it is to be kept.
func (w *matrix[W, Sum]) setDiagonal(keep bool) {
	if keep {
		return
	}
	for i := range w.neurons {
		w.row(i)[i] = 0
	}
}

// field is hᵢ = Σⱼ wᵢⱼSⱼ.
func (w *matrix[W, Sum]) field(state State, i int) float64 {
	var h Sum
	for j, weight := range w.row(i)[:len(state)] {
		h += Sum(weight) * Sum(state[j])
	}
	if math.Abs(float64(h)) <= w.zero[i] {
		return 0
	}
	return float64(h)
}

func (w *matrix[W, Sum]) fields(state State) func(int) float64 {
	return func(i int) float64 { return w.field(state, i) }
}

// energy is -½ Σᵢⱼ wᵢⱼSᵢSⱼ.
func (w *matrix[W, Sum]) energy(state State) (energy float64) {
	for i, value := range state {
		energy -= float64(value) * w.field(state, i) / 2
	}
	return energy
}
