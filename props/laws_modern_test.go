package props

import (
	"cmp"
	"math"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/modern"
)

func init() {
	addTests(modelTests{
		model:       "modern",
		optionMixes: []string{"modern:steps=1", "modern:beta=6,similarity=dot,steps=1", "modern:beta=0.3,similarity=l1,steps=3"},
		drawOptions: func(pick func(...string) string) []string {
			return []string{
				"similarity=" + pick("l2", "dot", "l1"), "beta=" + pick("1", "0.4", "3", "50", "1e6"), "steps=" + pick("100", "1", "2", "5"),
			}
		},
		newToy:    newToyModern,
		toyModels: []string{"modern", "modern:beta=6,similarity=dot,steps=1"},
		bugs:      modernBugs,
	})
}

var modernBugs = []bug{
	{model: "modern", fault: "last word skipped", law: "SeparatedWordRecovered"},
	{model: "modern", fault: "sums cut to 32 bits", law: "WithinTheWords"},
	{model: "modern", fault: "only one step taken", law: "FixedPoint"},
	{model: "modern", fault: "words under a hundredth of the best left out", law: "SettlesAsDefined"},
	{model: "modern", fault: "the best word taken for the mean", law: "FixedPoint", build: correct("nearest")},
	{model: "modern:similarity=l1", fault: "l2 run instead", law: "FixedPoint", build: correct("modern")},
	{model: "modern:similarity=dot", fault: "values from 0 to 1", law: "BinarySimilaritiesAgree"},
	{model: "modern:steps=1", fault: "erasures read as black", law: "StepIsTheMean"},
	{model: "modern:steps=1", fault: "squared distance not halved", law: "StepIsTheMean", build: correct("modern:beta=2,steps=1")},
	{model: "modern:steps=1", fault: "halves rounded down", law: "HalvesRoundUp"},
}

// A toyModern scores in real numbers, and takes its weights from math.Exp.
type toyModern struct {
	toy
	options modern.Options
}

func newToyModern(base toy) impls.Memory {
	options, _ := catalog.OptionsOf(modern.Model, base.Model)
	return &toyModern{toy: base, options: options}
}

func (m *toyModern) score(word, state impls.Word) (score float64) {
	top := float64(m.shape.Alphabet - 1)
	for i, symbol := range state {
		if symbol == impls.Erased && m.fault == "erasures read as black" {
			symbol = 0
		}
		x, y := 2*float64(word[i])/top-1, 2*float64(symbol)/top-1
		if m.fault == "values from 0 to 1" {
			x, y = (x+1)/2, (y+1)/2
		}
		switch {
		case symbol == impls.Erased:
		case m.options.Similarity == modern.L2:
			score -= (x - y) * (x - y) / 2
		case m.options.Similarity == modern.Dot:
			score += x * y
		default:
			score -= math.Abs(x - y)
		}
	}
	return score
}

func (m *toyModern) step(state impls.Word) impls.Word {
	scores, best := make([]float64, len(m.words)), math.Inf(-1)
	for rank, word := range m.words {
		scores[rank] = m.score(word, state)
		best = max(best, scores[rank])
	}
	sums, total := make([]uint64, len(state)), uint64(0)
	for rank, word := range m.words {
		share := math.Exp(cmp.Or(m.options.Beta, 1) * (scores[rank] - best))
		if share < 0.01 && m.fault == "words under a hundredth of the best left out" {
			continue
		}
		weight := uint64(math.Round(0x1p24 * share))
		total += weight
		for i, symbol := range word {
			sums[i] += weight * uint64(symbol)
		}
	}
	next := make(impls.Word, len(state))
	for i, sum := range sums {
		switch m.fault {
		case "sums cut to 32 bits":
			sum = uint64(uint32(sum))
		case "halves rounded down":
			sum = max(sum, 1) - 1
		}
		next[i] = impls.Symbol((2*sum + total) / max(2*total, 1))
	}
	return next
}

func (m *toyModern) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.shape.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	state, outcome := settleToy(&m.toy, query, cmp.Or(m.options.Steps, modern.DefaultSteps), m.step)
	copy(dst, state)
	return outcome, nil
}
