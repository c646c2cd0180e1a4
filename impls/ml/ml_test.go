package ml

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
)

// The laws of package props bind every implementation. These tests reach what
// only sets too large for those laws would.

func Example() {
	words := []impls.Word{{7, 4, 0, 3}, {7, 4, 0, 15}, {7, 4, 0, 19}} // head, heap, heat
	set, _ := impls.NewSet(impls.Shape{Alphabet: 26, Length: 4}, words, []float64{1, 1, 5})
	memory, _ := NewIndex(set)

	query, answer := impls.Word{7, 4, 0, impls.Erased}, make(impls.Word, 4)
	outcome, _ := memory.Retrieve(answer, query)
	matches, _ := memory.Matches(query)
	fmt.Println(answer, outcome, matches)
	// Output: [7 4 0 19] found [[7 4 0 19] [7 4 0 3] [7 4 0 15]]
}

func randomSet(t *testing.T, rng *rand.Rand, shape impls.Shape, count int, weighted bool) *impls.Set {
	t.Helper()
	words := impls.NewWords(count, shape.Length)
	var weights []float64
	for _, word := range words {
		for i := range word {
			word[i] = impls.Symbol(rng.IntN(shape.Alphabet))
		}
		if weighted {
			weights = append(weights, float64(1+rng.IntN(3)))
		}
	}
	set, err := impls.NewSet(shape, words, weights)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// agree compares m with the definition, singly, in a batch and in its lists, on hits and near misses with any number of erasures.
func agree(t *testing.T, rng *rand.Rand, set *impls.Set, m impls.Memory) {
	t.Helper()
	shape := set.Shape()
	const count, listed = 300, 20
	queries, batch := impls.NewWords(count, shape.Length), impls.NewWords(count, shape.Length)
	for _, query := range queries {
		copy(query, set.Word(rng.IntN(set.Len())))
		if rng.IntN(4) == 0 {
			query[rng.IntN(len(query))] = impls.Symbol(rng.IntN(shape.Alphabet))
		}
		for _, position := range rng.Perm(len(query))[:rng.IntN(len(query)+1)] {
			query[position] = impls.Erased
		}
	}
	outcomes, err := impls.RetrieveAll(t.Context(), m, batch, queries)
	if err != nil {
		t.Fatal(err)
	}
	naive, _ := NewNaive(set)
	got, want := make(impls.Word, shape.Length), make(impls.Word, shape.Length)
	for i, query := range queries {
		outcome, _ := m.Retrieve(got, query)
		wantOutcome, _ := naive.Retrieve(want, query)
		if !slices.Equal(got, want) || !slices.Equal(batch[i], want) || outcome != wantOutcome || outcomes[i] != wantOutcome {
			t.Fatalf("%v, query %v: got %v (%v), and %v (%v) in a batch, want %v (%v)",
				shape, query, got, outcome, batch[i], outcomes[i], want, wantOutcome)
		}
	}
	for _, query := range queries[:listed] {
		got, _ := m.(impls.Lister).Matches(query)
		if want, _ := naive.Matches(query); !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("%v, query %v: listed %d words that are not the %d that fit", shape, query, len(got), len(want))
		}
	}
}

// Such sets have summaries of their planes, several blocks for a batch, several tiers, and too many words for a complete trie.
func TestLargeSetsAgreeWithTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	for i, shape := range []impls.Shape{
		{Alphabet: 26, Length: 6}, {Alphabet: 2, Length: 30}, {Alphabet: 3, Length: 70}, {Alphabet: impls.MaxAlphabet, Length: 6},
	} {
		set := randomSet(t, rng, shape, blockWords+5000, i%2 == 1)
		for _, build := range []describe.Constructor[describe.NoOptions]{
			describe.Plain(NewBitpacked), describe.Plain(NewIndex), describe.Plain(NewCompact), describe.Plain(NewTrie),
		} {
			m, err := build(set, describe.NoOptions{}, impls.TrieBudget(0))
			if err != nil {
				t.Fatal(err)
			}
			agree(t, rng, set, m)
		}
	}
}

func TestASharedPassNamesTheBadQuery(t *testing.T) {
	set := randomSet(t, rand.New(rand.NewPCG(7, 7)), impls.Shape{Alphabet: 200, Length: 4}, 2*blockWords, false)
	m, _ := NewBitpacked(set)
	_, err := impls.RetrieveAll(t.Context(), m, impls.NewWords(2, 4), []impls.Word{set.Word(set.Len() - 1), {0, 0, 0, 200}})
	if refused, ok := errors.AsType[*impls.QueryError](err); !ok || refused.Index != 1 {
		t.Errorf("got %v, want an error for query 1", err)
	}
}

func TestNextFitting(t *testing.T) {
	const numbers = 32
	for known := range uint64(numbers) {
		for pair := range uint64(numbers * numbers) {
			number, value := pair/numbers, pair&known
			want := number
			for want&known != value {
				want++
			}
			if got := nextFitting(number, value, known); want > number && got != want {
				t.Fatalf("after %b, with %b under %b: got %b, want %b", number, value, known, got, want)
			}
		}
	}
}

func TestSpacedTablesAgreeWithTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	shapes := []impls.Shape{{Alphabet: 256, Length: 8}, {Alphabet: 256, Length: 8}, {Alphabet: 64, Length: 10}, {Alphabet: 2, Length: 40}}
	for i, shape := range shapes {
		set := randomSet(t, rng, shape, 2*minSpaced-100, i%2 == 1)
		index, err := NewIndex(set)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(index.tables, func(t table) bool { return t.pitch > 0 }) {
			t.Errorf("%v: no table is spaced out", shape)
		}
		agree(t, rng, set, index)
	}
}

func TestIndexAgreesWithTheDefinitionOnUnevenWords(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for _, shape := range []impls.Shape{{Alphabet: 26, Length: 7}, {Alphabet: 256, Length: 12}, {Alphabet: 2, Length: 130}} {
		set, err := fixtures.Skewed(shape, 20_000, 1)
		if err != nil {
			t.Fatal(err)
		}
		index, _ := NewIndex(set)
		agree(t, rng, set, index)
	}
}

func TestIndexRefusesSymbolsThatPackingWouldTruncate(t *testing.T) {
	set := randomSet(t, rand.New(rand.NewPCG(2, 2)), impls.Shape{Alphabet: 200, Length: 8}, 2*minIndexed, false)
	index, _ := NewIndex(set)
	if _, err := index.Retrieve(make(impls.Word, 8), append(slices.Repeat(impls.Word{impls.Erased}, 7), 255)); err == nil {
		t.Error("a lone symbol past the alphabet was accepted")
	}
	for position := range 8 {
		for _, high := range []impls.Symbol{0x0100, 0x8000, 0xFF00} {
			query := slices.Clone(set.Word(0))
			query[position] |= high
			if query[position] == impls.Erased {
				continue
			}
			if _, err := index.Retrieve(make(impls.Word, 8), query); err == nil {
				t.Errorf("%v was accepted", query)
			}
		}
	}
}

func TestSplitScansAgreeWithTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for _, shape := range []impls.Shape{{Alphabet: 26, Length: 5}, {Alphabet: 2, Length: 100}} {
		set := randomSet(t, rng, shape, 3000, true)
		m, _ := NewParallel(set)
		m.solo = 100
		agree(t, rng, set, m)
	}
}

func TestTBAIsRefusedBeforeItAllocates(t *testing.T) {
	set := randomSet(t, rand.New(rand.NewPCG(4, 4)), impls.Shape{Alphabet: 256, Length: 12}, 1, false)
	var err error
	allocs := testing.AllocsPerRun(1, func() { _, err = NewTBA(set) })
	if !errors.Is(err, impls.ErrTooLarge) || !strings.Contains(err.Error(), "12! orderings needs") || allocs > 50 {
		t.Errorf("got %v after %v allocations", err, allocs)
	}
}
