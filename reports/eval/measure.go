package eval

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/parallel"
	"github.com/mlam/mlam/props/theory"
)

// A study is the work for one count: each set is drawn once and stored once by
// each contender, and all contenders that are sampled get the same queries.
type study struct {
	Sweep
	count, sets int
	floors      []floor   // by channel
	tallies     [][]tally // by contender and channel

	mu        sync.Mutex // guards floors, tallies, footprint and advance
	footprint int64      // the most bytes that a set and a memory have taken
	advance   func(queries int)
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
	if err := st.examineSets(ctx); err != nil {
		return nil, err
	}
	for channel := range s.Channels {
		for contender := range s.Contenders {
			rows = append(rows, st.row(contender, channel))
		}
	}
	return rows, nil
}

// examineSets takes the first set alone, to learn its size, and then as many at a
// time as the budget holds.
func (st *study) examineSets(ctx context.Context) error {
	if err := st.examineSet(ctx, 0); err != nil {
		return err
	}
	room := min(impls.NewLimits(st.Options...).Budget, math.MaxInt) / max(1, st.footprint)
	places := make(chan struct{}, max(1, room))
	return parallel.For(ctx, st.sets-1, func(index int) error {
		places <- struct{}{}
		defer func() { <-places }()
		return st.examineSet(ctx, 1+index)
	})
}

// release notes the size of something that is no longer needed. If it is large, it is
// collected at once, as the collector would otherwise let the next one grow beside it.
func (st *study) release(bytes int64) {
	const large = 64 << 20
	st.locked(func() { st.footprint = max(st.footprint, bytes) })
	if bytes > large {
		runtime.GC()
		runtime.GC() // pooled scratch space keeps its memory alive through one
	}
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

// Queries are drawn and timed in blocks, which also share a fixed set among the cores.
const symbolsABlock, blocksAFixedSet = 1 << 20, 64

// An exam is one set with its share of the trials.
type exam struct {
	set     *impls.Set
	index   int
	seed    uint64
	queries int
	block   int // queries drawn and timed together
}

func (st *study) examineSet(ctx context.Context, index int) (err error) {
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
	st.release(2 * int64(e.set.Bytes())) // the set before, and the drawing of this one
	for i, c := range st.Contenders {
		bytes, err := st.examine(ctx, e, c, st.tallies[i])
		if err != nil {
			return fmt.Errorf("%s: %w", Row{Model: c.Model, Impl: c.Impl}.Label(), err)
		}
		st.release(int64(e.set.Bytes()) + int64(bytes))
	}
	return st.simulateFloors(ctx, e)
}

// examine returns the bytes that the contender's memory held.
func (st *study) examine(ctx context.Context, e exam, c Contender, tallies []tally) (bytes int, err error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	memory, refusal := c.build(e.set, st.Options)
	if refusal == nil {
		bytes = memory.Bytes()
	} else if !errors.Is(refusal, impls.ErrTooLarge) && !errors.Is(refusal, impls.ErrUnsupported) {
		return 0, refusal
	}
	for i := range st.Channels {
		if refusal != nil {
			st.locked(func() { tallies[i].refuse(e.index, refusal); st.advance(e.queries) })
			continue
		}
		if err := st.measureChannel(ctx, e, c, memory, i, &tallies[i]); err != nil {
			return 0, err
		}
	}
	return bytes, nil
}

// measureChannel gives a memory every query of a channel or, if that costs too much
// or its answers vary, the exam's sample of them.
func (st *study) measureChannel(ctx context.Context, e exam, c Contender, memory impls.Memory, channel int, t *tally) error {
	bytes, reported := memory.Bytes(), 0
	// progress counts so many queries as the exam's, and never goes back.
	progress := func(total float64) func(int) {
		answered := 0.0
		return func(queries int) {
			st.locked(func() {
				answered += float64(queries)
				step := max(0, int(answered/total*float64(e.queries))-reported)
				reported += step
				st.advance(step)
			})
		}
	}
	if st.enumerates(c, channel) {
		erased := st.Channels[channel].Erased
		all, err := st.newEnumeration(c, memory.Retrieve, erased, progress(theory.Forms(e.set, erased))).run(ctx)
		if err == nil {
			st.locked(func() { t.addEnumerated(all, bytes) })
		}
		if !errors.Is(err, errAnswersVary) {
			return err
		}
	}
	sample, err := e.ask(ctx, memory.Retrieve, st.Channels[channel], progress(float64(e.queries)))
	if err == nil {
		st.locked(func() { t.add(sample, bytes) })
	}
	return err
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
		part := score{queries: int64(len(queries)), nanos: []float64{each}}
		for i, got := range answers {
			wrong := int64(got.Mismatches(e.set.Word(sent[i])))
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

// blank readies a word for an answer, so that a symbol which the memory leaves unwritten is wrong.
func blank(word impls.Word) {
	for i := range word {
		word[i] = impls.Erased
	}
}

// answer also returns the nanoseconds a query. The first of several is not
// timed, since it may have scratch space to allocate.
func answer(ctx context.Context, retrieve retriever, queries []impls.Word) (answers []impls.Word, each float64, err error) {
	answers = impls.NewWords(len(queries), len(queries[0]))
	for _, answer := range answers {
		blank(answer)
	}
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
