package props

import (
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/gbnn"
)

func init() {
	Register(
		NoErasureNoError.For("gbnn", Condition{}),
		SettlesAsDefined.For("gbnn", gbnnRules("`sum-of-max`, `sum-of-sum`", gbnn.SumOfMax, gbnn.SumOfSum)),
		gbnnKnownSymbolsStay, edgesAsStored, edgesOnlyGrow, sentWordStaysActive, foundIsClique, agreesWithSumOfMax,
	)
}

func gbnnRules(label string, rules ...gbnn.Rule) Condition {
	return When(gbnn.Model, label, func(o gbnn.Options) bool { return slices.Contains(rules, o.Rule) })
}

var gbnnKnownSymbolsStay = Law{
	Name:     KnownSymbolsStay.Name,
	Sentence: "Symbols that the query shows never change, unless γ is below n·A.",
	Source:   "§IV",
	Model:    "gbnn",
	AnySize:  true,
	Check: func(c *Case) {
		if gamma := Options(c, gbnn.Model).Gamma; gamma > 0 && gamma < float64(c.Shape.Length*c.Shape.Alphabet) {
			c.Skip("gamma is below n·A")
		}
		KnownSymbolsStay.Check(c)
	},
}

// The methods by which a Gripon-Berrou network may show its inside.
type (
	grapher interface {
		Edge(cluster1 int, s1 impls.Symbol, cluster2 int, s2 impls.Symbol) bool
	}
	clusterTracer interface {
		Trace(query impls.Word) ([]gbnn.Step, impls.Outcome, error)
	}
)

// joined reports whether a stored word has the symbols of word at both i and j.
func joined(c *Case, word impls.Word, i, j int) bool {
	return slices.ContainsFunc(c.Words, func(stored impls.Word) bool { return stored[i] == word[i] && stored[j] == word[j] })
}

func isClique(c *Case, word impls.Word) bool {
	for i := range word {
		for j := range i {
			if !joined(c, word, i, j) {
				return false
			}
		}
	}
	return true
}

// completeWords returns words without erasures: the queries that have none, and
// crosses of two stored words, which have most of a clique's edges.
func completeWords(c *Case) (words []impls.Word) {
	for _, query := range c.Queries {
		if !slices.Contains(query, impls.Erased) {
			words = append(words, query)
		}
	}
	for _, word := range c.SomeWords() {
		cut := c.Rand.IntN(len(word))
		words = append(words, slices.Concat(word[:cut], c.Words[c.Rand.IntN(len(c.Words))][cut:]))
	}
	return words
}

// edgeViews returns the two ways to see edges: the memory's method, or nil, and whether
// a missing edge shows as no match. It skips the case if there is neither.
func edgeViews(c *Case) (graph grapher, findsNoMatch bool) {
	graph, _ = c.Memory.(grapher)
	findsNoMatch = Options(c, gbnn.Model).Rule != gbnn.SumOfSum
	if graph == nil && !findsNoMatch {
		c.Skip(lacksMethod)
	}
	return graph, findsNoMatch
}

var edgesAsStored = Law{
	Name:     "EdgesAsStored",
	Sentence: "Two neurons are joined exactly when some word uses both.",
	Source:   "§IV",
	Model:    "gbnn",
	AnySize:  true,
	Check: func(c *Case) {
		graph, findsNoMatch := edgeViews(c)
		for _, word := range completeWords(c) {
			c.About(word)
			for i := 0; graph != nil && i < len(word); i++ {
				j := c.Rand.IntN(len(word))
				if got, want := graph.Edge(i, word[i], j, word[j]), i != j && joined(c, word, i, j); got != want {
					c.Failf("Edge between its positions %d and %d is %v, want %v", i, j, got, want)
				}
			}
			if !findsNoMatch {
				continue
			}
			if got, clique := c.Ask(word), isClique(c, word); clique != (got.Outcome != impls.NoMatch) {
				c.Failf("got %v, but no match is right only if the query is not a clique (clique: %v)", got, clique)
			}
		}
	},
}

var edgesOnlyGrow = Law{
	Name:     "EdgesOnlyGrow",
	Sentence: "Storing more words never removes an edge.",
	Source:   "§IV",
	Model:    "gbnn",
	Check: func(c *Case) {
		graph, findsNoMatch := edgeViews(c)
		kept := c.Words[:1+c.Rand.IntN(len(c.Words))]
		fewer := c.Store(must(impls.NewSet(c.Shape, kept, nil)))
		if before, ok := fewer.(grapher); ok && graph != nil {
			for _, word := range append(completeWords(c), kept[len(kept)-1]) {
				c.Ask(word) // for a failure to show, with the whole set
				for i := range word {
					if j := c.Rand.IntN(len(word)); before.Edge(i, word[i], j, word[j]) && !graph.Edge(i, word[i], j, word[j]) {
						c.Failf("the first %d words join its positions %d and %d, but the whole set does not", len(kept), i, j)
					}
				}
			}
		}
		if !findsNoMatch {
			return
		}
		for _, query := range c.Queries {
			if before := c.AskOf(fewer, query); before.Outcome == impls.Found && c.Ask(query).Outcome == impls.NoMatch {
				c.Failf("got no match, but %v from the first %d words", before, len(kept))
			}
		}
	},
}

var sentWordStaysActive = Law{
	Name:     "SentWordStaysActive",
	Sentence: "A step only switches neurons off, and never one of a stored word that fits the query.",
	Source:   "the rule's definition",
	Model:    "gbnn",
	When:     gbnnRules("`sum-of-max`", gbnn.SumOfMax),
	AnySize:  true,
	Check: func(c *Case) {
		const followedWords = 3
		tracer, traces := c.Memory.(clusterTracer)
		for _, query := range c.Queries {
			got, sendable := c.Ask(query), c.Matches(query)
			for _, sent := range sendable {
				if got.Outcome == impls.NoMatch || got.Outcome == impls.Found && !slices.Equal(got.Word, sent) {
					c.Failf("got %v, so a neuron of %v, which fits, was switched off", got, sent)
				}
			}
			if !traces {
				continue
			}
			steps, _, err := tracer.Trace(slices.Clone(query))
			c.WantNoError(err)
			for at, step := range steps {
				for cluster, active := range step {
					if at > 0 && !subset(active, steps[at-1][cluster]) {
						c.Failf("step %d of Trace switches a neuron of cluster %d on", at, cluster)
					}
					for _, sent := range sendable[:min(followedWords, len(sendable))] {
						if !slices.Contains(active, sent[cluster]) {
							c.Failf("step %d of Trace switches off the neuron of %v in cluster %d", at, sent, cluster)
						}
					}
				}
			}
		}
	},
}

func subset(part, whole []impls.Symbol) bool {
	whole = slices.Sorted(slices.Values(whole))
	return !slices.ContainsFunc(part, func(symbol impls.Symbol) bool {
		_, found := slices.BinarySearch(whole, symbol)
		return !found
	})
}

var foundIsClique = Law{
	Name:     "FoundIsClique",
	Sentence: "A found answer is a clique that fits the query, and no match means that no stored word fits.",
	Source:   "the rule's definition",
	Model:    "gbnn",
	When:     gbnnRules("`clique`", gbnn.Clique),
	AnySize:  true,
	Check: func(c *Case) {
		for _, query := range c.Queries {
			got := c.Ask(query)
			if got.Outcome == impls.Found && (!got.Word.Fits(query) || !isClique(c, got.Word)) {
				c.Failf("got %v, which is not a clique that fits the query", got)
			}
			if first := c.FirstMatch(query); got.Outcome == impls.NoMatch && first >= 0 {
				c.Failf("got no match, but %v is a clique that fits", c.Words[first])
			}
		}
	},
}

var agreesWithSumOfMax = Law{
	Name:     "AgreesWithSumOfMax",
	Sentence: "Where sum-of-max is unambiguous, the answer is the same.",
	Source:   "the rule's definition",
	Model:    "gbnn",
	When:     gbnnRules("`clique`", gbnn.Clique),
	AnySize:  true,
	Check: func(c *Case) {
		m := catalog.With(gbnn.Model, gbnn.Options{Rule: gbnn.SumOfMax})
		for _, query := range c.Queries {
			if want := c.AskOf(c.ReferenceOf(m), query); want.Outcome == impls.Found || want.Outcome == impls.NoMatch {
				c.WantReply(query, want)
			}
		}
	},
}
