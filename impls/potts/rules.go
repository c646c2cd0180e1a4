package potts

import "math"

// A Rule is a way to learn. The zero Rule is Covariance if the layout is Clustered, and Willshaw if it is Sparse.
type Rule uint8

// The rules.
const (
	Willshaw   Rule = iota + 1 // 1 if cᵢⱼ > 0
	Amari                      // cᵢⱼ
	Covariance                 // m·cᵢⱼ − cᵢcⱼ
	BCPNN                      // ln(m·cᵢⱼ/cᵢcⱼ), with a bias of ln(cⱼ/m)
)

var rules = [...]*rule{Willshaw: &willshaw, Amari: &amari, Covariance: &covariance, BCPNN: &bcpnn}

// A rule gives weights and biases as whole multiples of its unit, so that all sums are exact.
type rule struct {
	name   string
	unit   float64
	weight func(m, ci, cj, cij int64) int64
	bias   func(m, cj int64) int64
	limit  func(m float64) float64 // on the magnitude of any weight or bias

	bits func(m, pairs, neurons float64) float64 // the model's size, if so many pairs of neurons have a weight
	form form
}

// A form is what [Bitpacked] keeps for each pair of neurons.
type form uint8

const (
	weightForm  form = iota // the weight, which suits any rule that fits an int32 and gives unused neurons no weight
	bitForm                 // whether cᵢⱼ > 0, which is the weight
	countForm               // cᵢⱼ, which is the weight
	centredForm             // cᵢⱼ, where the weight is m·cᵢⱼ − cᵢcⱼ
)

func noBias(_, _ int64) int64 { return 0 }

// allCountsBits is the size of every cᵢⱼ and cᵢ, from which the weights of any rule follow.
func allCountsBits(m, pairs, neurons float64) float64 { return (pairs + neurons) * math.Log2(m+1) }
