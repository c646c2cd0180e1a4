package props

import (
	"cmp"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/gbnn"
)

func init() {
	addTests(modelTests{
		model: "gbnn",
		optionMixes: []string{
			"gbnn:steps=1",
			"gbnn:gamma=1,rule=sum-of-sum,steps=4",
			"gbnn:gamma=2.5,rule=sum-of-sum,steps=3",
			"gbnn:rule=clique,steps=4",
		},
		drawOptions: drawGBNNOptions,
		newToy:      newToyGBNN,
		toyModels:   []string{"gbnn", "gbnn:steps=1", "gbnn:gamma=1.5,rule=sum-of-sum,steps=3"},
		bugs:        gbnnBugs,
		otherTies:   map[string]impls.Builder{"gbnn": newToy("gbnn", "highest neuron taken")},
	})
}

func drawGBNNOptions(pick func(...string) string) []string {
	options := []string{pick("rule=sum-of-max", "rule=clique", "rule=sum-of-sum", "rule=sum-of-sum"), "steps=" + pick("100", "1", "2", "5")}
	if options[0] == "rule=sum-of-sum" && pick("usual gamma", "other gamma") == "other gamma" {
		return append(options, "gamma="+pick("1", "0.5", "2", "7.25", "1e9"))
	}
	return options
}

var gbnnBugs = []bug{
	{model: "gbnn", fault: "last word skipped", law: "NoErasureNoError"},
	{model: "gbnn", fault: "edges toggled, not set", law: "EdgesOnlyGrow"},
	{model: "gbnn", fault: "symbols cut to 8 bits", law: "Boundaries"},
	{model: "gbnn", fault: "neurons past the last whole 64 start off", law: "Boundaries"},
	{model: "gbnn", fault: "last cluster never consulted", law: "SettlesAsDefined"},
	{model: "gbnn", fault: "ambiguity not reported", law: "SentWordStaysActive"},
	{model: "gbnn", fault: "only one step taken", law: "SettlesAsDefined"},
	{model: "gbnn", fault: "highest neuron taken", law: "SameAsNaive", tiesOnly: true},
	{model: "gbnn", fault: "dst written before the check", law: "BadInput", build: wrap("gbnn", copiesBeforeChecking)},
	{model: "gbnn", fault: "sum-of-sum run instead", law: "EdgesAsStored", build: correct("gbnn:rule=sum-of-sum")},
	{model: "gbnn:rule=sum-of-sum", fault: "gamma is 1", law: "KnownSymbolsStay"},
	{model: "gbnn:rule=clique", fault: "lowest neurons taken for a clique", law: "FoundIsClique",
		build: newToy("gbnn", "ambiguity not reported")},
	{model: "gbnn:rule=clique", fault: "stored words searched, not cliques", law: "AgreesWithSumOfMax", build: correct("ml")},
}

func copiesBeforeChecking(w *wrapper, dst, query impls.Word) (impls.Outcome, error) {
	copy(dst, query)
	return w.Memory.Retrieve(dst, query)
}

// A toyGBNN follows sum-of-max or sum-of-sum.
type toyGBNN struct {
	toy
	options gbnn.Options
	edges   []bool
}

func (m *toyGBNN) edge(c int, a impls.Symbol, d int, b impls.Symbol) *bool {
	if m.fault == "symbols cut to 8 bits" {
		a, b = a&0xFF, b&0xFF
	}
	n, alphabet := m.shape.Length, m.shape.Alphabet
	return &m.edges[((c*n+d)*alphabet+int(b))*alphabet+int(a)]
}

func (m *toyGBNN) Bytes() int { return m.toy.Bytes() + len(m.edges) }

func newToyGBNN(base toy) impls.Memory {
	neurons := base.shape.Length * base.shape.Alphabet
	m := &toyGBNN{toy: base, edges: make([]bool, neurons*neurons)}
	m.options, _ = catalog.OptionsOf(gbnn.Model, base.Model)
	for _, word := range m.words {
		for c, a := range word {
			for d, b := range word {
				edge := m.edge(c, a, d, b)
				*edge = c != d && (!*edge || m.fault != "edges toggled, not set")
			}
		}
	}
	return m
}

func (m *toyGBNN) step(active [][]impls.Symbol) [][]impls.Symbol {
	next := make([][]impls.Symbol, len(active))
	gamma := cmp.Or(m.options.Gamma, float64(m.shape.Length*m.shape.Alphabet))
	if m.fault == "gamma is 1" {
		gamma = 1
	}
	for c := range active {
		if m.options.Rule == gbnn.SumOfMax {
			next[c] = slices.DeleteFunc(slices.Clone(active[c]), func(a impls.Symbol) bool {
				for d := range active {
					ignored := d == c || d == len(active)-1 && m.fault == "last cluster never consulted"
					if !ignored && !slices.ContainsFunc(active[d], func(b impls.Symbol) bool { return *m.edge(c, a, d, b) }) {
						return true
					}
				}
				return false
			})
			continue
		}
		scores := make([]float64, m.shape.Alphabet)
		for d := range active {
			for _, b := range active[d] {
				if d == c {
					scores[b] += gamma
				}
				for a := range scores {
					if *m.edge(c, impls.Symbol(a), d, b) {
						scores[a]++
					}
				}
			}
		}
		top := slices.Max(scores)
		for a, score := range scores {
			if score == top {
				next[c] = append(next[c], impls.Symbol(a))
			}
		}
	}
	return next
}

func (m *toyGBNN) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.shape.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	active, filled := make([][]impls.Symbol, len(query)), m.shape.Alphabet
	if m.fault == "neurons past the last whole 64 start off" && filled > 64 {
		filled &^= 63
	}
	for c, symbol := range query {
		if symbol != impls.Erased {
			active[c] = []impls.Symbol{symbol}
		}
		for a := 0; a < filled && symbol == impls.Erased && m.options.Rule == gbnn.SumOfMax; a++ {
			active[c] = append(active[c], impls.Symbol(a))
		}
	}
	outcome := impls.Capped
	for step := 0; step < cmp.Or(m.options.Steps, m.options.Rule.DefaultSteps()) && outcome == impls.Capped; step++ {
		next := m.step(active)
		if slices.ContainsFunc(next, func(cluster []impls.Symbol) bool { return len(cluster) == 0 }) {
			copy(dst, query)
			return impls.NoMatch, nil
		}
		if slices.EqualFunc(next, active, slices.Equal) || m.fault == "only one step taken" {
			outcome = impls.Found
		}
		active = next
	}
	for c, cluster := range active {
		dst[c] = cluster[0]
		if m.fault == "highest neuron taken" {
			dst[c] = cluster[len(cluster)-1]
		}
		if len(cluster) > 1 && outcome == impls.Found && m.fault != "ambiguity not reported" {
			outcome = impls.Ambiguous
		}
	}
	return outcome, nil
}
