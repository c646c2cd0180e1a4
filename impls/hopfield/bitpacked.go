package hopfield

import (
	"math"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// NewBitpacked stores set in the cheaper of two forms. With few patterns it keeps
// their bits, and gets the fields from popcount overlaps in O(m·N). With many, or
// with real weights, it keeps a matrix, and a step reads only the rows of the
// neurons that flipped.
func NewBitpacked(set *impls.Set, o Options, options ...impls.Option) (*Network, error) {
	return newNetwork(set, o, options, func(n *Network, set *impls.Set) (synapses, error) {
		switch m := set.Len(); {
		case o.Rule == Storkey || o.Rule == Projection:
			return learnReal(n, set)
		case o.Rule == Dense || !n.matrixIsCheaper(m):
			return learnPatternBits(n, set)
		case m <= math.MaxInt16:
			return learnShortMatrix(n, set), nil
		default:
			return &realMatrix{neurons: n.neurons, weights: hebbSums[float64](n, set, n.neurons)}, nil
		}
	})
}

// matrixIsCheaper weighs time against memory. The matrix is the faster from about
// m = N on, and the smaller from m = 7·N, or 28·N once its weights are long. One
// neuron at a time, or without vector code, overlaps fall behind sooner.
func (n *Network) matrixIsCheaper(m int) bool {
	const tiny = 16
	weightBytes := 2
	if m > math.MaxInt16 {
		weightBytes = 8
	}
	switch {
	case n.admitMatrix(float64(weightBytes)) != nil:
		return false
	case n.neurons <= tiny:
		return true
	case n.options.Async || n.options.Temperature > 0:
		return 3*m >= 2*n.neurons
	case !kernel.Vectorised():
		return m >= 2*n.neurons
	}
	return m >= 2*weightBytes*n.neurons
}
