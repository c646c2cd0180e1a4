// Package recall answers a user's queries from a user's data, with one memory
// for each length of word that is asked about.
package recall

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/mlam/mlam/fixtures/dataset"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/parallel"
	"github.com/mlam/mlam/reports/internal/shared/interrupt"
)

// Options choose the memory, and what to learn from it.
type Options struct {
	Model    string
	Impl     string // if empty, the quickest for the number of queries so far that fits the Budget
	Budget   int64  // for each memory, in bytes
	All      bool   // list S(w̄)
	Trace    bool   // record a network's steps
	Progress func(done, total int)
}

// Validate returns an error unless the model and implementation exist and can do what is asked.
func (o Options) Validate() error {
	if _, err := catalog.Builder(o.Model, cmp.Or(o.Impl, catalog.Reference)); err != nil {
		return err
	}
	if o.All {
		if err := requireMethod[impls.Lister](o.Model, "--all lists the words that fit"); err != nil {
			return err
		}
	}
	if o.Trace {
		return requireMethod[impls.Tracer](o.Model, "--trace shows the steps of a network")
	}
	return nil
}

// requireMethod returns an error, with the models to choose instead, if the model's memories lack an interface.
func requireMethod[Interface any](model, purpose string) error {
	lacks := func(model string) bool {
		memory := tinyMemory(model)
		_, has := memory.(Interface)
		return memory != nil && !has
	}
	if !lacks(model) {
		return nil
	}
	others := strings.Join(slices.DeleteFunc(catalog.Models(), lacks), ", ")
	return fmt.Errorf("%s, which the model %s cannot do: choose --model from %s", purpose, model, others)
}

// tinyMemory returns the reference memory of a model on one short word, or nil if it declines that.
func tinyMemory(model string) impls.Memory {
	set, _ := impls.NewSet(impls.Shape{Alphabet: 2, Length: 2}, []impls.Word{{0, 1}}, nil) // which is valid
	memory, _ := Options{Model: model, Budget: impls.DefaultBudget}.newMemory(catalog.Reference, set)
	return memory
}

// An Answer is what came of one query.
type Answer struct {
	Query   dataset.Query
	Word    impls.Word // nil after NoMatch, and for the header of a table of queries
	Outcome impls.Outcome
	Reason  string       // what the user should know of the outcome, if anything
	Impl    string       // empty if no memory was asked
	Matches []impls.Word // under All
	Steps   []Step       // under Trace
}

// A Recaller keeps its memories from one batch of queries to the next.
type Recaller struct {
	Options
	model  catalog.Model
	data   *dataset.Dataset
	stores map[int]*store // by length
	build  func(impl string, set *impls.Set) (impls.Memory, error)
}

// A store is the words of one length and the memory that holds them.
type store struct {
	set    *impls.Set
	impl   string
	memory impls.Memory
	asked  int

	refusals map[string]error // by implementation
}

// New returns a Recaller, which builds nothing until it is asked.
func New(data *dataset.Dataset, options Options) (*Recaller, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	model, err := catalog.Parse(options.Model)
	return &Recaller{Options: options, model: model, data: data, stores: map[int]*store{}, build: options.newMemory}, err
}

// Answers yields an answer for each query, in order, and ends after an error.
func (r *Recaller) Answers(ctx context.Context, queries []dataset.Query) iter.Seq2[Answer, error] {
	return func(yield func(Answer, error) bool) {
		words, outcomes, err := r.retrieve(ctx, queries)
		if err != nil {
			yield(Answer{}, err)
			return
		}
		for i, q := range queries {
			answer := Answer{Query: q, Word: words[i], Outcome: outcomes[i]}
			err := ctx.Err()
			if err == nil && q.Word != nil {
				err = r.complete(ctx, &answer)
			}
			more := yield(answer, err)
			if !more || err != nil {
				return
			}
		}
	}
}

// retrieve gives each query to the memory of its length. The word is nil for one that none can answer.
func (r *Recaller) retrieve(ctx context.Context, queries []dataset.Query) ([]impls.Word, []impls.Outcome, error) {
	byLength, total := map[int][]int{}, 0
	for i, q := range queries {
		if length := len(q.Word); r.data.Has(length) && (r.model.Traits.Corrects || q.Foreign == "") {
			byLength[length] = append(byLength[length], i)
			total++
		}
	}
	lengths := slices.Sorted(maps.Keys(byLength))
	for _, length := range lengths {
		r.stores[length] = cmp.Or(r.stores[length], &store{refusals: map[string]error{}})
	}

	words, outcomes := make([]impls.Word, len(queries)), make([]impls.Outcome, len(queries))
	var done atomic.Int64
	answerLength := func(task int) error {
		length := lengths[task]
		s, indices := r.stores[length], byLength[length]
		if err := r.prepare(s, length, len(indices)); err != nil {
			return err
		}
		const betweenReports = 2048
		for part := range slices.Chunk(indices, betweenReports) {
			asked, answered := make([]impls.Word, len(part)), impls.NewWords(len(part), length)
			for k, i := range part {
				asked[k] = queries[i].Word
			}
			ended, err := impls.RetrieveAll(ctx, s.memory, answered, asked)
			if err != nil {
				return err
			}
			for k, i := range part {
				words[i], outcomes[i] = answered[k], ended[k]
			}
			if r.Progress != nil {
				r.Progress(int(done.Add(int64(len(part)))), total)
			}
		}
		return nil
	}

	_, err := interrupt.Run(ctx, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, parallel.For(ctx, len(lengths), answerLength)
	})
	if err != nil {
		return nil, nil, err
	}
	return words, outcomes, nil
}

var reasons = map[impls.Outcome]string{
	impls.Cycle:       "cycle: the network did not settle, but swings between two states; the answer is its last",
	impls.Capped:      "capped: the network did not settle within its steps; the answer is its last state",
	impls.Undecodable: "undecodable: some neurons spell no symbol, and are left erased",
	impls.Ambiguous:   "ambiguous: several symbols stayed active at one position; the answer has the first",
}

// complete adds to a bare retrieval its reason, and the matches or steps. These
// can be large, so they are made one answer at a time.
func (r *Recaller) complete(ctx context.Context, a *Answer) (err error) {
	query := a.Query.Word
	if a.Word == nil {
		a.Outcome = impls.NoMatch
		if r.data.Has(len(query)) {
			a.Reason = fmt.Sprintf("nothing stored has %.40q there", a.Query.Foreign)
		} else {
			a.Reason = fmt.Sprintf("no stored word has length %d", len(query))
		}
		return nil
	}
	s := r.stores[len(query)]
	a.Impl = s.impl
	if a.Outcome == impls.NoMatch {
		a.Word = nil
	} else if a.Outcome == impls.Found && !r.data.Spells(a.Word) {
		a.Outcome = impls.Undecodable
	}
	a.Reason = reasons[a.Outcome]
	if r.All {
		lister, ok := s.memory.(impls.Lister)
		if !ok {
			return fmt.Errorf("the implementation %s cannot list its matches", s.impl)
		}
		a.Matches, err = lister.Matches(query)
	}
	if r.Trace {
		a.Steps, err = r.trace(ctx, s, a.Query)
	}
	return err
}
