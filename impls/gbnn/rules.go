package gbnn

import (
	"math"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
)

// A Rule is a way to retrieve.
type Rule uint8

// The rules.
const (
	// SumOfMax starts an erased cluster all active. A neuron stays active while it
	// has an edge to an active neuron in every other cluster. If a cluster
	// empties, the outcome is NoMatch.
	SumOfMax Rule = iota

	// SumOfSum is equation (1), and starts an erased cluster with none active. A
	// neuron scores its active neighbours, plus γ if it is active itself, and
	// each cluster keeps its top scorers.
	SumOfSum

	// Clique is SumOfMax, and then a search of the active neurons for the first
	// full clique in lexicographic order. If there is none, the outcome is NoMatch.
	Clique

	ruleCount
)

// rules has a row for each Rule.
var rules = [ruleCount]rule{
	SumOfMax: sumOfMax{},
	SumOfSum: sumOfSum{},
	Clique:   clique{},
}

// A rule is all that the package knows of one Rule.
type rule interface {
	name() string
	check(Options) error // of the options that only some rules take
	defaultSteps() int
	traits() describe.Traits
	matrixReads() float64 // how many times a naive retrieval reads the matrix, about

	// The two forms show the start and each step. After NoMatch, their answers do not count.
	retrieveNaive(g *naive, query impls.Word, watch func(Step)) (answer impls.Word, outcome impls.Outcome)
	retrieveFast(v *bitVector, query impls.Word, c *config) impls.Outcome // into v.answer
}

// DefaultSteps returns the rule's cap on steps. SumOfMax always settles, and has none.
func (r Rule) DefaultSteps() int {
	if r >= ruleCount {
		return math.MaxInt // Validate refuses it
	}
	return rules[r].defaultSteps()
}

func ruleNames() (names []string) {
	for _, r := range rules {
		names = append(names, r.name())
	}
	return names
}

// variants returns the option that chooses each rule but the default.
func variants() (lists []string) {
	for _, name := range ruleNames()[1:] {
		lists = append(lists, "rule="+name)
	}
	return lists
}
