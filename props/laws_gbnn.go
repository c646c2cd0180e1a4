package props

import (
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/gbnn"
)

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
func (t *trial) joined(word impls.Word, i, j int) bool {
	return slices.ContainsFunc(t.words, func(stored impls.Word) bool { return stored[i] == word[i] && stored[j] == word[j] })
}

func (t *trial) isClique(word impls.Word) bool {
	for i := range word {
		for j := range i {
			if !t.joined(word, i, j) {
				return false
			}
		}
	}
	return true
}

// completeWords returns words without erasures: the queries that have none, and
// crosses of two stored words, which have most of a clique's edges.
func (t *trial) completeWords() (words []impls.Word) {
	for _, query := range t.queries {
		if !slices.Contains(query, impls.Erased) {
			words = append(words, query)
		}
	}
	for _, word := range t.someWords() {
		cut := t.rng.IntN(len(word))
		words = append(words, slices.Concat(word[:cut], t.words[t.rng.IntN(len(t.words))][cut:]))
	}
	return words
}

func edgesAsStored(t *trial) {
	graph, showsEdges := t.memory.(grapher)
	if !showsEdges && t.model.GBNN.Rule == gbnn.SumOfSum {
		t.abstain()
	}
	for _, word := range t.completeWords() {
		t.about(word)
		for i := 0; showsEdges && i < len(word); i++ {
			j := t.rng.IntN(len(word))
			if got, want := graph.Edge(i, word[i], j, word[j]), i != j && t.joined(word, i, j); got != want {
				t.failf("Edge between its positions %d and %d is %v, want %v", i, j, got, want)
			}
		}
		if t.model.GBNN.Rule == gbnn.SumOfSum {
			continue
		}
		if got, clique := t.ask(word), t.isClique(word); clique != (got.outcome != impls.NoMatch) {
			t.failf("got %v, but no match is right only if the query is not a clique (clique: %v)", got, clique)
		}
	}
}

func edgesOnlyGrow(t *trial) {
	graph, showsEdges := t.memory.(grapher)
	if !showsEdges && t.model.GBNN.Rule == gbnn.SumOfSum {
		t.abstain()
	}
	kept := t.words[:1+t.rng.IntN(len(t.words))]
	fewer := t.storeAnother(must(impls.NewSet(t.shape, kept, nil)))
	t.stored.Store(t.set)
	if before, ok := fewer.(grapher); ok && showsEdges {
		for _, word := range append(t.completeWords(), kept[len(kept)-1]) {
			t.about(word)
			for i := range word {
				if j := t.rng.IntN(len(word)); before.Edge(i, word[i], j, word[j]) && !graph.Edge(i, word[i], j, word[j]) {
					t.failf("the first %d words join its positions %d and %d, but the whole set does not", len(kept), i, j)
				}
			}
		}
	}
	if t.model.GBNN.Rule == gbnn.SumOfSum {
		return
	}
	for _, query := range t.queries {
		if before := t.askOf(fewer, query); before.outcome == impls.Found && t.ask(query).outcome == impls.NoMatch {
			t.failf("got no match, but %v from the first %d words", before, len(kept))
		}
	}
}

func sentWordStaysActive(t *trial) {
	tracer, traces := t.memory.(clusterTracer)
	for _, query := range t.queries {
		got, sendable := t.ask(query), t.fits(query)
		for _, sent := range sendable {
			if got.outcome == impls.NoMatch || got.outcome == impls.Found && !slices.Equal(got.word, sent) {
				t.failf("got %v, so a neuron of %v, which fits, was switched off", got, sent)
			}
		}
		if !traces {
			continue
		}
		steps, _, err := tracer.Trace(slices.Clone(query))
		t.accepted(err)
		for at, step := range steps {
			for cluster, active := range step {
				if at > 0 && !subset(active, steps[at-1][cluster]) {
					t.failf("step %d of Trace switches a neuron of cluster %d on", at, cluster)
				}
				for _, sent := range sendable[:min(3, len(sendable))] {
					if !slices.Contains(active, sent[cluster]) {
						t.failf("step %d of Trace switches off the neuron of %v in cluster %d", at, sent, cluster)
					}
				}
			}
		}
	}
}

func subset(part, whole []impls.Symbol) bool {
	whole = slices.Sorted(slices.Values(whole))
	return !slices.ContainsFunc(part, func(symbol impls.Symbol) bool {
		_, found := slices.BinarySearch(whole, symbol)
		return !found
	})
}

func foundIsClique(t *trial) {
	for _, query := range t.queries {
		got := t.ask(query)
		if got.outcome == impls.Found && (!got.word.Fits(query) || !t.isClique(got.word)) {
			t.failf("got %v, which is not a clique that fits the query", got)
		}
		if first := t.firstFit(query); got.outcome == impls.NoMatch && first >= 0 {
			t.failf("got no match, but %v is a clique that fits", t.words[first])
		}
	}
}

func agreesWithSumOfMax(t *trial) {
	m := catalog.With(gbnn.Model, gbnn.Options{Rule: gbnn.SumOfMax})
	for _, query := range t.queries {
		if want := t.askOf(t.naive(m), query); want.outcome == impls.Found || want.outcome == impls.NoMatch {
			t.wantReply(query, want)
		}
	}
}
