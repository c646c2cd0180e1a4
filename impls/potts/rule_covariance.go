package potts

// covariance is the rule of Kanter, and of Tsodyks and Feigel'man: m² times the covariance of two neurons over the words.
var covariance = rule{
	name:   "covariance",
	unit:   1,
	weight: func(m, ci, cj, cij int64) int64 { return m*cij - ci*cj },
	bias:   noBias,
	limit:  func(m float64) float64 { return m * m / 4 },
	bits:   allCountsBits,
	form:   centredForm,
}
