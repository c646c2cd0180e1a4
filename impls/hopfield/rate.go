package hopfield

import (
	"gonum.org/v1/gonum/mat"

	"github.com/mlam/mlam/impls"
)

// A RateRule is the lecture's general expansion of Hebbian learning in the rates
// of the two neurons: dw/dt = A0 + A1Pre·v_pre + A1Post·v_post + A2·v_pre·v_post.
type RateRule struct{ A0, A1Pre, A1Post, A2 float64 }

// Covariance expands the rule dw/dt = a₂(v_pre - ϑ)(v_post - ϑ) of exercise 2.
func Covariance(a2, theta float64) RateRule {
	return RateRule{A0: a2 * theta * theta, A1Pre: -a2 * theta, A1Post: -a2 * theta, A2: a2}
}

// Learn starts from zero weights and shows each pattern for so many seconds, its
// +1 neurons firing at highRate and the others silent. Row i has the weights onto neuron i.
func (r RateRule) Learn(set *impls.Set, highRate, seconds float64, options ...impls.Option) (*mat.Dense, error) {
	neurons := set.Shape().Length * set.Shape().SymbolBits()
	if err := impls.NewLimits(options...).Admit("the weight matrix", realBytes*float64(neurons)*float64(neurons)); err != nil {
		return nil, err
	}
	weights := mat.NewDense(neurons, neurons, nil)
	for rank := range set.Len() {
		rates := make([]float64, neurons)
		for i, value := range Encode(set.Shape(), set.Word(rank)) {
			rates[i] = highRate * float64(value+1) / 2
		}
		for i, post := range rates {
			row := weights.RawRowView(i)
			for j, pre := range rates {
				row[j] += seconds * (r.A0 + r.A1Pre*pre + r.A1Post*post + r.A2*pre*post)
			}
		}
	}
	return weights, nil
}
