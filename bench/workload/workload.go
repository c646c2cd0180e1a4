// Package workload is the benchmark matrix: which models meet which sets and
// queries, and what each row is called. It builds nothing until asked to.
package workload

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/describe"
)

// seed fixes every set and query of the matrix.
const seed = 1

// A Workload is one model on one set, for each of its implementations.
type Workload struct {
	Model   string // canonical, as catalog.Model.String gives it
	Set     Source
	Queries []Query        // each makes a Retrieve row
	Batch   int            // how many of the first kind make an op of the Batch row; 0 for no row
	Store   bool           // whether there is a Store row
	Options []impls.Option // for the catalog's builders
}

// Name returns the name of an implementation's Store row. Its other rows add "/q=" and a Query.
func (w Workload) Name(impl string) string {
	return fmt.Sprintf("model=%s/impl=%s/%v", w.Model, Label(impl), w.Set)
}

// Label makes any text a value in a benchmark's name, which a space or a slash would split.
func Label(text string) string { return unsafeInName.ReplaceAllString(text, "_") }

var unsafeInName = regexp.MustCompile(`[^\pL\pN_.+-]`)

// Checked returns how many queries are checked, and counted if wrong, before a row is timed.
func (w Workload) Checked() int {
	const steps, least, most = 1 << 26, 8, 1024
	return w.affordable(steps, least, most)
}

// affordable returns how many queries the reference answers in about so many
// steps of a [describe.Cost].
func (w Workload) affordable(steps float64, least, most int) int {
	model, err := catalog.Parse(w.Model)
	if err != nil {
		return least // running the workload says what is wrong
	}
	each := model.Reference().Cost(describe.SizeOf(w.Set.Shape, w.Set.Count)).Query
	return int(max(float64(least), min(steps/each, float64(most))))
}

// A Source is a set that is known by name and size before it is loaded.
type Source struct {
	Name  string
	Shape impls.Shape
	Count int
	Load  func() (*impls.Set, error)
}

func (s Source) String() string {
	return fmt.Sprintf("set=%s/A=%d/n=%d/m=%d", Label(s.Name), s.Shape.Alphabet, s.Shape.Length, s.Count)
}

// queryCount is more than a branch predictor can learn, and enough to touch all
// of a large set, unless the queries would far outweigh it.
func (s Source) queryCount() int {
	const least, unpredictable, most = 64, 1 << 15, 1 << 20
	const leastSymbols, symbolsAWord = 1 << 21, 16
	return max(least, min(max(s.Count, unpredictable), most, max(leastSymbols, symbolsAWord*s.Count)/s.Shape.Length))
}

// Given is the Source of a set that the caller has.
func Given(name string, set *impls.Set) Source {
	return Source{Name: name, Shape: set.Shape(), Count: set.Len(), Load: func() (*impls.Set, error) { return set, nil }}
}

type generator func(impls.Shape, int, uint64, ...impls.Option) (*impls.Set, error)

func generated(name string, generate generator, alphabet, length, count int) Source {
	shape := impls.Shape{Alphabet: alphabet, Length: length}
	return Source{Name: name, Shape: shape, Count: count, Load: func() (*impls.Set, error) { return generate(shape, count, seed) }}
}

// Uniform is the Source of [fixtures.Uniform].
func Uniform(alphabet, length, count int) Source {
	return generated("uniform", fixtures.Uniform, alphabet, length, count)
}

// Random is the Source of a kind of set, such as "sparse:8". It panics if [fixtures.ParseSetKind] refuses that.
func Random(kind string, alphabet, length, count int) Source {
	parsed := fixtures.MustParseSetKind(kind)
	draw := func(shape impls.Shape, count int, seed uint64, options ...impls.Option) (*impls.Set, error) {
		sample, err := parsed.Draw(shape, count, seed, options...)
		if err != nil {
			return nil, err
		}
		return sample.Set, nil
	}
	return generated(withoutColons(parsed), draw, alphabet, length, count)
}

// withoutColons writes erase:4 as erase4. No name of a channel or set ends in a digit, so nothing is lost.
func withoutColons(name fmt.Stringer) string { return strings.ReplaceAll(name.String(), ":", "") }

func skewed(alphabet, length, count int) Source {
	return generated("skewed", fixtures.Skewed, alphabet, length, count)
}

func theorem6(length, count int) Source {
	return generated("theorem6", fixtures.Theorem6Superset, 2, length, count)
}

func english(length, count int) Source {
	load := func() (*impls.Set, error) { return fixtures.English(length) }
	return Source{Name: "english", Shape: impls.Shape{Alphabet: 26, Length: length}, Count: count, Load: load}
}

func images(name string, pixels, count int, load func() *impls.Set) Source {
	shape := impls.Shape{Alphabet: 2, Length: pixels}
	return Source{Name: name, Shape: shape, Count: count, Load: func() (*impls.Set, error) { return load(), nil }}
}

// A Query is a kind of query: stored words through a channel, or else erased
// words that match nothing.
type Query struct {
	fixtures.Channel
	Miss bool
}

// Erase returns the Query of stored words with r symbols erased.
func Erase(r int) Query { return Query{Channel: fixtures.Channel{Erased: r}} }

// Flip returns the Query of stored words with k symbols changed.
func Flip(k int) Query { return Query{Channel: fixtures.Channel{Flipped: k}} }

// Miss returns the Query of words with r erasures that match nothing.
func Miss(r int) Query { return Query{Channel: fixtures.Channel{Erased: r}, Miss: true} }

// Through returns the Query of any channel, such as "drop:4". It panics if [fixtures.ParseChannel] refuses that.
func Through(channel string) Query { return Query{Channel: fixtures.MustParseChannel(channel)} }

func (q Query) String() string {
	if q.Miss {
		return fmt.Sprint("miss", q.Erased)
	}
	return withoutColons(q.Channel)
}

// Draw returns the seeded queries for a set, and the answer that each should get:
// the word that was sent or, for a miss or an unseen word, the query itself.
func (q Query) Draw(set *impls.Set) (queries, wanted []impls.Word, err error) {
	count := Given("", set).queryCount()
	if q.Miss {
		queries, err = fixtures.Misses(set, q.Erased, count, seed)
		return queries, queries, err
	}
	batch, err := fixtures.SampleOf(set).Send(q.Channel, count, seed)
	if q.Unseen() {
		return batch.Queries, batch.Queries, err
	}
	return batch.Queries, batch.Sent, err
}
