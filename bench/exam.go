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

// A stage holds what the rows of one workload share, each built on first use.
type stage struct {
	workload.Workload
	load      func() (*impls.Set, error)
	reference *contender
}

// A contender is an implementation and, once built, its memory.
type contender struct {
	Guest
	memory impls.Memory
}

func newStage(w workload.Workload, contenders []*contender) *stage {
	s := &stage{Workload: w, load: sync.OnceValues(w.Set.Load)}
	if i := slices.IndexFunc(contenders, func(c *contender) bool { return c.Name == catalog.Reference }); i >= 0 {
		s.reference = contenders[i]
	} else {
		build, _ := catalog.Builder(w.Model, catalog.Reference, w.Options...) // every model has one
		s.reference = &contender{Guest: Guest{Build: build}}
	}
	return s
}

// An exam is one kind of query on a stage. Its first few queries check a
// contender before all of them time it.
type exam struct {
	*stage
	query           workload.Query
	queries, wanted []impls.Word
	key             *answers // the reference's
	wrong           map[*contender]int
}

type answers struct {
	words    []impls.Word
	outcomes []impls.Outcome
}

// An answerer has the signature of impls.RetrieveAll.
type answerer func(context.Context, impls.Memory, []impls.Word, []impls.Word) ([]impls.Outcome, error)

func answerSingly(ctx context.Context, m impls.Memory, dst, queries []impls.Word) ([]impls.Outcome, error) {
	return impls.RetrieveAll(ctx, struct{ impls.Memory }{m}, dst, queries)
}

func (s *stage) exam(query workload.Query) *exam {
	return &exam{stage: s, query: query, wrong: map[*contender]int{}}
}

// sit builds the contender's memory and counts its answers that are not the word
// sent. It is an error if an exact contender departs from the reference.
func (e *exam) sit(c *contender, answer answerer) (wrong int, err error) {
	if wrong, done := e.wrong[c]; done {
		return wrong, nil
	}
	got, err := e.ask(c, answer)
	if err != nil {
		return 0, err
	}
	if c == e.reference {
		e.key = got
	}
	if c.Exact {
		if err := e.compare(got); err != nil {
			return 0, err
		}
	}
	for i, word := range got.words {
		if !slices.Equal(word, e.wanted[i]) {
			wrong++
		}
	}
	e.wrong[c] = wrong
	runtime.GC() // so that the garbage of setting up is not collected on the clock
	return wrong, nil
}

func (e *exam) ask(c *contender, answer answerer) (*answers, error) {
	set, err := e.load()
	if err == nil && c.memory == nil {
		var memory impls.Memory
		if memory, err = c.Build(set); err == nil {
			c.memory = memory
		}
	}
	if err == nil && e.queries == nil {
		e.queries, e.wanted, err = e.query.Draw(set)
	}
	if err != nil {
		return nil, err
	}
	got := &answers{words: impls.NewWords(min(e.Checked(), len(e.queries)), set.Shape().Length)}
	got.outcomes, err = answer(context.Background(), c.memory, got.words, e.queries[:len(got.words)])
	return got, err
}

func (e *exam) compare(got *answers) (err error) {
	if e.key == nil {
		if e.key, err = e.ask(e.reference, answerSingly); errors.Is(err, impls.ErrTooLarge) {
			fmt.Printf("# unchecked: %s: %v\n", e.Name(catalog.Reference), err)
			return nil
		} else if err != nil {
			return err
		}
	}
	for i, want := range e.key.words {
		if !slices.Equal(got.words[i], want) || got.outcomes[i] != e.key.outcomes[i] {
			return fmt.Errorf("query %v: got %v (%v), but %s gives %v (%v)",
				e.queries[i], got.words[i], got.outcomes[i], catalog.Reference, want, e.key.outcomes[i])
		}
	}
	return nil
}
