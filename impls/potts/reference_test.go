package potts_test

import (
	"context"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// readRows returns the cells of a table, without its credit and its header.
func readRows(t *testing.T, path string, want int) (rows [][]string) {
	t.Helper()
	for _, line := range strings.Split(strings.TrimSpace(string(must(os.ReadFile(path)))), "\n")[2:] {
		rows = append(rows, strings.Split(line, "\t"))
	}
	if len(rows) != want {
		t.Fatalf("%s has %d rows, want %d", path, len(rows), want)
	}
	return rows
}

// parseWords reads words joined by spaces, whose symbols are joined by dots.
func parseWords(text string) (words []impls.Word) {
	for spelling := range strings.FieldsSeq(text) {
		var word impls.Word
		for symbol := range strings.SplitSeq(strings.ReplaceAll(spelling, "?", strconv.Itoa(int(impls.Erased))), ".") {
			word = append(word, impls.Symbol(must(strconv.Atoi(symbol))))
		}
		words = append(words, word)
	}
	return words
}

func answers(model, impl string, set *impls.Set, queries []impls.Word) []impls.Word {
	memory := must(must(catalog.Builder(model, impl))(set))
	words := impls.NewWords(len(queries), set.Shape().Length)
	must(impls.RetrieveAll(context.Background(), memory, words, queries))
	return words
}

func TestReferenceRuns(t *testing.T) {
	for _, row := range readRows(t, "testdata/model-runs.tsv", 16) {
		model, words, queries, want := row[0], parseWords(row[2]), parseWords(row[3]), parseWords(row[4])
		set := must(impls.NewSet(impls.Shape{Alphabet: must(strconv.Atoi(row[1])), Length: len(words[0])}, words, nil))
		for _, impl := range catalog.Names(model) {
			if got := answers(model, impl, set, queries); !slices.EqualFunc(got, want, slices.Equal) {
				t.Errorf("%s, %s:\ngot  %v\nwant %v", model, impl, got, want)
			}
		}
	}
}

func TestReferenceErrors(t *testing.T) {
	const sets, queries, deviations = 4, 1000, 4 // few queries a set, as the spread below leaves out that between sets
	for _, row := range readRows(t, "testdata/model-errors.tsv", 8) {
		model, kind, channel := row[0], fixtures.MustParseSetKind(row[1]), fixtures.MustParseChannel(row[5])
		shape := impls.Shape{Alphabet: must(strconv.Atoi(row[2])), Length: must(strconv.Atoi(row[3]))}
		wrong := 0.0
		for seed := range uint64(sets) {
			sample := must(kind.Draw(shape, must(strconv.Atoi(row[4])), seed))
			batch := must(sample.Send(channel, queries, seed))
			got := answers(model, "bitpacked", sample.Set, batch.Queries)
			for i, sent := range batch.Sent {
				if !slices.Equal(got[i], sent) {
					wrong++
				}
			}
		}
		want, theirs := must(strconv.ParseFloat(row[6], 64)), must(strconv.ParseFloat(row[7], 64))
		got, spread := wrong/(sets*queries), math.Hypot(theirs, math.Sqrt(want*(1-want)/(sets*queries)))
		if math.Abs(got-want) > deviations*spread {
			t.Errorf("%s: the word error is %.3f, want %.3f ± %.3f", model, got, want, deviations*spread)
		}
	}
}
