package props

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/ml"
)

// stored builds a memory of the catalog. It skips the test if the memory is tba
// and refuses, which it may past six symbols.
func stored(t *testing.T, model, impl string, set *impls.Set) impls.Memory {
	t.Helper()
	memory, err := thrifty(t, model, impl, impls.Budget(256<<20))(set)
	if errors.Is(err, impls.ErrTooLarge) && impl == "tba" && set.Shape().Length > 6 {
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

func retrieve(t *testing.T, memory impls.Memory, query impls.Word) reply {
	t.Helper()
	answer := dirty(len(query))
	outcome, err := memory.Retrieve(answer, query)
	if err != nil {
		t.Fatal(err)
	}
	return reply{answer, outcome}
}

type englishRow struct {
	count, erased int
	errorRate     float64
}

func readEnglish(t *testing.T) map[int][]englishRow {
	file := must(os.Open("testdata/english.tsv"))
	defer file.Close()
	rows := map[int][]englishRow{}
	for lines, number := bufio.NewScanner(file), 1; lines.Scan(); number++ {
		if number <= 2 { // the source and the heading
			continue
		}
		var length int
		var row englishRow
		if _, err := fmt.Sscan(lines.Text(), &length, &row.count, &row.erased, &row.errorRate); err != nil {
			t.Fatalf("english.tsv:%d: %v", number, err)
		}
		rows[length] = append(rows[length], row)
	}
	if len(rows) == 0 {
		t.Fatal("english.tsv has no rows")
	}
	return rows
}

// TestEnglish sends every word through every erasure pattern.
func TestEnglish(t *testing.T) {
	t.Parallel()
	for length, rows := range readEnglish(t) {
		set := must(fixtures.English(length))
		onEach(t, "ml", set, func(t *testing.T, memory impls.Memory) {
			t.Parallel()
			answer := make(impls.Word, length)
			for _, row := range rows {
				if testing.Short() && row.erased > 0 && length > 4 {
					break
				}
				var sent, wrong float64
				for rank := range set.Len() {
					for query := range erasures(set.Word(rank), row.erased) {
						must(memory.Retrieve(answer, query))
						if sent++; !slices.Equal(answer, set.Word(rank)) {
							wrong++
						}
					}
				}
				if set.Len() != row.count || math.Abs(wrong/sent-row.errorRate) > 1e-12 {
					t.Errorf("r=%d: error %.12f on %d words, want %.12f on %d", row.erased, wrong/sent, set.Len(), row.errorRate, row.count)
				}
			}
		})
	}
}

func TestTheorem6OnLongWords(t *testing.T) {
	t.Parallel()
	const n = 4096
	set := must(fixtures.Theorem6(impls.Shape{Alphabet: 2, Length: n}))
	for _, model := range []string{"ml", "nearest"} {
		onEach(t, model, set, func(t *testing.T, memory impls.Memory) {
			for _, k := range []int{0, 63, 64, n / 2, n - 1} {
				word := make(impls.Word, n)
				word[k] = 1
				for _, at := range []int{k, (k + 1) % n} {
					query := slices.Clone(word)
					query[at] = impls.Erased
					if got := retrieve(t, memory, query); !got.equal(reply{word, impls.Found}) {
						t.Errorf("b at %d, erasure at %d: got b at %d (%v)", k, at, slices.Index(got.word, 1), got.outcome)
					}
				}
			}
		})
	}
}

func TestTheorem6Error(t *testing.T) {
	const n = 6
	set := must(fixtures.Theorem6(impls.Shape{Alphabet: 3, Length: n}))
	onEach(t, "ml", set, func(t *testing.T, memory impls.Memory) {
		for r := 1; r <= n; r++ {
			if got, want := 1-new(trial).success(memory, set, r, false), float64(r-1)/n; math.Abs(got-want) > sumRounding {
				t.Errorf("the error with %d erasures is %v, want %v", r, got, want)
			}
		}
	})
}

// mostSteps returns the longest walk over every erasure pattern of some words.
func mostSteps(trie *ml.Trie, words []impls.Word) (most int) {
	for _, word := range words {
		for r := range len(word) + 1 {
			for query := range erasures(word, r) {
				most = max(most, must(trie.Steps(query)))
			}
		}
	}
	return most
}

func TestCompleteTrieTakesAtMostNSteps(t *testing.T) {
	t.Parallel()
	sets := family{work: usualWork, narrow: func(r recipe) recipe {
		r.shape.Length = 1 + (r.shape.Length-1)%9
		return r
	}}
	rapid.Check(t, func(t *rapid.T) {
		r := sets.draw(t, model{Model: catalog.Model{Name: "ml"}})
		rng := fixtures.NewRand(r.seed)
		set := r.set(rng)
		n, words := r.shape.Length, drawQueries(rng, r.shape, wordsOf(set))
		tries := []*ml.Trie{must(ml.NewTrie(set))}
		if n <= 5 {
			tries = append(tries, must(ml.NewTBA(set)))
		}
		for _, trie := range tries {
			if most := mostSteps(trie, words); !trie.Complete() || most > n {
				t.Fatalf("complete is %v, and a lookup takes %d steps, on\n%s", trie.Complete(), most, describe(set))
			}
		}
	})
}

// The count must be able to pass n, and must reach it where Theorem 6 says so.
func TestTrieStepsAreCounted(t *testing.T) {
	const n = 8
	english := must(fixtures.English(n))
	if trie := must(ml.NewTrie(english, impls.TrieBudget(0))); trie.Complete() || mostSteps(trie, wordsOf(english)[9000:9003]) <= n {
		t.Error("a trie of one ordering claims to be complete, or never branches")
	}
	hard := must(fixtures.Theorem6(impls.Shape{Alphabet: 2, Length: n}))
	if most := mostSteps(must(ml.NewTrie(hard)), wordsOf(hard)); most != n {
		t.Errorf("the longest lookup in the Theorem 6 set takes %d steps, want %d", most, n)
	}
}
