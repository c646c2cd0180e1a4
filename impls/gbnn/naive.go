package gbnn

import (
	"slices"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
)

// NewNaive stores set as the definition has it: a matrix with an entry for each pair of neurons.
func NewNaive(set *impls.Set, o Options, options ...impls.Option) (*Network, error) {
	return newNetwork(set, o, options, newNaive)
}

// naive is the network of §IV. Neuron a of cluster c has the number c·A + a, in the
// matrix W and in the vector v of the neurons that are active.
type naive struct {
	*config
	w []bool
}

func newNaive(set *impls.Set, config *config) (engine, error) {
	neurons := float64(config.Length) * float64(config.Alphabet)
	if err := config.admit(neurons * neurons); err != nil {
		return nil, err
	}
	g := &naive{config: config, w: make([]bool, int(neurons)*int(neurons))}
	for rank := range set.Len() {
		word := set.Word(rank)
		for c, a := range word {
			row := g.row(c, int(a))
			for d, b := range word {
				g.cluster(row, d)[b] = c != d
			}
		}
	}
	return g, nil
}

// row returns the edges of neuron a of cluster c.
func (g *naive) row(c, a int) []bool {
	neurons := g.Length * g.Alphabet
	return g.w[(c*g.Alphabet+a)*neurons:][:neurons]
}

// cluster returns the part of a row or of a vector that belongs to cluster c.
func (g *naive) cluster(neurons []bool, c int) []bool { return neurons[c*g.Alphabet:][:g.Alphabet] }

func (g *naive) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	return g.retrieve(dst, query, nil)
}

func (g *naive) retrieve(dst, query impls.Word, watch func(Step)) (impls.Outcome, error) {
	if err := g.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	answer, outcome := g.rule.retrieveNaive(g, query, watch)
	if outcome == impls.NoMatch {
		answer = query
	}
	copy(dst, answer)
	return outcome, nil
}

// start activates the neurons that query shows and, if fill, all of each erased cluster.
func (g *naive) start(query impls.Word, fill bool) []bool {
	v := make([]bool, g.Length*g.Alphabet)
	for c, symbol := range query {
		cluster := g.cluster(v, c)
		for a := range cluster {
			cluster[a] = a == int(symbol) || fill && symbol == impls.Erased
		}
	}
	return v
}

// settle takes steps until a cluster is empty, nothing changes, or it has taken the most.
func (g *naive) settle(v []bool, step func(v []bool) []bool, most int, watch func(Step)) ([]bool, impls.Outcome) {
	g.show(v, watch)
	for range most {
		last := v
		v = step(last)
		g.show(v, watch)
		for c := range g.Length {
			if !slices.Contains(g.cluster(v, c), true) {
				return v, impls.NoMatch
			}
		}
		if slices.Equal(v, last) {
			return v, impls.Found
		}
	}
	return v, impls.Capped
}

// decode takes the lowest active neuron of each cluster. A fixed point in which some has several is Ambiguous.
func (g *naive) decode(v []bool, ended impls.Outcome) (impls.Word, impls.Outcome) {
	word := make(impls.Word, g.Length)
	for c := range word {
		word[c] = impls.Symbol(slices.Index(g.cluster(v, c), true))
	}
	if ended == impls.Found && countBoth(v, v) > g.Length {
		return word, impls.Ambiguous
	}
	return word, ended
}

func (g *naive) show(v []bool, watch func(Step)) {
	if watch == nil {
		return
	}
	step := make(Step, g.Length)
	for c := range step {
		for a, on := range g.cluster(v, c) {
			if on {
				step[c] = append(step[c], impls.Symbol(a))
			}
		}
	}
	watch(step)
}

func countBoth(active, edges []bool) (count int) {
	for i, on := range active {
		if on && edges[i] {
			count++
		}
	}
	return count
}

func (g *naive) edge(c int, a impls.Symbol, d int, b impls.Symbol) bool {
	return g.cluster(g.row(c, int(a)), d)[b]
}

func (g *naive) edges() int { return countBoth(g.w, g.w) / 2 }
func (g *naive) Bytes() int { return int(unsafe.Sizeof(*g)) + heap.Of(g.w) }
