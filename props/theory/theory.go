// Package theory has the closed forms of Gripon and Rabbat's paper and of
// Gerstner's lecture, good to at least 8 digits however large Aⁿ is.
//
// An [Ensemble] gives what holds on average over uniform random sets, [SetError]
// the exact ML error of one set, and [Flip] the Hopfield network's. Where a
// formula departs from the printed one, impls/README.md says why.
package theory

import (
	"fmt"
	"math"
	"math/big"

	"github.com/mlam/mlam/impls"
)

// An Ensemble is the setting of Theorem 4: a set drawn uniformly from all sets
// of m words of a shape, and queries with r erasures at uniform positions.
type Ensemble struct {
	shape  impls.Shape
	count  int64
	erased int

	space   *big.Float // Aⁿ
	fitting *big.Float // Aʳ, the words of the space that fit a query
}

// New returns an error if m or r is impossible for the shape. The alphabet may
// be larger than a memory's.
func New(shape impls.Shape, count int64, erased int) (Ensemble, error) {
	switch {
	case shape.Alphabet < 2:
		return Ensemble{}, fmt.Errorf("alphabet size is %d, want 2 or more", shape.Alphabet)
	case shape.Length < 1 || shape.Length > impls.MaxLength:
		return Ensemble{}, fmt.Errorf("word length %d is outside 1 to %d", shape.Length, impls.MaxLength)
	case erased < 0 || erased > shape.Length:
		return Ensemble{}, fmt.Errorf("cannot erase %d symbols of a word of length %d", erased, shape.Length)
	case count < 1:
		return Ensemble{}, fmt.Errorf("count is %d, want 1 or more", count)
	}
	alphabet := integer(int64(shape.Alphabet))
	e := Ensemble{shape: shape, count: count, erased: erased, space: power(alphabet, shape.Length), fitting: power(alphabet, erased)}
	if integer(count).Cmp(e.space) > 0 {
		return Ensemble{}, fmt.Errorf("there are only %.0f words with A=%d and n=%d, so no set has %d",
			e.space, shape.Alphabet, shape.Length, count)
	}
	return e, nil
}

// Neurons returns N = n·⌈log₂A⌉, the size of a Hopfield network for the shape.
func (e Ensemble) Neurons() int { return e.shape.Length * e.shape.SymbolBits() }

// GBNNDensity returns the share of possible edges that a GBNN has, 1 - (1 - 1/A²)^m.
// It takes the words as independent, which holds while m is far below Aⁿ.
func (e Ensemble) GBNNDensity() float64 {
	return atLeastOne(math.Pow(float64(e.shape.Alphabet), -2), float64(e.count))
}

// GBNNAmbiguity returns the chance that one step of a GBNN leaves a wrong neuron
// active, 1 - (1 - d^(n-r))^((A-1)r). It takes the edges as independent, and so
// runs 1 to 3 points low at middle loads.
func (e Ensemble) GBNNAmbiguity() Number {
	wrongNeurons := float64(e.shape.Alphabet-1) * float64(e.erased)
	survives := power(exact(e.GBNNDensity()), e.shape.Length-e.erased)
	const tiny = 1e-100 // below this the first-order term has every digit, and it keeps them past float64's range
	if wrongNeurons == 0 || rounded(survives) < tiny {
		return number(mul(survives, exact(wrongNeurons)))
	}
	return Float(atLeastOne(rounded(survives), wrongNeurons))
}

// atLeastOne returns 1 - (1 - chance)^tries.
func atLeastOne(chance, tries float64) float64 { return -math.Expm1(tries * math.Log1p(-chance)) }
