package gbnn

import (
	"fmt"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
)

// NewNaive stores set as the definition has it: a matrix with an entry for each pair of neurons.
func NewNaive(set *impls.Set, o Options, options ...impls.Option) (*Network, error) {
	return newNetwork(set, o, options, newMatrix)
}

func admitEdges(limits impls.Limits, shape impls.Shape, bytes float64) error {
	return limits.Admit(fmt.Sprintf("a graph of %d clusters of %d neurons", shape.Length, shape.Alphabet), bytes)
}

// In a matrix, neuron a of cluster c has the number c·A + a.
type matrix struct {
	impls.Shape
	neurons int
	w       []bool
}

func newMatrix(set *impls.Set, limits impls.Limits) (graph, error) {
	shape := set.Shape()
	neurons := float64(shape.Length) * float64(shape.Alphabet)
	if err := admitEdges(limits, shape, neurons*neurons); err != nil {
		return nil, err
	}
	m := &matrix{shape, int(neurons), make([]bool, int(neurons)*int(neurons))}
	for rank := range set.Len() {
		word := set.Word(rank)
		for c, a := range word {
			for d, b := range word {
				m.row(c*m.Alphabet + int(a))[d*m.Alphabet+int(b)] = c != d
			}
		}
	}
	return m, nil
}

func (m *matrix) row(neuron int) []bool { return m.w[neuron*m.neurons:][:m.neurons] }

// cluster returns the part of a row or a state that belongs to cluster c.
func (m *matrix) cluster(neurons []bool, c int) []bool { return neurons[c*m.Alphabet:][:m.Alphabet] }

func (m *matrix) edge(c int, a impls.Symbol, d int, b impls.Symbol) bool {
	return m.cluster(m.row(c*m.Alphabet+int(a)), d)[b]
}

func (m *matrix) edges() int { return countBoth(m.w, m.w) / 2 }
func (m *matrix) bytes() int { return heap.Of(m.w) }

func (m *matrix) newActivity() activity {
	return &vector{m, make([]bool, m.neurons), make([]bool, m.neurons), make([]int, m.Alphabet)}
}

func countBoth(active, edges []bool) (count int) {
	for i, on := range active {
		if on && edges[i] {
			count++
		}
	}
	return count
}

func anyBoth(active, edges []bool) bool {
	for i, on := range active {
		if on && edges[i] {
			return true
		}
	}
	return false
}

type vector struct {
	*matrix
	active, last []bool
	scores       []int
}

func (v *vector) start(query impls.Word, fill bool) {
	for c, symbol := range query {
		for a := range v.Alphabet {
			v.cluster(v.active, c)[a] = a == int(symbol) || fill && symbol == impls.Erased
		}
	}
}

func (v *vector) sumOfMax() (changed, emptied bool) {
	copy(v.last, v.active)
	for c := range v.Length {
		cluster := v.cluster(v.active, c)
		for a := range cluster {
			for d := 0; d < v.Length && cluster[a]; d++ {
				cluster[a] = d == c || anyBoth(v.cluster(v.last, d), v.cluster(v.row(c*v.Alphabet+a), d))
			}
		}
		emptied = emptied || !slices.Contains(cluster, true)
	}
	return !slices.Equal(v.active, v.last), emptied
}

// sumOfSum is equation (1), v ← s(W·v + γ·v), with every score doubled.
func (v *vector) sumOfSum(doubleGamma int) (changed bool) {
	copy(v.last, v.active)
	for c := range v.Length {
		for a, on := range v.cluster(v.last, c) {
			v.scores[a] = 2 * countBoth(v.last, v.row(c*v.Alphabet+a))
			if on {
				v.scores[a] += doubleGamma
			}
		}
		top := slices.Max(v.scores)
		for a, score := range v.scores {
			v.cluster(v.active, c)[a] = score == top
		}
	}
	return !slices.Equal(v.active, v.last)
}

func (v *vector) lowest(dst impls.Word) (ambiguous bool) {
	for c := range dst {
		dst[c] = impls.Symbol(slices.Index(v.cluster(v.active, c), true))
	}
	return countBoth(v.active, v.active) > len(dst)
}

func (v *vector) next(c int, from impls.Symbol, clique impls.Word) impls.Symbol {
	for a := from; int(a) < v.Alphabet; a++ {
		joins := v.cluster(v.active, c)[a]
		for d := 0; d < len(clique) && joins; d++ {
			joins = v.edge(c, a, d, clique[d])
		}
		if joins {
			return a
		}
	}
	return impls.Erased
}
