package hopfield

import (
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
)

// NewNaive stores set as the definition has it: a full matrix, which each step
// multiplies by the state. Under Dense it keeps the patterns.
func NewNaive(set *impls.Set, o Options, options ...impls.Option) (*Network, error) {
	return newNetwork(set, o, options, func(n *Network, set *impls.Set) (synapses, error) {
		switch o.Rule {
		case Hebb:
			return learnHebb(n, set)
		case Dense:
			return learnPatterns(n, set)
		default:
			w, err := learnReal(n, set)
			return &matrix[float64, float64]{n.neurons, w.weights, w.zero}, err
		}
	})
}

// A matrix holds weights of type W, and adds them up in type Sum.
type matrix[W int32 | float64, Sum int64 | float64] struct {
	neurons int
	weights []W
	zero    tolerances
}

// learnHebb computes the paper's Mᵢⱼ = Σ w(i)·w(j), over the words w.
func learnHebb(n *Network, set *impls.Set) (synapses, error) {
	if err := n.admitMatrix(4); err != nil {
		return nil, err
	}
	m := &matrix[int32, int64]{neurons: n.neurons, weights: make([]int32, n.neurons*n.neurons)}
	for rank := range set.Len() {
		pattern := Encode(set.Shape(), set.Word(rank))
		for i, post := range pattern {
			row := m.row(i)
			for j, pre := range pattern {
				row[j] += int32(post * pre)
			}
		}
	}
	for i := 0; i < n.neurons && !n.options.Self; i++ {
		m.row(i)[i] = 0
	}
	return m, nil
}

func (m *matrix[W, Sum]) row(i int) []W           { return m.weights[i*m.neurons:][:m.neurons] }
func (m *matrix[W, Sum]) weight(i, j int) float64 { return float64(m.row(i)[j]) }
func (m *matrix[W, Sum]) bytes() int              { return heap.Of(m.weights) + heap.Of(m.zero) }
func (m *matrix[W, Sum]) newFields() fields       { return &product[W, Sum]{m, make(State, m.neurons)} }

// A product is a matrix times a state.
type product[W int32 | float64, Sum int64 | float64] struct {
	*matrix[W, Sum]
	state State
}

func (p *product[W, Sum]) observe(state *spins, _ bool) { state.unpack(p.state) }

func (p *product[W, Sum]) field(i int) float64 {
	var sum Sum
	row := p.row(i)[:len(p.state)]
	for j, value := range p.state {
		sum += Sum(row[j]) * Sum(value)
	}
	return p.zero.round(i, float64(sum))
}

func (p *product[W, Sum]) signs(up []uint64) {
	setEach(up, p.neurons, func(i int) bool { return p.field(i) >= 0 })
}

// patterns is a dense memory, which has no weights.
type patterns struct {
	states []State
	degree degree
}

func learnPatterns(n *Network, set *impls.Set) (synapses, error) {
	if err := n.admit("the list of patterns", float64(set.Len())*float64(n.neurons+24)); err != nil {
		return nil, err
	}
	p := &patterns{make([]State, set.Len()), n.options.degree()}
	all := make(State, 0, set.Len()*n.neurons)
	for rank := range p.states {
		all = append(all, Encode(set.Shape(), set.Word(rank))...)
		p.states[rank] = all[rank*n.neurons:]
	}
	return p, nil
}

func (p *patterns) weight(int, int) float64 { return 0 }
func (p *patterns) bytes() int              { return heap.Of(p.states) + heap.Of(p.states[0]) }

func (p *patterns) newFields() fields {
	neurons := len(p.states[0])
	return &patternFields{p, make(State, neurons), make([]int32, len(p.states)), newDenseSum(p.degree, neurons, len(p.states))}
}

type patternFields struct {
	*patterns
	state    State
	overlaps []int32
	sum      *denseSum
}

func (p *patternFields) observe(state *spins, _ bool) {
	state.unpack(p.state)
	for rank, pattern := range p.states {
		p.overlaps[rank] = int32(dot(pattern, p.state))
	}
}

// field is Σ F(o + ξᵢ) - F(o - ξᵢ) over the patterns ξ, where o is the overlap without neuron i.
func (p *patternFields) field(i int) float64 {
	for rank, pattern := range p.states {
		p.sum.add(int(p.overlaps[rank])-int(pattern[i]*p.state[i]), int(pattern[i]))
	}
	return p.sum.takeSign()
}

func (p *patternFields) signs(up []uint64) {
	setEach(up, len(p.state), func(i int) bool { return p.field(i) >= 0 })
}

func (p *patternFields) denseEnergy() float64 { return p.degree.energy(p.overlaps, len(p.state)) }
