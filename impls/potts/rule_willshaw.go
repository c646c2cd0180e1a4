package potts

// willshaw is the clipped rule of Willshaw, Buneman and Longuet-Higgins.
var willshaw = rule{
	name:   "willshaw",
	unit:   1,
	weight: func(_, _, _, cij int64) int64 { return min(cij, 1) },
	bias:   noBias,
	limit:  func(float64) float64 { return 1 },
	bits:   func(_, pairs, _ float64) float64 { return pairs },
	form:   bitForm,
}
