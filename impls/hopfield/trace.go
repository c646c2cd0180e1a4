package hopfield

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/mlam/mlam/impls"
)

// A Step is the network at one moment of a retrieval.
type Step struct {
	State State
	Word  impls.Word // what the state spells

	// Energy is -½ Σᵢⱼ wᵢⱼSᵢSⱼ. Under Dense it is -Σ (o/N)^d over the patterns'
	// overlaps o, or -log Σ eᵒ if the degree is Exponential.
	Energy float64
}

// Trace retrieves query, and returns the start and the network after each step.
func (n *Network) Trace(query impls.Word) ([]Step, impls.Outcome, error) {
	var steps []Step
	outcome, err := n.retrieve(make(impls.Word, len(query)), query, func(r *run) {
		step := Step{make(State, n.neurons), slices.Clone(query), r.energy()}
		r.state.unpack(step.State)
		if steps != nil {
			r.state.decode(&n.codec, step.Word)
		}
		steps = append(steps, step)
	})
	return steps, outcome, err
}

// Steps implements [impls.Tracer]. An overlap is the lecture's Σᵢ ξᵢSᵢ/N.
func (n *Network) Steps(_ context.Context, query impls.Word) ([]impls.Step, error) {
	trace, _, err := n.Trace(query)
	steps := make([]impls.Step, len(trace))
	for i, step := range trace {
		overlap := func(stored impls.Word) float64 {
			return float64(dot(Encode(n.codec.Shape, stored), step.State)) / float64(n.neurons)
		}
		steps[i] = impls.Step{Active: step.Word.Active(), Energy: step.Energy, Overlap: overlap}
	}
	return steps, err
}

func (r *run) energy() (energy float64) {
	if r.options.Rule == Dense {
		return r.fields.(interface{ denseEnergy() float64 }).denseEnergy()
	}
	for i := range r.neurons {
		energy -= float64(r.state.at(i)) * r.field(i) / 2
	}
	return energy
}

// Overlaps returns the lecture's overlap Σᵢ ξᵢSᵢ/N of a state with each pattern, by rank.
func Overlaps(set *impls.Set, state State) []float64 {
	overlaps := make([]float64, set.Len())
	for rank := range overlaps {
		overlaps[rank] = float64(dot(Encode(set.Shape(), set.Word(rank)), state)) / float64(len(state))
	}
	return overlaps
}

// Weights returns a copy of the weight matrix, if that fits the budget. Storkey's
// weights grow exponentially when m is far above N, and are then scaled down.
func (n *Network) Weights() (*mat.SymDense, error) {
	if n.options.Rule == Dense {
		return nil, errors.New("a dense memory has no weight matrix")
	}
	if err := n.admitMatrix(8); err != nil {
		return nil, err
	}
	weights := make([]float64, n.neurons*n.neurons)
	for k := range weights {
		weights[k] = n.synapses.weight(k/n.neurons, k%n.neurons)
	}
	return mat.NewSymDense(n.neurons, weights), nil
}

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
	if err := impls.NewLimits(options...).Admit("the weight matrix", 8*float64(neurons)*float64(neurons)); err != nil {
		return nil, err
	}
	weights := mat.NewDense(neurons, neurons, nil)
	for rank := range set.Len() {
		rates := realPattern(set, rank)
		for i := range rates {
			rates[i] = highRate * (rates[i] + 1) / 2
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
