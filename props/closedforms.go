package props

import (
	"math"

	"github.com/mlam/mlam/impls"
)

// setError returns the ML error of a tiny set: the weight of the words that
// share an erased form with one of an earlier rank.
func setError(set *impls.Set, r int) float64 {
	var lost, sent float64
	for rank := range set.Len() {
		for query := range erasures(set.Word(rank), r) {
			if sent += set.Weight(rank); fitsBefore(set, rank, query) {
				lost += set.Weight(rank)
			}
		}
	}
	return lost / sent
}

// meanError is 1 minus equation (2), for a tiny shape.
func meanError(shape impls.Shape, count, r int) float64 {
	space, fitting := float64(spaceSize(shape)), math.Pow(float64(shape.Alphabet), float64(r))
	noneFits := 1.0
	for i := range count {
		noneFits *= max(0, space-fitting-float64(i)) / (space - float64(i))
	}
	return 1 - space/fitting/float64(count)*(1-noneFits)
}
