package bench

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/mlam/mlam/bench/workload"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

// A fixture holds what the rows of one workload share, each built on first use.
type fixture struct {
	workload.Workload
	load      func() (*impls.Set, error)
	reference *subject
}

// A subject is an implementation and, once built, its memory.
type subject struct {
	Guest
	memory  impls.Memory
	lastRow string // the last whose clock was printed
}

func newFixture(w workload.Workload, subjects []*subject) *fixture {
	f := &fixture{Workload: w, load: sync.OnceValues(w.Set.Load)}
	if i := slices.IndexFunc(subjects, func(s *subject) bool { return s.Name == catalog.Reference }); i >= 0 {
		f.reference = subjects[i]
	} else {
		build, _ := catalog.Builder(w.Model, catalog.Reference, w.Options...) // every model has one
		f.reference = &subject{Guest: Guest{Build: build}}
	}
	return f
}

// A queryList is one kind of query on a fixture. Its first few queries check a
// subject before all of them time it.
type queryList struct {
	*fixture
	query           workload.Query
	queries, wanted []impls.Word
	expected        *answers // the reference's
	wrong           map[*subject]int
	total           sync.Once // prints the checkedCount
}

type answers struct {
	words    []impls.Word
	outcomes []impls.Outcome
	guessed  bool // the outcomes are not the memory's own
}

// An answerer has the signature of impls.RetrieveAll.
type answerer func(context.Context, impls.Memory, []impls.Word, []impls.Word) ([]impls.Outcome, error)

func answerSingly(ctx context.Context, m impls.Memory, dst, queries []impls.Word) ([]impls.Outcome, error) {
	return impls.RetrieveAll(ctx, struct{ impls.Memory }{Memory: m}, dst, queries)
}

func (f *fixture) queryList(query workload.Query) *queryList {
	return &queryList{fixture: f, query: query, wrong: map[*subject]int{}}
}

// verify builds the subject's memory and counts its answers that are not the word
// sent. It is an error if an exact subject departs from the reference.
func (l *queryList) verify(s *subject, answer answerer) (wrong int, err error) {
	if wrong, done := l.wrong[s]; done {
		return wrong, nil
	}
	got, err := l.ask(s, answer)
	if err != nil {
		return 0, err
	}
	if s == l.reference {
		l.expected = got
	}
	if s.Exact {
		if err := l.compare(got); err != nil {
			return 0, err
		}
	}
	wrong = l.countWrong(got.words)
	l.wrong[s] = wrong
	runtime.GC() // so that the garbage of setting up is not collected on the clock
	return wrong, nil
}

// countWrong counts the answers to the first queries that are not the word sent.
func (l *queryList) countWrong(answers []impls.Word) (wrong int) {
	for i, word := range answers {
		if !slices.Equal(word, l.wanted[i]) {
			wrong++
		}
	}
	return wrong
}

func (l *queryList) ask(s *subject, answer answerer) (*answers, error) {
	set, err := l.load()
	if err != nil {
		return nil, err
	}
	if s.memory == nil {
		memory, err := s.Build(set)
		if err != nil {
			return nil, err
		}
		s.memory = memory
	}
	if l.queries == nil {
		l.queries, l.wanted, err = l.query.Draw(set)
		if err != nil {
			return nil, err
		}
	}
	got := &answers{words: impls.NewWords(l.checkedCount(), set.Shape().Length)}
	got.outcomes, err = answer(context.Background(), s.memory, got.words, l.queries[:len(got.words)])
	got.guessed = impls.GuessesOutcomes(s.memory)
	return got, err
}

func (l *queryList) checkedCount() int { return min(l.Checked(), len(l.queries)) }

func (l *queryList) compare(got *answers) error {
	if l.expected == nil {
		expected, err := l.ask(l.reference, answerSingly)
		if errors.Is(err, impls.ErrTooLarge) {
			fmt.Printf("# unchecked: %s: %v\n", l.Name(catalog.Reference), err)
			return nil
		}
		if err != nil {
			return err
		}
		l.expected = expected
	}
	for i, want := range l.expected.words {
		if !slices.Equal(got.words[i], want) || !got.guessed && got.outcomes[i] != l.expected.outcomes[i] {
			return fmt.Errorf("query %v: got %v (%v), but %s gives %v (%v)",
				l.queries[i], got.words[i], got.outcomes[i], catalog.Reference, want, l.expected.outcomes[i])
		}
	}
	return nil
}
