package props

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/describe"
)

const referenceBudget = 256 << 20

// stored builds a memory of the catalog. It skips the test if the memory is too large, and its cost hint says why.
func stored(t *testing.T, model, impl string, set *impls.Set) impls.Memory {
	t.Helper()
	const manyStepsPerSymbol = 100_000 // tba passes this at seven symbols
	size := describe.SizeOf(set.Shape(), set.Len())
	cost := must(must(catalog.Parse(model)).Impl(impl)).Cost(size)
	memory, err := smallBudget(t, model, impl, impls.Budget(referenceBudget))(set)
	if errors.Is(err, impls.ErrTooLarge) && cost.Store > manyStepsPerSymbol*size.Symbols() {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	return memory
}

// onEach runs test on every implementation of a model.
func onEach(t *testing.T, model string, set *impls.Set, test func(*testing.T, impls.Memory)) {
	t.Helper()
	for _, impl := range catalog.Names(model) {
		name := fmt.Sprintf("%s/%s/A=%d,n=%d,m=%d", model, impl, set.Shape().Alphabet, set.Shape().Length, set.Len())
		t.Run(name, func(t *testing.T) { test(t, stored(t, model, impl, set)) })
	}
}

func retrieve(t *testing.T, memory impls.Memory, query impls.Word) Reply {
	t.Helper()
	answer := unwritten(len(query))
	outcome, err := memory.Retrieve(answer, query)
	if err != nil {
		t.Fatal(err)
	}
	return Reply{Word: answer, Outcome: outcome}
}

func wantTheorem6OnLongWords(t *testing.T, model string) {
	t.Parallel()
	const n = 4096
	set := must(fixtures.Theorem6(impls.Shape{Alphabet: 2, Length: n}))
	onEach(t, model, set, func(t *testing.T, memory impls.Memory) {
		for _, k := range []int{0, 63, 64, n / 2, n - 1} {
			word := make(impls.Word, n)
			word[k] = 1
			for _, at := range []int{k, (k + 1) % n} {
				query := slices.Clone(word)
				query[at] = impls.Erased
				if got := retrieve(t, memory, query); !got.Equal(Reply{Word: word, Outcome: impls.Found}) {
					t.Errorf("b at %d, erasure at %d: got b at %d (%v)", k, at, slices.Index(got.Word, 1), got.Outcome)
				}
			}
		}
	})
}
