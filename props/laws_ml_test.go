package props

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/ml"
)

func init() {
	addTests(modelTests{
		model:     "ml",
		newToy:    newToyScan,
		toyModels: []string{"ml"},
		bugs:      mlBugs,
		otherTies: map[string]impls.Builder{"ml": wrap("ml", breaksTiesAtRandom)},
	})
}

var mlBugs = []bug{
	{model: "ml", fault: "last word skipped", law: "NoErasureNoError"},
	{model: "ml", fault: "words past the last whole 8 lost", law: "NoMatchIffEmpty"},
	{model: "ml", fault: "last block lost at a multiple of 32 words", law: "Boundaries"},
	{model: "ml", fault: "last word lost at a multiple of 64 words", law: "Boundaries"},
	{model: "ml", fault: "words past the last whole 256 lost", law: "Boundaries"},
	{model: "ml", fault: "symbols past the last whole 64 unread", law: "Boundaries"},
	{model: "ml", fault: "last symbol unread at a multiple of 256", law: "Boundaries"},
	{model: "ml", fault: "symbols cut to 8 bits", law: "AnswerFits"},
	{model: "ml", fault: "symbol 255 read as an erasure", law: "Boundaries"},
	{model: "ml", fault: "erasure read as symbol 0", law: "ExactSuccess"},
	{model: "ml", fault: "weights ignored", law: "HeaviestWins"},
	{model: "ml", fault: "weights cut to float32", law: "HeaviestWins"},
	{model: "ml", fault: "stale answer after no match", law: "WellFormed"},
	{model: "ml", fault: "nearest word invented", law: "NoMatchIffEmpty"},
	{model: "ml", fault: "only 4,096 words stored", law: "LargeSets"},
	{model: "ml", fault: "rank cut to 16 bits", law: "LargeSets"},
	{model: "ml", fault: "scratch shared between goroutines", law: "Concurrent", needsChild: true},
	{model: "ml", fault: "query modified", law: "InputsUntouched", build: wrap("ml", fillsTheQuery)},
	{model: "ml", fault: "set modified", law: "InputsUntouched", build: sortsTheSetsWords},
	{model: "ml", fault: "symbol A accepted", law: "BadInput", build: wrap("ml", acceptsSymbolA)},
	{model: "ml", fault: "last answer tried first", law: "NeverBeatsML", build: wrap("ml", triesLastAnswerFirst)},
	{model: "ml", fault: "panic when all is erased", law: "AnswerFits", build: wrap("ml", panicsWhenAllErased), cause: "panic"},
	{model: "ml", fault: "endless search after no match", law: "NoMatchIffEmpty",
		build: wrap("ml", retriesUntilFound), cause: "hang", needsChild: true},
	{model: "ml", fault: "ties differ between builds", law: "InputOrder", build: differsByBuild(), tiesOnly: true},
	{model: "ml", fault: "matches listed alphabetically", law: "ListsMatches",
		build: extend("ml", func(m impls.Memory, _ *impls.Set) impls.Memory { return alphabeticalLister{Memory: m} })},
	{model: "ml", fault: "Bytes a thousand times too large", law: "BytesMatchHeap",
		build: claiming(newToy("ml", ""), func(m impls.Memory, _ *impls.Set) int { return 1000 * m.Bytes() })},
}

func fillsTheQuery(w *wrapper, dst, query impls.Word) (impls.Outcome, error) {
	outcome, err := w.Memory.Retrieve(dst, query)
	if err == nil {
		copy(query, dst)
	}
	return outcome, err
}

func acceptsSymbolA(w *wrapper, dst, query impls.Word) (impls.Outcome, error) {
	query = slices.Clone(query)
	if at := slices.Index(query, impls.Symbol(w.set.Shape().Alphabet)); at >= 0 {
		query[at] = impls.Erased
	}
	return w.Memory.Retrieve(dst, query)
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

func sortsTheSetsWords(set *impls.Set) (impls.Memory, error) {
	m, err := correct("ml")(set)
	slices.Sort(set.Word(0))
	return m, err
}

type alphabeticalLister struct{ impls.Memory }

func (m alphabeticalLister) Matches(query impls.Word) ([]impls.Word, error) {
	matches, err := m.Memory.(impls.Lister).Matches(query)
	slices.SortFunc(matches, slices.Compare)
	return matches, err
}

// differsByBuild orders ties anew for each build, as ranging over a map would.
func differsByBuild() impls.Builder {
	builds := 0
	return func(set *impls.Set) (impls.Memory, error) {
		builds++
		if builds%2 == 0 && set.EqualWeights() {
			return newToy("ml", "last of equals taken")(set)
		}
		return correct("ml")(set)
	}
}

// A trie that cannot hold all its orderings walks differently.
func TestCatalogWithOneOrdering(t *testing.T) {
	t.Parallel()
	Check(t, "ml", smallBudget(t, "ml", "trie", impls.TrieBudget(0)), strict...)
}

func TestMLSmallCases(t *testing.T) {
	redBigOrLarge := "rb" + strings.Repeat(" rl", 900)
	wantSmallCases(t, []smallCase{
		{model: "ml", stored: "head heap heat", query: "hea?", answer: "head", outcome: impls.Found},
		{model: "ml", stored: "head heap heat", weights: []float64{1, 1, 5}, query: "hea?", answer: "heat", outcome: impls.Found},
		{model: "ml", stored: "head heap heat", query: "xea?", answer: "xea?", outcome: impls.NoMatch},
		{model: "ml", stored: redBigOrLarge, query: "r?", answer: "rl", outcome: impls.Found},
	})
}

func TestMLOnLongWords(t *testing.T) { wantTheorem6OnLongWords(t, "ml") }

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
						sent++
						if !slices.Equal(answer, set.Word(rank)) {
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

func TestTheorem6Error(t *testing.T) {
	const n = 6
	set := must(fixtures.Theorem6(impls.Shape{Alphabet: 3, Length: n}))
	onEach(t, "ml", set, func(t *testing.T, memory impls.Memory) {
		for r := 1; r <= n; r++ {
			if got, want := 1-new(Case).success(memory, set, r, false), float64(r-1)/n; math.Abs(got-want) > sumRounding {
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
	sets := Sets{Narrow: func(spec Spec) Spec {
		spec.Shape.Length = wrapTo(spec.Shape.Length, 9)
		return spec
	}}
	rapid.Check(t, func(t *rapid.T) {
		spec := sets.draw(t, must(parseModel("ml", settings{})))
		rng := fixtures.NewRand(spec.Seed)
		set := spec.set(rng)
		n, words := spec.Shape.Length, drawQueries(rng, spec.Shape, wordsOf(set))
		tries := []*ml.Trie{must(ml.NewTrie(set))}
		if n <= 5 {
			tries = append(tries, must(ml.NewTBA(set)))
		}
		for _, trie := range tries {
			if most := mostSteps(trie, words); !trie.Complete() || most > n {
				t.Fatalf("complete is %v, and a lookup takes %d steps, on\n%s", trie.Complete(), most, formatSet(set))
			}
		}
	})
}

// The count must be able to pass n, and must reach it where Theorem 6 says so.
func TestTrieStepsAreCounted(t *testing.T) {
	const n = 8
	english := must(fixtures.English(n))
	trie := must(ml.NewTrie(english, impls.TrieBudget(0)))
	if trie.Complete() || mostSteps(trie, wordsOf(english)[9000:9003]) <= n {
		t.Error("a trie of one ordering claims to be complete, or never branches")
	}
	hard := must(fixtures.Theorem6(impls.Shape{Alphabet: 2, Length: n}))
	if most := mostSteps(must(ml.NewTrie(hard)), wordsOf(hard)); most != n {
		t.Errorf("the longest lookup in the Theorem 6 set takes %d steps, want %d", most, n)
	}
}

func TestAllMatchesOfHea(t *testing.T) {
	onEach(t, "ml", spellSet("heat help heap head", nil), func(t *testing.T, memory impls.Memory) {
		got := must(memory.(impls.Lister).Matches(spell("hea?")))
		if diff := cmp.Diff([]impls.Word{spell("head"), spell("heap"), spell("heat")}, got); diff != "" {
			t.Errorf("matches (-want +got):\n%s", diff)
		}
	})
}
