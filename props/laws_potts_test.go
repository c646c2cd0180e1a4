package props

import (
	"cmp"
	"slices"

	"github.com/mlam/mlam/impls"
)

func init() {
	addTests(modelTests{
		model:       "potts",
		optionMixes: []string{"potts:clamp=false", "potts:clamp=false,rule=bcpnn,steps=2"},
		drawOptions: drawPottsOptions,
		newToy:      newToyPotts,
		bugs:        pottsBugs,
	})
	addTests(modelTests{
		model:       "sparse",
		optionMixes: []string{"sparse:clamp=false,rule=covariance", "sparse:clamp=false,steps=1"},
		drawOptions: drawPottsOptions,
		newToy:      newToyPotts,
		bugs:        sparseBugs,
		otherTies:   map[string]impls.Builder{"sparse": newToy("sparse", "ties to the highest neuron")},
	})
}

func drawPottsOptions(pick func(...string) string) []string {
	return []string{
		"rule=" + pick("willshaw", "amari", "covariance", "bcpnn"), "clamp=" + pick("true", "false"), "steps=" + pick("100", "1", "2", "5"),
	}
}

var pottsBugs = []bug{
	{model: "potts", fault: "counts not centred", law: "WinnersAsDefined", build: correct("potts:rule=amari")},
	{model: "potts", fault: "only one step taken", law: "WinnersAsDefined"},
	{model: "potts", fault: "nothing clamped", law: "KnownSymbolsStay", build: correct("potts:clamp=false")},
	{model: "potts", fault: "ties to the highest neuron", law: "SameAsNaive", tiesOnly: true},
	{model: "potts:clamp=false", fault: "weight to itself kept", law: "WinnersAsDefined"},
	{model: "potts:rule=amari", fault: "last word skipped", law: "LoneWordRecovered"},
	{model: "potts:rule=bcpnn", fault: "biases left out", law: "WinnersAsDefined"},
	{model: "potts:rule=willshaw", fault: "counts not clipped", law: "CliqueCompleted", build: correct("potts:rule=amari")},
}

var sparseBugs = []bug{
	{model: "sparse", fault: "k rounded down", law: "KWinners"},
	{model: "sparse", fault: "nothing clamped", law: "OnesStay", build: correct("sparse:clamp=false")},
	{model: "sparse", fault: "erasure read as 1", law: "LoneWordRecovered"},
	{model: "sparse:rule=covariance", fault: "weight to itself kept", law: "WinnersAsDefined"},
	{model: "sparse:clamp=false,rule=amari", fault: "cycle reported as found", law: "WinnersAsDefined"},
}

// A toyPotts is the laws' own reading of potts or sparse, with a fault.
type toyPotts struct {
	toy
	network *winnersNetwork
}

func newToyPotts(base toy) impls.Memory {
	n := newWinnersNetwork(base.Model, base.shape, base.words)
	switch base.fault {
	case "only one step taken":
		n.Steps = 1
	case "ties to the highest neuron":
		n.breakTie = func(i, j int) int { return cmp.Compare(j, i) }
	case "biases left out":
		clear(n.biases)
	case "k rounded down":
		n.k = max(1, countOnes(slices.Concat(base.words...))/len(base.words))
	case "weight to itself kept":
		counts := make([]float64, len(n.biases))
		for _, word := range base.words {
			for _, i := range n.active(word) {
				counts[i]++
			}
		}
		for i, count := range counts {
			n.weights[i][i] = definedWeight(n.layout.Rule(n.Options), float64(len(base.words)), count, count, count)
		}
	}
	return &toyPotts{toy: base, network: n}
}

func (m *toyPotts) Bytes() int { return m.toy.Bytes() + 8*len(m.network.biases)*len(m.network.biases) }

func (m *toyPotts) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.shape.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	query = slices.Clone(query)
	for i := 0; i < len(query) && m.fault == "erasure read as 1"; i++ {
		query[i] = min(query[i], 1)
	}
	reply, _ := m.network.settle(query)
	copy(dst, reply.Word)
	if reply.Outcome == impls.Cycle && m.fault == "cycle reported as found" {
		return impls.Found, nil
	}
	return reply.Outcome, nil
}
