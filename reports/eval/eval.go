// Package eval measures how often associative memories are wrong, beside the
// least error that any memory can reach and the fewest bits that hold the words.
//
// A [Sweep] sends stored words through a channel to each [Contender], ours or
// anyone's, and gives [Rows] that write themselves as text, Markdown, CSV and
// plots. Timings aside, a row depends only on the seed and its own parameters:
// not on the other rows, the machine or the number of cores.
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
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/props/theory"
	"github.com/mlam/mlam/reports/eval/record"
)

// The defaults and limits of a Sweep.
const (
	DefaultImpl   = record.DefaultImpl
	DefaultTrials = 10_000
	MaxTrials     = 1_000_000_000
	MaxRows       = 1_000_000
)

// A Contender is a memory to measure.
type Contender struct {
	// Model and Impl name an entry of the catalog, where an empty Impl is
	// DefaultImpl, or the reference if the model has none. With a
	// Build they are only labels, and Model may be anything.
	Model, Impl string

	// Build may be called from several goroutines at once. If it fails with
	// impls.ErrTooLarge or impls.ErrUnsupported, its rows say so and the others still run.
	Build impls.Builder
}

// Models returns the catalog's models of these names, or with no names each of its models.
func Models(names ...string) (contenders []Contender) {
	if len(names) == 0 {
		names = catalog.Models()
	}
	for _, name := range names {
		contenders = append(contenders, Contender{Model: name})
	}
	return contenders
}

// A Sweep has a row for each count, channel and contender, nested in that order.
type Sweep struct {
	// Shape and Counts ask for uniform random sets, drawn afresh many times.
	Shape  impls.Shape
	Counts []int

	// Set, in place of those two, is one fixed set, and SetName is what rows call it.
	// Under erasures alone, a contender gets every possible query where that is cheap.
	Set     *impls.Set
	SetName string

	Channels   []fixtures.Channel
	Contenders []Contender // nil is Models()
	Trials     int         // queries of a row that is sampled; 0 is DefaultTrials
	Seed       uint64
	Options    []impls.Option // for the catalog's builders

	// Progress, if set, hears how many queries are answered, at Trials a row, or in
	// larger units if an int cannot hold the total. Calls do not overlap.
	Progress func(done, total int)

	// Emit, if set, gets each row as soon as its count is finished. An error ends the sweep.
	Emit func(Row) error
}

// Run checks the whole sweep and then measures it on all cores.
func (s Sweep) Run(ctx context.Context) (rows Rows, err error) {
	if s, err = s.resolved(); err != nil {
		return nil, err
	}
	done, total := int64(0), int64(s.Trials)*int64(s.rowCount())
	unit := 1 + (total-1)/math.MaxInt
	advance := func(queries int) {
		done += int64(queries)
		if s.Progress != nil {
			s.Progress(int(done/unit), int(total/unit))
		}
	}
	for _, count := range s.Counts {
		measured, err := s.measure(ctx, count, advance)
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

// resolved returns the sweep with its defaults filled in, or what is wrong with it.
func (s Sweep) resolved() (Sweep, error) {
	if s.Set != nil {
		if s.Shape != (impls.Shape{}) || s.Counts != nil {
			return s, errors.New("a sweep takes a Set, or a Shape and Counts, but not both")
		}
		s.Shape, s.Counts, s.SetName = s.Set.Shape(), []int{s.Set.Len()}, cmp.Or(s.SetName, "given")
	} else {
		s.SetName = Uniform
	}
	if s.Contenders = slices.Clone(s.Contenders); len(s.Contenders) == 0 {
		s.Contenders = Models()
	}
	for i, c := range s.Contenders {
		if c.Build != nil {
			s.Contenders[i].Model, s.Contenders[i].Impl = cmp.Or(c.Model, "unnamed"), cmp.Or(c.Impl, "own")
			continue
		}
		model, err := catalog.Parse(c.Model)
		if err != nil {
			return s, err
		}
		usual, err := model.Impl(DefaultImpl)
		if err != nil {
			usual = model.Reference()
		}
		s.Contenders[i] = Contender{Model: model.String(), Impl: cmp.Or(c.Impl, usual.Name)}
	}
	s.Trials = cmp.Or(s.Trials, DefaultTrials)
	return s, cmp.Or(s.checkImpls(), s.checkPoints())
}

// checkImpls refuses an implementation that none of its models has. Where only
// some lack it, their rows say so.
func (s Sweep) checkImpls() error {
	for _, c := range s.Contenders {
		hasIt := func(other Contender) bool {
			return other.Impl == c.Impl && slices.Contains(catalog.Names(other.Model), c.Impl)
		}
		if c.Build == nil && !slices.ContainsFunc(s.Contenders, hasIt) {
			_, err := catalog.Builder(c.Model, c.Impl)
			return err
		}
	}
	return nil
}

// rowCount is a float64 because the product can pass any integer.
func (s Sweep) rowCount() float64 {
	return float64(len(s.Counts)) * float64(len(s.Channels)) * float64(len(s.Contenders))
}

func (s Sweep) checkPoints() error {
	switch rows := s.rowCount(); {
	case s.Trials < 1 || s.Trials > MaxTrials:
		return fmt.Errorf("%d trials is outside 1 to %d", s.Trials, MaxTrials)
	case rows == 0:
		return errors.New("a sweep needs a channel, and a set or a count")
	case rows > MaxRows:
		return fmt.Errorf("the sweep has %.0f rows, and the limit is %d", rows, MaxRows)
	}
	if err := s.Shape.Validate(); err != nil {
		return err
	}
	for _, channel := range s.Channels {
		if err := channel.Validate(s.Shape); err != nil {
			return err
		}
	}
	for _, count := range []int{slices.Min(s.Counts), slices.Max(s.Counts)} {
		if _, err := theory.New(s.Shape, int64(count), 0); err != nil {
			return err
		}
	}
	if len(s.Counts) > 1 { // a set too large to draw should not wait for its turn to say so
		_, err := s.draw(slices.Max(s.Counts), 0)
		return err
	}
	return nil
}

// draw returns the set on which a seed's queries are asked. A budget below the
// default binds only the memories, whose rows can say that they were refused.
func (s Sweep) draw(count int, seed uint64) (*impls.Set, error) {
	if s.Set != nil {
		return s.Set, nil
	}
	budget := max(impls.DefaultBudget, impls.NewLimits(s.Options...).Budget)
	return fixtures.Uniform(s.Shape, count, seed, impls.Budget(min(budget, math.MaxInt)))
}
