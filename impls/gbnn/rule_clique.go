package gbnn

import (
	"math"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
)

// clique lets sum-of-max settle, and spends its cap on the search: a step adds one neuron.
type clique struct{}

func (clique) name() string            { return "clique" }
func (clique) check(o Options) error   { return refuseGamma(o) }
func (clique) defaultSteps() int       { return 100_000 }
func (clique) traits() describe.Traits { return describe.Traits{} }
func (clique) matrixReads() float64    { return sumOfMax{}.matrixReads() }

func (clique) retrieveNaive(g *naive, query impls.Word, watch func(Step)) (impls.Word, impls.Outcome) {
	v, ended := g.settle(g.start(query, true), g.sumOfMax, math.MaxInt, watch)
	lowest, outcome := g.decode(v, ended)
	if outcome != impls.Ambiguous {
		return lowest, outcome
	}
	search := cliqueSearch{naive: g, active: v, chosen: make(impls.Word, g.Length), stepsLeft: g.steps}
	outcome = search.extend(0)
	if outcome != impls.Found {
		return lowest, outcome
	}
	return search.chosen, outcome
}

type cliqueSearch struct {
	*naive
	active    []bool
	chosen    impls.Word
	stepsLeft int
}

// extend completes the clique that is chosen in the clusters before c, trying the lowest neurons first.
func (s *cliqueSearch) extend(c int) impls.Outcome {
	if c == s.Length {
		return impls.Found
	}
	for a, joins := range s.cluster(s.active, c) {
		for d := 0; d < c && joins; d++ {
			joins = s.edge(c, impls.Symbol(a), d, s.chosen[d])
		}
		if !joins {
			continue
		}
		if s.stepsLeft == 0 {
			return impls.Capped
		}
		s.stepsLeft--
		s.chosen[c] = impls.Symbol(a)
		outcome := s.extend(c + 1)
		if outcome != impls.NoMatch {
			return outcome
		}
	}
	return impls.NoMatch
}

func (clique) retrieveFast(v *bitVector, query impls.Word, c *config) impls.Outcome {
	outcome := v.settleBySumOfMax(query, math.MaxInt)
	if outcome != impls.Ambiguous {
		return outcome
	}
	return v.findClique(c.steps)
}

// findClique backtracks through the clusters in order, and makes what it finds the answer.
func (v *bitVector) findClique(stepsLeft int) impls.Outcome {
	for cluster, from := 0, impls.Symbol(0); cluster < v.Length; {
		neuron := v.next(cluster, from, v.clique[:cluster])
		switch {
		case neuron == impls.Erased && cluster == 0:
			return impls.NoMatch
		case neuron == impls.Erased:
			cluster--
			from = v.clique[cluster] + 1
		case stepsLeft == 0:
			return impls.Capped
		default:
			stepsLeft--
			v.clique[cluster] = neuron
			cluster++
			from = 0
		}
	}
	copy(v.answer, v.clique)
	return impls.Found
}
