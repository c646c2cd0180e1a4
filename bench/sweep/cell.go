package sweep

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

const cellsPerSet = 8

// A cell is some queries of one kind on one set, with the reference's answers.
type cell struct {
	index     int
	name      string
	queries   []impls.Word
	reference impls.Memory
	want      answers
}

type answers struct {
	words    []impls.Word
	outcomes []impls.Outcome
}

func newAnswers(queries []impls.Word) answers {
	return answers{words: impls.NewWords(len(queries), len(queries[0])), outcomes: make([]impls.Outcome, len(queries))}
}

// A cell has as many queries as all its memories together answer in passTime, within these limits.
const (
	passTime        = 3 * time.Millisecond
	minQueries      = 4
	maxQueries      = 512
	maxQuerySymbols = 1 << 16
)

// newCell draws a cell for some memories of a set: the reference, and others that may be nil.
func newCell(seed uint64, index int, set namedSet, memories []impls.Memory) (*cell, error) {
	name, next := drawQueries(fixtures.NewRand(seed, queryStream, uint64(index)), set.Set)
	c := &cell{index: index, name: set.name + "/" + name, reference: memories[0]}
	dst := make(impls.Word, set.Shape().Length)
	most, spent := min(maxQueries, maxQuerySymbols/len(dst)), time.Duration(0)
	for len(c.queries) < minQueries || len(c.queries) < most && spent < passTime {
		query := next()
		c.queries = append(c.queries, query)
		start := time.Now()
		for _, memory := range memories {
			if memory != nil {
				_, _ = memory.Retrieve(dst, query) // check reports errors
			}
		}
		spent += time.Since(start)
	}
	c.want = newAnswers(c.queries)
	if err := modes[0].ask(c.reference, c.queries, c.want); err != nil {
		return nil, fmt.Errorf("%s on %s: %w", catalog.Reference, c.name, err)
	}
	return c, nil
}

// A mode is a way to ask a memory all the queries of a cell.
type mode struct {
	name string
	ask  func(m impls.Memory, queries []impls.Word, into answers) error
}

var modes = []mode{
	{name: "single", ask: func(m impls.Memory, queries []impls.Word, into answers) (err error) {
		for i := 0; i < len(queries) && err == nil; i++ {
			into.outcomes[i], err = m.Retrieve(into.words[i], queries[i])
		}
		return err
	}},
	{name: "batched", ask: func(m impls.Memory, queries []impls.Word, into answers) error {
		return impls.RetrieveInto(context.Background(), m, into.words, queries, into.outcomes)
	}},
}

// check returns an error unless m answers as the reference does.
func (c *cell) check(mode mode, m impls.Memory) error {
	got := newAnswers(c.queries)
	if err := mode.ask(m, c.queries, got); err != nil {
		return err
	}
	for i, want := range c.want.words {
		if !slices.Equal(got.words[i], want) || got.outcomes[i] != c.want.outcomes[i] {
			return fmt.Errorf("query %v: got %v (%v), but %s gives %v (%v)",
				c.queries[i], got.words[i], got.outcomes[i], catalog.Reference, want, c.want.outcomes[i])
		}
	}
	return nil
}

// A timing is the least time that a query of a cell has taken, in nanoseconds, for an implementation and for the reference.
type timing struct {
	cell           *cell
	impl           catalog.Impl
	mode           mode
	own, reference float64
	confirmed      bool
}

// A contender is a memory to time, and where its result goes.
type contender struct {
	memory impls.Memory
	timing *timing
}

// Every timing has a few rounds, and one that misses its goal or is listed has more.
const quickRounds, carefulRounds = 2, 8

// measure checks and times each memory that is not nil, in each mode. The cell then drops all that a second timing does not need.
func (c *cell) measure(list []catalog.Impl, memories []impls.Memory) (timings []timing, err error) {
	for _, mode := range modes {
		var all []contender
		for i, memory := range memories {
			if memory == nil {
				continue
			}
			if err := c.check(mode, memory); err != nil {
				return nil, fmt.Errorf("%s, %s, on %s: %w", list[i].Name, mode.name, c.name, err)
			}
			t := &timing{cell: c, impl: list[i], mode: mode, own: math.Inf(1), reference: math.Inf(1)}
			all = append(all, contender{memory: memory, timing: t})
		}
		c.time(mode, quickRounds, c.reference, all)
		missing := slices.DeleteFunc(slices.Clone(all), func(x contender) bool { return !x.timing.misses() })
		c.time(mode, carefulRounds-quickRounds, c.reference, missing)
		for _, x := range all {
			timings = append(timings, *x.timing)
		}
	}
	c.reference, c.want = nil, answers{}
	return timings, nil
}

// time gives the reference and the contenders a turn in each round, so that other work on the machine slows all alike.
func (c *cell) time(mode mode, rounds int, reference impls.Memory, contenders []contender) {
	if len(contenders) == 0 {
		return
	}
	into := newAnswers(c.queries)
	for range rounds {
		base := c.sample(mode, reference, into)
		for _, x := range contenders {
			x.timing.reference = min(x.timing.reference, base)
			x.timing.own = min(x.timing.own, c.sample(mode, x.memory, into))
		}
	}
}

// sampleTime is long beside a reading of the clock, and short beside a time slice.
const sampleTime = 100 * time.Microsecond

// sample returns the nanoseconds that m takes for a query.
func (c *cell) sample(mode mode, m impls.Memory, into answers) float64 {
	start, asked := time.Now(), 0
	for asked == 0 || time.Since(start) < sampleTime {
		_ = mode.ask(m, c.queries, into) // check has seen that these queries are answered
		asked += len(c.queries)
	}
	return float64(time.Since(start)) / float64(asked)
}
