package props

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/describe"
)

// The faults here wrap a correct memory of the catalog.

// correct returns the implementation of a model that is quickest on a usual case.
func correct(model string) impls.Builder {
	const words, queries = 32, usualQueries
	size := describe.SizeOf(impls.Shape{Alphabet: 2, Length: 32}, words)
	return must(catalog.Parse(model)).ByCost(size, queries)[0].Builder()
}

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
