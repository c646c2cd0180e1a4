package eval

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/parallel"
	"github.com/mlam/mlam/reports/eval/record"
)

// A point is the work for one count. All contenders store the same sets, and those that are sampled get the same queries.
type point struct {
	experiment
	count int
	whole *fixtures.Sample // the one set, unless sets are drawn
	sets  int              // measured so far

	expected int64 // a bound on the footprint, if one is known beforehand

	floors []floor  // by channel; nil if none are wanted
	cells  [][]cell // by contender and channel

	mu        sync.Mutex // guards the tallies of floors and cells, footprint and advance
	footprint int64      // the most bytes that one set has taken, while drawn or with a memory
	advance   func(queries int)
}

// A cell is one contender under one channel.
type cell struct {
	candidates []candidate
	examples   *record.Examples // from the first set
	tally
}

func (e experiment) newPoint(count int, advance func(queries int)) *point {
	p := &point{experiment: e, count: count, advance: advance}
	for range e.contenders {
		p.cells = append(p.cells, make([]cell, len(e.Channels)))
	}
	return p
}

func (p *point) size() describe.Size { return describe.SizeOf(p.Shape, p.count) }

// chooseImpls orders each cell's candidates for so many queries a set, or for all queries if the quickest can answer those.
func (p *point) chooseImpls(queries int) {
	for j, channel := range p.Channels {
		forms := p.forms(channel)
		for i, c := range p.contenders {
			p.cells[i][j].candidates = c.candidates(p.size(), queries, p.Options)
			if forms > mostForms {
				continue
			}
			if forAll := c.candidates(p.size(), int(forms), p.Options); p.enumerates(c, forAll[0], channel) {
				p.cells[i][j].candidates = forAll
			}
		}
	}
}

// measureSets spreads queries over so many more sets. It takes as many at a time as
// the budget holds, and so the first alone if their size is not yet known.
func (p *point) measureSets(ctx context.Context, sets, queries int) error {
	before, first := p.sets, 0
	p.sets += sets
	measure := func(i int) error { return p.measureSet(ctx, before+i, (queries+i)/sets) }
	if max(p.expected, p.footprint) == 0 {
		if err := measure(0); err != nil {
			return err
		}
		first = 1
	}
	room := min(impls.NewLimits(p.Options...).Budget, math.MaxInt) / max(1, p.expected, p.footprint)
	places := make(chan struct{}, max(1, room))
	return parallel.For(ctx, sets-first, func(i int) error {
		places <- struct{}{}
		defer func() { <-places }()
		return measure(first + i)
	})
}

func (p *point) measureSet(ctx context.Context, index, queries int) (err error) {
	q := querySample{
		Sample:  p.whole,
		index:   index,
		seed:    fixtures.NewRand(p.Seed, uint64(p.Shape.Alphabet), uint64(p.Shape.Length), uint64(p.count), uint64(index)).Uint64(),
		queries: queries,
		block:   symbolsABlock / p.Shape.Length,
	}
	if p.whole != nil { // with one set, only blocks can share the cores
		q.block = min(q.block, 1+queries/partsOfAWholeSet)
	} else {
		q.Sample, err = p.Kind.Draw(p.Shape, p.count, q.seed, p.drawBudget())
		if err != nil {
			return err
		}
		p.release(q.PeakBytes) // the drawing, and the set before
	}
	for i, c := range p.contenders {
		if err := p.measureContender(ctx, q, c, p.cells[i]); err != nil {
			return fmt.Errorf("%s: %w", c.label(), err)
		}
	}
	return p.simulateFloors(ctx, q)
}

// release notes the size of something that is no longer needed. If it is large, it is
// collected at once, as the collector would otherwise let the next one grow beside it.
func (p *point) release(bytes int64) {
	const large = 64 << 20
	p.locked(func() { p.footprint = max(p.footprint, bytes) })
	if bytes > large {
		runtime.GC()
		runtime.GC() // pooled scratch space keeps its memory alive through one
	}
}

// measureContender stores the set once for each run of channels that have the same candidates.
func (p *point) measureContender(ctx context.Context, q querySample, c contender, cells []cell) error {
	sameName := func(a, b candidate) bool { return a.name == b.name }
	for from := 0; from < len(cells); {
		to := from + 1
		for to < len(cells) && slices.EqualFunc(cells[from].candidates, cells[to].candidates, sameName) {
			to++
		}
		bytes, err := p.storeAndQuery(ctx, q, c, p.Channels[from:to], cells[from:to])
		if err != nil {
			return err
		}
		p.release(int64(q.Set.Bytes()) + int64(bytes))
		from = to
	}
	return nil
}

// storeAndQuery returns the bytes that the memory held.
func (p *point) storeAndQuery(ctx context.Context, q querySample, c contender, channels []fixtures.Channel, cells []cell) (int, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	b, err := buildFirst(cells[0].candidates, q.Set)
	if err != nil {
		return 0, err
	}
	if b.memory == nil {
		p.locked(func() {
			for i := range cells {
				cells[i].refuse(q.index, b)
				p.advance(q.queries)
			}
		})
		return 0, nil
	}
	for i, channel := range channels {
		if err := p.query(ctx, q, c, b, channel, &cells[i].tally); err != nil {
			return 0, err
		}
		if p.ImageWidth > 0 && q.index == 0 {
			cells[i].examples, err = q.examples(ctx, b.memory, channel, p.ImageWidth)
			if err != nil {
				return 0, err
			}
		}
	}
	return b.memory.Bytes(), nil
}

// query gives a memory every query of a channel or, if that costs too much or its answers vary, the sample of them.
func (p *point) query(ctx context.Context, q querySample, c contender, b built, channel fixtures.Channel, t *tally) error {
	bytes, reported := b.memory.Bytes(), 0
	p.locked(func() { t.noteModelBits(q.index, b.memory) })
	// progress counts a total of queries as the sample's, and never goes back.
	progress := func(total float64) func(int) {
		answered := 0.0
		return func(queries int) {
			p.locked(func() {
				answered += float64(queries)
				step := max(0, int(answered/total*float64(q.queries))-reported)
				reported += step
				p.advance(step)
			})
		}
	}
	if p.enumerates(c, b.candidate, channel) {
		all, err := p.newEnumeration(c, b.memory, channel, progress(p.forms(channel))).run(ctx)
		if err == nil {
			p.locked(func() { t.addEnumerated(all, b.name, bytes) })
		}
		if !errors.Is(err, errAnswersVary) {
			return err
		}
	}
	sampled, err := q.ask(ctx, b.memory, channel, progress(float64(q.queries)))
	if err == nil {
		p.locked(func() { t.addSet(q.index, sampled, b.name, bytes) })
	}
	return err
}

func (p *point) locked(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
}
