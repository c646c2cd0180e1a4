package props

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/hopfield"
)

// The faults here wrap a correct memory of the catalog.

func correct(model string) impls.Builder { return must(catalog.Builder(model, "bitpacked")) }

// A wrapper replaces the Retrieve of a memory, and hides its other methods.
type wrapper struct {
	impls.Memory
	set      *impls.Set
	retrieve func(w *wrapper, dst, query impls.Word) (impls.Outcome, error)

	mu   sync.Mutex // guards the fields below, for the faults that use them
	last impls.Word
	rng  *rand.Rand
}

func (w *wrapper) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.retrieve(w, dst, query)
}

func wrap(model string, retrieve func(w *wrapper, dst, query impls.Word) (impls.Outcome, error)) impls.Builder {
	return extend(model, func(m impls.Memory, set *impls.Set) impls.Memory {
		return &wrapper{Memory: m, set: set, retrieve: retrieve, rng: fixtures.NewRand(1)}
	})
}

func extend(model string, change func(impls.Memory, *impls.Set) impls.Memory) impls.Builder {
	build := correct(model)
	return func(set *impls.Set) (impls.Memory, error) {
		m, err := build(set)
		if err != nil {
			return nil, err
		}
		return change(m, set), nil
	}
}

func fillsTheQuery(w *wrapper, dst, query impls.Word) (impls.Outcome, error) {
	outcome, err := w.Memory.Retrieve(dst, query)
	if err == nil {
		copy(query, dst)
	}
	return outcome, err
}

func clearsDstFirst(w *wrapper, dst, query impls.Word) (impls.Outcome, error) {
	if err := w.set.Shape().CheckQuery(dst, query); err != nil {
		return 0, err
	}
	clear(dst)
	return w.Memory.Retrieve(dst, query)
}

func copiesBeforeChecking(w *wrapper, dst, query impls.Word) (impls.Outcome, error) {
	copy(dst, query)
	return w.Memory.Retrieve(dst, query)
}

func acceptsSymbolA(w *wrapper, dst, query impls.Word) (impls.Outcome, error) {
	query = slices.Clone(query)
	if at := slices.Index(query, impls.Symbol(w.set.Shape().Alphabet)); at >= 0 {
		query[at] = impls.Erased
	}
	return w.Memory.Retrieve(dst, query)
}

// triesLastAnswerFirst is a cache that forgets the ranks.
func triesLastAnswerFirst(w *wrapper, dst, query impls.Word) (impls.Outcome, error) {
	if w.last != nil && w.set.Shape().CheckQuery(dst, query) == nil && w.last.Fits(query) {
		copy(dst, w.last)
		return impls.Found, nil
	}
	outcome, err := w.Memory.Retrieve(dst, query)
	if err == nil && outcome == impls.Found {
		w.last = slices.Clone(dst)
	}
	return outcome, err
}

// panicsWhenAllErased looks for the first symbol shown.
func panicsWhenAllErased(w *wrapper, dst, query impls.Word) (impls.Outcome, error) {
	_ = query[slices.IndexFunc(query, func(s impls.Symbol) bool { return s != impls.Erased })]
	return w.Memory.Retrieve(dst, query)
}

// retriesUntilFound spins on a query that nothing fits.
func retriesUntilFound(w *wrapper, dst, query impls.Word) (impls.Outcome, error) {
	for {
		if outcome, err := w.Memory.Retrieve(dst, query); err != nil || outcome == impls.Found {
			return outcome, err
		}
	}
}

// breaksTiesAtRandom is no fault: it is the paper's "any word of S(w̄)".
func breaksTiesAtRandom(w *wrapper, dst, query impls.Word) (impls.Outcome, error) {
	query = slices.Clone(query)
	outcome, err := w.Memory.Retrieve(dst, query)
	if err != nil || outcome != impls.Found {
		return outcome, err
	}
	distance, equals, weight := dst.Mismatches(query), 0, 0.0
	for rank := range w.set.Len() {
		if word := w.set.Word(rank); word.Mismatches(query) == distance && (distance > 0 || w.set.Weight(rank) >= weight) {
			weight, equals = w.set.Weight(rank), equals+1
			if w.rng.IntN(equals) == 0 {
				copy(dst, word)
			}
		}
	}
	return outcome, nil
}

func sortsTheSetsWords(set *impls.Set) (impls.Memory, error) {
	m, err := correct("ml")(set)
	slices.Sort(set.Word(0))
	return m, err
}

// A shortBatch works in groups of 16, and forgets the last if it is not full.
type shortBatch struct{ impls.Memory }

func (m shortBatch) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	end := len(queries)
	if end > 16 {
		end &^= 15
	}
	return impls.RetrieveInto(ctx, m.Memory, dst[:end], queries[:end], outcomes[:end])
}

type alphabeticalLister struct{ impls.Memory }

func (m alphabeticalLister) Matches(query impls.Word) ([]impls.Word, error) {
	matches, err := m.Memory.(impls.Lister).Matches(query)
	slices.SortFunc(matches, slices.Compare)
	return matches, err
}

// halvedWeights shows a matrix other than the one that it has learned.
type halvedWeights struct{ *hopfield.Network }

func (m halvedWeights) Weights() (*mat.SymDense, error) {
	weights, err := m.Network.Weights()
	weights.ScaleSym(0.5, weights)
	return weights, err
}

// differsByBuild orders ties anew for each build, as ranging over a map would.
func differsByBuild() impls.Builder {
	builds := 0
	return func(set *impls.Set) (impls.Memory, error) {
		if builds++; builds%2 == 0 && set.EqualWeights() {
			return newToy("ml", "last of equals taken")(set)
		}
		return correct("ml")(set)
	}
}
