package props

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/describe"
)

// A Case is what a law's Check judges: a set, the memory built on it, and queries. Like
// testing.T's FailNow, the methods that end a case do not return. It is for one goroutine.
type Case struct {
	Model     catalog.Model
	ExactTies bool       // the option of that name was given
	Rand      *rand.Rand // seeded by the case, so that a failure replays

	Set     *impls.Set
	Shape   impls.Shape
	Words   []impls.Word // a copy of the set's, in rank order, made before the memory saw it
	Queries []impls.Word // stored words, erased words, near misses and noise
	Memory  impls.Memory // the memory under test

	model      model
	impl       *implementation
	timer      *time.Timer             // ends the case as a hang
	replies    map[string]Reply        // of Memory, by query
	references map[string]impls.Memory // by model

	// What a failure is reported with. They are atomic because a hang is
	// reported from another goroutine.
	stored atomic.Pointer[impls.Set]
	asked  atomic.Pointer[impls.Word]
	part   atomic.Pointer[Law] // the law being applied, where one law applies others

	timedOut atomic.Bool // the memory gave up waiting by itself, which is a hang too
}

// Options returns the options of the case's model, which must be the one described.
func Options[O any](c *Case, d describe.Model[O]) O {
	options, ok := catalog.OptionsOf(d, c.Model)
	if !ok {
		panic(result{unjudged: fmt.Errorf("it reads the options of %s, and its Model is %s", d.Name, c.Model)})
	}
	return options
}

// A Reply is what a memory made of a query.
type Reply struct {
	Word    impls.Word
	Outcome impls.Outcome
}

func (r Reply) String() string { return fmt.Sprintf("%v (%v)", r.Word, r.Outcome) }

// Equal reports whether both the words and the outcomes are the same.
func (r Reply) Equal(other Reply) bool {
	return r.Outcome == other.Outcome && slices.Equal(r.Word, other.Word)
}

// Ask returns the reply of the memory under test to a valid query. It is put
// only once, however many laws judge the reply.
func (c *Case) Ask(query impls.Word) Reply {
	key := make([]byte, 0, 2*len(query))
	for _, symbol := range query {
		key = binary.BigEndian.AppendUint16(key, uint16(symbol))
	}
	got, known := c.replies[string(key)]
	if !known {
		got = c.AskOf(c.Memory, query)
		c.replies[string(key)] = got
	}
	c.stored.Store(c.Set)
	c.About(query)
	return got
}

// AskOf always calls the memory. It passes a copy of query and a dst of invalid symbols,
// so that a memory can neither spoil the case nor pass by leaving symbols unwritten.
func (c *Case) AskOf(memory impls.Memory, query impls.Word) Reply {
	c.About(query)
	answer := unwritten(len(query))
	outcome, err := memory.Retrieve(answer, slices.Clone(query))
	c.WantNoError(err)
	return Reply{Word: answer, Outcome: outcome}
}

// Store builds the memory under test on another set. If that is declined, the case is not judged.
// A failure shows that set, until the next Ask.
func (c *Case) Store(set *impls.Set) impls.Memory {
	memory, err := c.build(set)
	if err != nil {
		panic(result{refusal: err})
	}
	return memory
}

// Reference returns the model's naive implementation, built on the case's set.
func (c *Case) Reference() impls.Memory { return c.ReferenceOf(c.Model) }

// ReferenceOf is Reference for another model, or for other options: see [catalog.With].
func (c *Case) ReferenceOf(m catalog.Model) impls.Memory {
	if !hasReference(m) {
		c.Skip(m.Name + " has no reference")
	}
	if c.references[m.String()] == nil {
		memory, err := m.Reference().Builder()(c.Set)
		if impls.IsRefusal(err) {
			panic(result{refusal: fmt.Errorf("the reference of %s: %w", m, err)})
		}
		c.references[m.String()] = must(memory, err)
	}
	return c.references[m.String()]
}

// About names the query that a failure from here on is reported with. Ask and AskOf do so too.
func (c *Case) About(query impls.Word) { c.asked.Store(&query) }

// Failf ends the case with the law broken.
func (c *Case) Failf(format string, args ...any) {
	panic(result{broken: c.failure(format, args...)})
}

// Skip ends a case of which the law says nothing. A law that skips all its cases is skipped.
func (*Case) Skip(reason string) { panic(result{unjudged: skipError(reason)}) }

// A skipError is the reason given to Skip.
type skipError string

func (e skipError) Error() string { return string(e) }

const lacksMethod = "the memory lacks the method that this law is about"

// WantNoError fails if a call with valid input returned an error.
func (c *Case) WantNoError(err error) {
	if err != nil {
		c.timedOut.Store(errors.Is(err, context.DeadlineExceeded))
		c.Failf("valid input gave an error: %v", err)
	}
}

// WantWord fails unless the memory answers query with want.
func (c *Case) WantWord(query, want impls.Word) {
	if got := c.Ask(query); !slices.Equal(got.Word, want) {
		c.Failf("got %v, want %v", got, want)
	}
}

// WantReply fails unless the memory's answer and outcome are those wanted.
func (c *Case) WantReply(query impls.Word, want Reply) {
	if got := c.Ask(query); !got.Equal(want) {
		c.Failf("got %v, want %v", got, want)
	}
}

// WantAlike fails unless two replies to a query are the same, or differ only in how a tie
// was broken and the memory is free to break it. The strings say where each reply is from.
func (c *Case) WantAlike(query impls.Word, a Reply, aFrom string, b Reply, bFrom string) {
	if a.Equal(b) || !c.ExactTies && a.Outcome == b.Outcome && c.tied(query, a, b) {
		return
	}
	c.About(query)
	const readableLength = 32
	if len(query) <= readableLength {
		c.Failf("got %v %s, but %v %s", a, aFrom, b, bFrom)
	}
	c.Failf("%v %s (-), %v %s (+):\n%s", a.Outcome, aFrom, b.Outcome, bFrom, cmp.Diff(a.Word, b.Word))
}

// tied reports whether a model may give either of two replies of one outcome: both are stored
// and equally near, or the outcome says that the model had not come to a single answer.
func (c *Case) tied(query impls.Word, a, b Reply) bool {
	if c.Model.Traits.KeepsWords && a.Outcome == impls.Found {
		return c.RankOf(a.Word) >= 0 && c.RankOf(b.Word) >= 0 && a.Word.Mismatches(query) == b.Word.Mismatches(query)
	}
	return hasReference(c.Model) && (a.Outcome == impls.Ambiguous || a.Outcome == impls.Capped)
}

// RankOf returns the rank of a stored word, or -1.
func (c *Case) RankOf(word impls.Word) int {
	return slices.IndexFunc(c.Words, func(stored impls.Word) bool { return slices.Equal(stored, word) })
}

// FirstMatch returns the rank of the first word of S(w̄), or -1 if it is empty.
func (c *Case) FirstMatch(query impls.Word) int {
	return slices.IndexFunc(c.Words, func(stored impls.Word) bool { return stored.Fits(query) })
}

// Matches returns S(w̄) in rank order.
func (c *Case) Matches(query impls.Word) (words []impls.Word) {
	for _, word := range c.Words {
		if word.Fits(query) {
			words = append(words, word)
		}
	}
	return words
}

// SomeWords returns up to five stored words, from the ranks at which one is most easily lost.
func (c *Case) SomeWords() (words []impls.Word) {
	for _, rank := range edgeRanks(c.Rand, len(c.Words)) {
		words = append(words, c.Words[rank])
	}
	return words
}

// Damage returns a copy of word with so many symbols erased, and so many others changed.
func (c *Case) Damage(word impls.Word, erased, flipped int) impls.Word {
	return damage(c.Rand, c.Shape, word, erased, flipped)
}

// forgetInput leaves the set and the query out of a failure, and lets the set be freed.
func (c *Case) forgetInput() {
	c.stored.Store(nil)
	c.asked.Store(nil)
}

// restartTimer gives the next build and its queries the whole timeout, in a law that makes thousands.
func (c *Case) restartTimer() { c.timer.Reset(c.model.timeout) }

// unwritten returns a word that is no plausible answer.
func unwritten(length int) impls.Word { return slices.Repeat(impls.Word{impls.Erased - 1}, length) }

// must is for calls that fail only if a law has made an invalid case.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("a fault of the law, not of the memory: %w", err))
	}
	return value
}
