package props

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

// A trial is one case of a law: a set, the memory built on it and queries. Like
// testing.T's FailNow, the methods that end a trial do not return.
type trial struct {
	model   model
	subject *subject
	timer   *time.Timer // ends the trial as a hang

	rng     *rand.Rand
	set     *impls.Set
	shape   impls.Shape
	words   []impls.Word // a copy of the set's, in rank order, made before the memory saw it
	queries []impls.Word
	memory  impls.Memory
	replies map[string]reply // of memory, by query
	naives  map[string]impls.Memory

	// What a failure is reported with. They are atomic because a hang is
	// reported from another goroutine.
	stored atomic.Pointer[impls.Set]
	asked  atomic.Pointer[impls.Word]
	part   atomic.Pointer[statute] // the law being applied, where one law applies others
}

// A reply is what a memory made of a query.
type reply struct {
	word    impls.Word
	outcome impls.Outcome
}

func (r reply) String() string { return fmt.Sprintf("%v (%v)", r.word, r.outcome) }

func (r reply) equal(other reply) bool {
	return r.outcome == other.outcome && slices.Equal(r.word, other.word)
}

// guard calls run and sends how it ended, whichever way that was.
func (t *trial) guard(run func(), done chan<- verdict) {
	returned := false
	defer func() {
		switch cause := recover().(type) {
		case verdict:
			done <- cause
		case nil:
			if returned {
				done <- verdict{judged: true}
			} else {
				done <- verdict{broken: t.violation("the memory ended its goroutine, as t.Fatal and runtime.Goexit do")}
			}
		default:
			done <- verdict{broken: t.violation("panic: %v\n%s", cause, panicSite(debug.Stack()))}
		}
	}()
	run()
	returned = true
}

// prepare makes the case of a recipe. It returns the builder's refusal or a *bulkyError, if any.
func (t *trial) prepare(sets family, r recipe) (err error) {
	t.rng = fixtures.NewRand(r.seed, uint64(r.count))
	if sets.ownSets {
		return nil
	}
	t.set = sets.set(r, t.rng)
	t.shape = t.set.Shape()
	if !r.fixed {
		bytes := float64(t.set.Len()) * t.bytesPerWord(t.shape.Length)
		if bytes > bytesPerWork*sets.work {
			return &bulkyError{recipe: r, bytes: bytes}
		}
	}
	t.words = wordsOf(t.set)
	t.queries = drawQueries(t.rng, t.shape, t.words)
	t.replies, t.naives = map[string]reply{}, map[string]impls.Memory{}
	t.memory, err = t.store(t.set)
	return err
}

// store builds the memory under test. The only errors it returns are refusals.
func (t *trial) store(set *impls.Set) (impls.Memory, error) {
	t.stored.Store(set)
	t.asked.Store(nil)
	memory, err := t.subject.build(set)
	switch {
	case errors.Is(err, impls.ErrUnsupported), errors.Is(err, impls.ErrTooLarge):
		return nil, err
	case err != nil:
		t.failf("the builder failed: %v (to decline a set, wrap impls.ErrUnsupported)", err)
	case memory == nil:
		t.failf("the builder returned neither a memory nor an error")
	}
	return memory, nil
}

// storeAnother is store for a law that needs a second set: a refusal ends the trial.
func (t *trial) storeAnother(set *impls.Set) impls.Memory {
	memory, err := t.store(set)
	if err != nil {
		panic(verdict{refusal: err})
	}
	return memory
}

// naive returns the reference implementation of a model on the trial's set.
func (t *trial) naive(m catalog.Model) impls.Memory {
	if t.naives[m.String()] == nil {
		t.naives[m.String()] = must(must(catalog.Builder(m.String(), catalog.Reference))(t.set))
	}
	return t.naives[m.String()]
}

// ask returns the reply of the memory under test to a valid query. It is put
// only once, however many laws judge the reply.
func (t *trial) ask(query impls.Word) reply {
	key := make([]byte, 0, 2*len(query))
	for _, symbol := range query {
		key = binary.BigEndian.AppendUint16(key, uint16(symbol))
	}
	got, known := t.replies[string(key)]
	if !known {
		got = t.askOf(t.memory, query)
		t.replies[string(key)] = got
	}
	t.about(query)
	return got
}

// askOf always calls the memory. It passes a copy of query and a dirty dst, so
// that a memory can neither spoil the case nor pass by leaving symbols unwritten.
func (t *trial) askOf(memory impls.Memory, query impls.Word) reply {
	t.about(query)
	answer := dirty(len(query))
	outcome, err := memory.Retrieve(answer, slices.Clone(query))
	t.accepted(err)
	return reply{answer, outcome}
}

// about names the query that a failure from here on is reported with.
func (t *trial) about(query impls.Word) { t.asked.Store(&query) }

// forgetCase leaves the set and the query out of a failure, and lets the set be freed.
func (t *trial) forgetCase() {
	t.stored.Store(nil)
	t.asked.Store(nil)
}

// restartTimer gives the next build and its queries the whole timeout, in a law that makes thousands.
func (t *trial) restartTimer() { t.timer.Reset(t.model.timeout) }

func (t *trial) accepted(err error) {
	if err != nil {
		t.failf("valid input was refused: %v", err)
	}
}

// failf ends the trial with the law broken.
func (t *trial) failf(format string, args ...any) {
	panic(verdict{broken: t.violation(format, args...)})
}

// abstain ends a trial whose memory lacks the method that the law is about.
func (*trial) abstain() { panic(verdict{unjudged: errNoMethod}) }

// wantWord fails unless the memory answers query with want.
func (t *trial) wantWord(query, want impls.Word) {
	if got := t.ask(query); !slices.Equal(got.word, want) {
		t.failf("got %v, want %v", got, want)
	}
}

// wantReply fails unless the memory's answer and outcome are those wanted.
func (t *trial) wantReply(query impls.Word, want reply) {
	if got := t.ask(query); !got.equal(want) {
		t.failf("got %v, want %v", got, want)
	}
}

// rankOf returns the rank of a stored word, or -1.
func (t *trial) rankOf(word impls.Word) int {
	return slices.IndexFunc(t.words, func(stored impls.Word) bool { return slices.Equal(stored, word) })
}

// firstFit returns the rank of the first word of S(w̄), or -1 if it is empty.
func (t *trial) firstFit(query impls.Word) int {
	return slices.IndexFunc(t.words, func(stored impls.Word) bool { return stored.Fits(query) })
}

// fits returns S(w̄) in rank order.
func (t *trial) fits(query impls.Word) (words []impls.Word) {
	for _, word := range t.words {
		if word.Fits(query) {
			words = append(words, word)
		}
	}
	return words
}

// someWords returns the stored words that the queries were made from.
func (t *trial) someWords() (words []impls.Word) {
	for _, rank := range tellingRanks(t.rng, len(t.words)) {
		words = append(words, t.words[rank])
	}
	return words
}

// dirty returns a word that is no plausible answer.
func dirty(length int) impls.Word { return slices.Repeat(impls.Word{impls.Erased - 1}, length) }

func wordsOf(set *impls.Set) []impls.Word {
	words := impls.NewWords(set.Len(), set.Shape().Length)
	for rank, word := range words {
		copy(word, set.Word(rank))
	}
	return words
}

// must is for calls that fail only if this package has made an invalid case.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("a fault of package props, not of the memory: %w", err))
	}
	return value
}
