// Package eval measures how often associative memories are wrong, beside the
// least error that any memory can reach and the fewest bits that hold the words.
//
// A [Sweep] sends words through a channel to each [Contender], ours or anyone's,
// and gives [Rows] that write themselves as tables and plots. A [Search] finds
// each contender's capacity. Timings aside, a row depends only on the seed and its
// own parameters: not on the other rows, the machine or the number of cores.
package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/reports/eval/record"
)

// The defaults and limits of a Sweep.
const (
	DefaultImpl   = record.DefaultImpl // left out of labels
	DefaultTrials = 10_000
	MaxTrials     = 1_000_000_000
	MaxRows       = 1_000_000
)

// A Sweep has a row for each count, channel and contender, nested in that order.
type Sweep struct {
	// Shape, Kind and Counts ask for random sets, drawn afresh many times. The zero Kind is uniform.
	Shape  impls.Shape
	Kind   fixtures.SetKind
	Counts []int

	// Set, in place of Shape and Kind, gives the words, and SetName is what rows call it. With Counts, fresh
	// subsets are stored. Without, it is stored whole, and a contender gets every possible query where that is cheap.
	Set     *impls.Set
	SetName string

	// ImageWidth, if the words are images row by row, lets a channel erase a block, and gives rows Examples to draw.
	ImageWidth int

	Channels   []fixtures.Channel
	Contenders []Contender // nil is Models()
	Trials     int         // queries of a row that is sampled; 0 is DefaultTrials
	Sets       int         // over which they are spread; 0 is enough that DefaultTrials with no error certify 1%
	Seed       uint64
	Options    []impls.Option // for the catalog's builders

	// Progress, if set, hears how many queries are answered, at Trials a row, or in
	// larger units if an int cannot hold the total. Calls do not overlap.
	Progress func(done, total int)

	// Emit, if set, gets each row as soon as its count is finished. An error ends the sweep.
	Emit func(Row) error
}

// Check returns what is wrong with the sweep, and measures nothing.
func (s Sweep) Check() error {
	_, err := s.resolve()
	return err
}

// Run checks the whole sweep and then measures it on all cores.
func (s Sweep) Run(ctx context.Context) (rows Rows, err error) {
	e, err := s.resolve()
	if err != nil {
		return nil, err
	}
	done, total := int64(0), int64(e.Trials)*int64(e.rowCount())
	unit := 1 + (total-1)/math.MaxInt
	advance := func(queries int) {
		done += int64(queries)
		if s.Progress != nil {
			s.Progress(int(done/unit), int(total/unit))
		}
	}
	for _, count := range e.Counts {
		measured, err := e.measure(ctx, count, advance)
		if err != nil {
			return nil, err
		}
		rows = append(rows, measured...)
		for i := 0; i < len(measured) && s.Emit != nil; i++ {
			if err := s.Emit(measured[i]); err != nil {
				return nil, err
			}
		}
	}
	return rows, nil
}

// An experiment is a Sweep that is checked, with its defaults filled in. Its Shape and Kind are set even if it has a Set.
type experiment struct {
	Sweep
	contenders []contender
}

func (s Sweep) resolve() (experiment, error) {
	if s.Set != nil && s.Counts == nil {
		s.Counts = []int{s.Set.Len()}
	}
	s.Trials = cmp.Or(s.Trials, DefaultTrials)
	e, err := s.resolveAllButCounts()
	if err != nil {
		return e, err
	}
	switch rows := e.rowCount(); {
	case s.Sets > s.Trials:
		return e, fmt.Errorf("%d sets are more than the %d trials to be spread over them", s.Sets, s.Trials)
	case rows == 0:
		return e, errors.New("a sweep needs a set or a count")
	case rows > MaxRows:
		return e, fmt.Errorf("the sweep has %.0f rows, and the limit is %d", rows, MaxRows)
	}
	drawn := slices.DeleteFunc(slices.Clone(s.Counts), e.isWholeSet)
	if len(drawn) == 0 {
		return e, nil
	}
	if s.Sets == 1 {
		return e, errors.New("an interval needs 2 or more random sets, to see how they differ")
	}
	return e, cmp.Or(e.Kind.Validate(e.Shape, slices.Min(drawn), e.drawBudget()), e.Kind.Validate(e.Shape, slices.Max(drawn), e.drawBudget()))
}

func (s Sweep) resolveAllButCounts() (e experiment, err error) {
	if s.Set != nil {
		if s.Shape != (impls.Shape{}) || s.Kind != (fixtures.SetKind{}) {
			return e, errors.New("give a Set, or the Shape and Kind of random ones, but not both")
		}
		s.Shape, s.Kind = s.Set.Shape(), fixtures.Subsets(cmp.Or(s.SetName, "given"), s.Set)
	}
	switch {
	case s.Trials < 1 || s.Trials > MaxTrials:
		return e, fmt.Errorf("%d trials is outside 1 to %d", s.Trials, MaxTrials)
	case s.Sets < 0:
		return e, fmt.Errorf("cannot draw %d sets", s.Sets)
	case len(s.Channels) == 0:
		return e, errors.New("an evaluation needs a channel")
	}
	if _, err := s.Kind.MaxCount(s.Shape); err != nil {
		return e, err
	}
	if s.ImageWidth < 0 || s.ImageWidth > 0 && s.Shape.Length%s.ImageWidth != 0 {
		return e, fmt.Errorf("words of length %d are not images of width %d", s.Shape.Length, s.ImageWidth)
	}
	s.Channels = slices.Clone(s.Channels)
	for i := range s.Channels {
		if s.ImageWidth > 0 {
			s.Channels[i] = s.Channels[i].ForImages(s.ImageWidth)
		}
		if err := s.Channels[i].Validate(s.Shape); err != nil {
			return e, err
		}
	}
	contenders, err := resolveContenders(s.Contenders)
	return experiment{Sweep: s, contenders: contenders}, err
}

// rowCount is a float64 because the product can pass any integer.
func (e experiment) rowCount() float64 {
	return float64(len(e.Counts)) * float64(len(e.Channels)) * float64(len(e.contenders))
}

func (e experiment) isWholeSet(count int) bool { return e.Set != nil && count == e.Set.Len() }

// drawBudget is never below the default. A smaller one binds only the memories, whose rows can say that they were refused.
func (e experiment) drawBudget() impls.Option {
	return impls.Budget(min(max(impls.DefaultBudget, impls.NewLimits(e.Options...).Budget), math.MaxInt))
}

// measure returns the rows of one count.
func (e experiment) measure(ctx context.Context, count int, advance func(queries int)) (rows Rows, err error) {
	p, sets := e.newPoint(count, advance), cmp.Or(e.Sets, e.usualSets(count))
	if e.isWholeSet(count) {
		p.whole, sets = fixtures.SampleOf(e.Set), 1
	}
	if err := p.findFloors(ctx); err != nil {
		return nil, err
	}
	p.chooseImpls(e.Trials / sets)
	if err := p.measureSets(ctx, sets, e.Trials); err != nil {
		return nil, err
	}
	return p.rows(), nil
}

// fewestSets are enough to show how sets differ.
const fewestSets = 8

// usualSets returns as many as can be stored for about the cost of the queries.
func (e experiment) usualSets(count int) int {
	const (
		fewestQueries = 16 // that pay for a set of any size
		wordsAQuery   = 8  // that are stored in a query's time
		symbolsAQuery = 2  // of the length, as a network's weights grow with its square

		// With no error seen, 10,000 queries count as 10,000/26 independent ones, whose interval ends below 1%.
		mostQueriesAWord = 25
	)
	affordable := e.Trials / max(fewestQueries, count/wordsAQuery, e.Shape.Length/symbolsAQuery)
	certifying := int(math.Ceil(float64(e.Trials) / (1 + mostQueriesAWord*float64(count))))
	return min(e.Trials, max(fewestSets, affordable, certifying))
}
