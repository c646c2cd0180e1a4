package eval

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/parallel"
)

// A study is the work for one count: each set is drawn once and stored once by
// each contender, and all contenders get the same queries.
type study struct {
	Sweep
	count, sets int
	floors      []floor   // by channel
	tallies     [][]tally // by contender and channel

	mu      sync.Mutex // guards floors, tallies and advance
	advance func(queries int)
}

func (s Sweep) measure(ctx context.Context, count int, advance func(int)) (rows Rows, err error) {
	st := &study{Sweep: s, count: count, sets: s.sets(count), floors: make([]floor, len(s.Channels)), advance: advance}
	for range s.Contenders {
		st.tallies = append(st.tallies, make([]tally, len(s.Channels)))
	}
	err = parallel.For(ctx, len(s.Channels), func(channel int) (err error) {
		st.floors[channel], err = st.floor(ctx, s.Channels[channel])
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := parallel.For(ctx, st.sets, func(index int) error { return st.examineSet(ctx, index) }); err != nil {
		return nil, err
	}
	for channel := range s.Channels {
		for contender := range s.Contenders {
			rows = append(rows, st.row(contender, channel))
		}
	}
	return rows, nil
}

// sets returns over how many sets the trials are spread: as many as can be
// stored for about the cost of the queries, and enough to show how sets differ.
func (s Sweep) sets(count int) int {
	const fewestSets, fewestQueries = 8, 16
	if s.Set != nil {
		return 1
	}
	return min(s.Trials, max(fewestSets, s.Trials/max(fewestQueries, count/8, s.Shape.Length/2)))
}

// An exam is one set with its share of the trials.
type exam struct {
	set     *impls.Set
	index   int
	seed    uint64
	queries int
	block   int // queries drawn and timed together
}

func (st *study) examineSet(ctx context.Context, index int) (err error) {
	const symbolsABlock, blocksAFixedSet = 1 << 20, 64
	e := exam{
		index:   index,
		seed:    fixtures.NewRand(st.Seed, uint64(st.Shape.Alphabet), uint64(st.Shape.Length), uint64(st.count), uint64(index)).Uint64(),
		queries: (st.Trials + index) / st.sets,
		block:   symbolsABlock / st.Shape.Length,
	}
	if st.Set != nil { // with one set, only blocks can share the cores
		e.block = min(e.block, 1+st.Trials/blocksAFixedSet)
	}
	if e.set, err = st.draw(st.count, e.seed); err != nil {
		return err
	}
	for i, c := range st.Contenders {
		if err := st.examine(ctx, e, c, st.tallies[i]); err != nil {
			return fmt.Errorf("%s: %w", c.label(), err)
		}
	}
	return st.simulateFloors(ctx, e)
}

func (st *study) examine(ctx context.Context, e exam, c Contender, tallies []tally) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	memory, refusal := c.build(e.set, st.Options)
	if refusal != nil && !errors.Is(refusal, impls.ErrTooLarge) && !errors.Is(refusal, impls.ErrUnsupported) {
		return refusal
	}
	for i, channel := range st.Channels {
		if refusal != nil {
			st.locked(func() { tallies[i].refuse(e.index, refusal); st.advance(e.queries) })
			continue
		}
		result, err := e.ask(ctx, memory.Retrieve, channel, func(queries int) { st.locked(func() { st.advance(queries) }) })
		if err != nil {
			return err
		}
		st.locked(func() { tallies[i].add(result, memory.Bytes()) })
	}
	return nil
}

func (st *study) locked(do func()) {
	st.mu.Lock()
	defer st.mu.Unlock()
	do()
}

func (c Contender) build(set *impls.Set, options []impls.Option) (impls.Memory, error) {
	if c.Build != nil {
		return c.Build(set)
	}
	build, err := catalog.Builder(c.Model, c.Impl, options...)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", impls.ErrUnsupported, err)
	}
	return build(set)
}

// label leaves out the implementation unless there is something to say.
func (c Contender) label() string {
	if c.Impl == "" || c.Impl == DefaultImpl {
		return c.Model
	}
	return c.Model + "/" + c.Impl
}

type retriever func(dst, query impls.Word) (impls.Outcome, error)

// ask puts the exam's queries through a channel, block by block.
func (e exam) ask(ctx context.Context, retrieve retriever, channel fixtures.Channel, advance func(int)) (total score, err error) {
	var mu sync.Mutex
	err = parallel.For(ctx, (e.queries+e.block-1)/e.block, func(block int) error {
		seed := fixtures.NewRand(e.seed, uint64(channel.Erased), uint64(channel.Flipped), uint64(block)).Uint64()
		queries, sent, err := fixtures.Queries(e.set, channel, min(e.block, e.queries-block*e.block), seed)
		if err != nil {
			return err
		}
		answers, each, err := answer(ctx, retrieve, queries)
		if err != nil {
			return err
		}
		part := score{queries: len(queries), nanos: []float64{each}}
		for i, got := range answers {
			wrong := got.Mismatches(e.set.Word(sent[i]))
			part.wrongWords += min(wrong, 1)
			part.wrongSymbols += wrong
		}
		advance(len(queries))
		mu.Lock()
		defer mu.Unlock()
		total.add(part)
		return nil
	})
	return total, err
}

// answer also returns the nanoseconds a query. The first of several is not
// timed, since it may have scratch space to allocate.
func answer(ctx context.Context, retrieve retriever, queries []impls.Word) (answers []impls.Word, each float64, err error) {
	answers = impls.NewWords(len(queries), len(queries[0]))
	start, timed := time.Now(), max(1, len(queries)-1)
	for i, query := range queries {
		if i == 1 {
			start = time.Now()
		}
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		if _, err := retrieve(answers[i], query); err != nil {
			return nil, 0, err
		}
	}
	return answers, float64(time.Since(start)) / float64(timed), nil
}
