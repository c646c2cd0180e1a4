package potts

import "math"

// amari is Amari's rule, which counts the words that use both neurons.
var amari = rule{
	name:   "amari",
	unit:   1,
	weight: func(_, _, _, cij int64) int64 { return cij },
	bias:   noBias,
	limit:  func(m float64) float64 { return m },
	bits:   func(m, pairs, _ float64) float64 { return pairs * math.Log2(m+1) },
	form:   countForm,
}
