package props

import (
	"context"
	"slices"
	"testing"

	"github.com/mlam/mlam/impls"
)

func init() {
	addTests(modelTests{
		model:     "nearest",
		newToy:    newToyScan,
		toyModels: []string{"nearest"},
		bugs:      nearestBugs,
		otherTies: map[string]impls.Builder{"nearest": wrap("nearest", breaksTiesAtRandom)},
	})
}

var nearestBugs = []bug{
	{model: "nearest", fault: "last word skipped", law: "Theorem4"},
	{model: "nearest", fault: "erasure read as symbol 0", law: "MinimalDistance"},
	{model: "nearest", fault: "bits counted for symbols", law: "Relabelling"},
	{model: "nearest", fault: "search ends at distance 1", law: "Theorem6"},
	{model: "nearest", fault: "distance overflows a signed byte", law: "Boundaries"},
	{model: "nearest", fault: "search radius limited to 2", law: "CorrectsBelowHalf"},
	{model: "nearest", fault: "weights ignored", law: "EqualsMLOnErasures"},
	{model: "nearest", fault: "last of equals taken", law: "TiesByRank", tiesOnly: true},
	{model: "nearest", fault: "dst cleared before the query is read", law: "InPlace", build: wrap("nearest", clearsDstFirst)},
	{model: "nearest", fault: "tail of a batch lost", law: "Batch",
		build: extend("nearest", func(m impls.Memory, _ *impls.Set) impls.Memory { return shortBatch{Memory: m} })},
	{model: "nearest", fault: "query echoed", law: "FoundIsStored", build: wrap("nearest", echoesWholeQueries)},
}

func echoesWholeQueries(w *wrapper, dst, query impls.Word) (impls.Outcome, error) {
	if w.set.Shape().CheckQuery(dst, query) == nil && !slices.Contains(query, impls.Erased) {
		copy(dst, query)
		return impls.Found, nil
	}
	return w.Memory.Retrieve(dst, query)
}

func clearsDstFirst(w *wrapper, dst, query impls.Word) (impls.Outcome, error) {
	if err := w.set.Shape().CheckQuery(dst, query); err != nil {
		return 0, err
	}
	clear(dst)
	return w.Memory.Retrieve(dst, query)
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

func TestNearestOnLongWords(t *testing.T) { wantTheorem6OnLongWords(t, "nearest") }
