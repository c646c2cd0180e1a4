package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/props/theory"
	"github.com/mlam/mlam/reports/eval/record"
)

// The defaults and limits of a Search.
const (
	DefaultTarget    = 0.01
	DefaultPrecision = 0.02
	DefaultWork      = 20 * time.Second
	MinTarget        = 1e-6 // and as far below 1
)

// A Search finds capacities: the most words that each contender holds under each channel with a mean word
// error, over fresh sets, of at most Target. It has a row for each channel and contender, nested in that order.
type Search struct {
	// These are as in a [Sweep]. Of a Set, fresh subsets are stored.
	Shape      impls.Shape
	Kind       fixtures.SetKind
	Set        *impls.Set
	SetName    string
	ImageWidth int
	Channels   []fixtures.Channel
	Contenders []Contender
	Seed       uint64
	Options    []impls.Option

	Target    float64 // 0 is DefaultTarget
	Precision float64 // a row is finished when half its interval is this share of its capacity; 0 is DefaultPrecision

	// Work bounds a row's time on one core. It is worked out from the implementation's [describe.Cost]
	// and never timed, so that every machine stops at the same place. 0 is DefaultWork.
	Work time.Duration

	MaxCount int // the most words to try; 0 for no such limit
	Trials   int // the most queries of one measurement, if that is enough to judge the Target; 0 is MaxTrials
	Sets     int // the fewest sets of one measurement; 0 is 8

	// Progress, if set, hears how much is done, in units of its own. Calls do not overlap.
	Progress func(done, total int)

	// Emit, if set, gets each row as soon as it is finished. An error ends the search.
	Emit func(CapacityRow) error
}

// Check returns what is wrong with the search, and measures nothing.
func (s Search) Check() error {
	_, err := s.withDefaults().resolve()
	return err
}

// Run checks the whole search and then finds each capacity, on all cores.
func (s Search) Run(ctx context.Context) (rows CapacityRows, err error) {
	s = s.withDefaults()
	e, err := s.resolve()
	if err != nil {
		return nil, err
	}
	const unitsARow = 1000
	progress := func(share float64) {
		if s.Progress != nil {
			s.Progress(len(rows)*unitsARow+int(share*unitsARow), len(e.Channels)*len(e.contenders)*unitsARow)
		}
	}
	for _, channel := range e.Channels {
		for _, c := range e.contenders {
			one := e
			one.Channels, one.contenders = []fixtures.Channel{channel}, []contender{c}
			row, err := newSearcher(s, one, progress).row(ctx)
			if err == nil && s.Emit != nil {
				err = s.Emit(row)
			}
			if err != nil {
				return nil, err
			}
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func (s Search) withDefaults() Search {
	s.Target, s.Precision, s.Work = cmp.Or(s.Target, DefaultTarget), cmp.Or(s.Precision, DefaultPrecision), cmp.Or(s.Work, DefaultWork)
	s.MaxCount, s.Trials, s.Sets = cmp.Or(s.MaxCount, impls.MaxWords), cmp.Or(s.Trials, MaxTrials), cmp.Or(s.Sets, fewestSets)
	return s
}

func (s Search) resolve() (experiment, error) {
	e, err := Sweep{
		Shape: s.Shape, Kind: s.Kind, Set: s.Set, SetName: s.SetName, Channels: s.Channels, Contenders: s.Contenders,
		ImageWidth: s.ImageWidth, Trials: s.Trials, Sets: s.Sets, Seed: s.Seed, Options: s.Options,
	}.resolveAllButCounts()
	switch rows := float64(len(e.Channels)) * float64(len(e.contenders)); {
	case err != nil:
		return e, err
	case !(MinTarget <= s.Target && s.Target <= 1-MinTarget):
		return e, fmt.Errorf("the target error is %v, want %v to %v", s.Target, MinTarget, 1-MinTarget)
	case !(0 < s.Precision && s.Precision < 1):
		return e, fmt.Errorf("the precision is %v, want above 0 and below 1", s.Precision)
	case s.Work < 0 || s.MaxCount < 0:
		return e, errors.New("the limits on work and on words must be above 0")
	case s.Sets < 2 || s.Sets > MaxTrials:
		return e, fmt.Errorf("a capacity needs 2 to %d sets a measurement, to see how they differ, not %d", MaxTrials, s.Sets)
	case rows > MaxRows:
		return e, fmt.Errorf("the search has %.0f rows, and the limit is %d", rows, MaxRows)
	}
	e.ImageWidth = 0 // the channels have it, and a search keeps no examples
	return e, nil
}

// row runs the search. A refusal to store the words is a row, and not an error.
func (s *searcher) row(ctx context.Context) (CapacityRow, error) {
	defer s.report(1)
	c, e := s.contender, s.experiment
	row := CapacityRow{
		Model: c.Model, Impl: c.Impl, ImplChosen: c.Impl == "", Set: e.Kind.String(), Alphabet: e.Shape.Alphabet, Length: e.Shape.Length,
		Channel: s.channel.String(), Target: s.Target, Seed: e.Seed,
	}
	if e.Set != nil {
		row.SubsetOf = e.Set.Len()
	}
	s.addLaws(&row)
	estimate, err := s.run(ctx)
	row.Trials, row.Sets = s.queries, s.sets
	if err == nil && estimate.Capacity > 0 {
		row.Impl, err = s.measureCosts(ctx, &estimate)
	}
	if isRefusal(err) {
		row.Impl, row.Skipped = c.Impl, err.Error()
		return row, nil
	}
	row.Estimate = &estimate
	return row, err
}

// measureCosts fills in the sizes and the time at the capacity, of the implementation that suits a long run of queries.
func (s *searcher) measureCosts(ctx context.Context, estimate *record.Estimate) (impl string, err error) {
	const fewestQueries, mostQueries, stepsTimed = 16, 1024, 1 << 25
	p := s.experiment.newPoint(estimate.Capacity, func(int) {})
	p.chooseImpls(DefaultTrials)
	measured := &p.cells[0][0]
	queries := max(fewestQueries, min(stepsTimed/max(1, measured.candidates[0].cost.Query), mostQueries))
	if err := p.measureSets(ctx, 1, int(queries)); err != nil || measured.refusal != nil {
		return "", cmp.Or(err, measured.refusal)
	}
	result := measured.result(p.Shape, p.count)
	estimate.Bytes, estimate.NanosPerQuery, estimate.Clock = result.Bytes, result.NanosPerQuery, result.Clock
	entropy := p.entropy()
	estimate.ModelBits = cmp.Or(measured.modelBits, s.contender.modelBits(p.size(), entropy))
	if entropy.known {
		estimate.EntropyBits = entropy.bits
	}
	if estimate.ModelBits > 0 {
		estimate.Efficiency = estimate.EntropyBits / estimate.ModelBits
	}
	if neurons := s.contender.model.Neurons; neurons != nil {
		estimate.WordsPerNeuron = float64(p.count) / neurons(p.size())
	}
	return measured.impl, nil
}

// addLaws fills in what theory says, which is known only for uniform sets under plain erasures and flips.
func (s *searcher) addLaws(row *CapacityRow) {
	e, model := s.experiment, s.contender.model
	if e.Kind != (fixtures.SetKind{}) {
		return
	}
	if ensemble, holds := e.ensemble(s.channel, 1); holds {
		largest, _, _ := ensemble.MaxCount(s.Target) // which is checked
		row.MLCapacity = &largest
	}
	damage := s.channel.Counted(e.Shape.Length)
	if patterns, listed := damage.Patterns(e.Shape); listed && damage.OnlyErases() {
		damage = fixtures.Channel{Erased: patterns.Size}
	}
	if damage != (fixtures.Channel{Erased: damage.Erased, Flipped: damage.Flipped}) {
		return
	}
	if model.Traits.KeepsWords && row.MLCapacity != nil {
		row.Law, row.LawCapacity = "equation (2)", row.MLCapacity
	}
	if model.Capacity == nil {
		return
	}
	task := describe.Task{Shape: e.Shape, Erased: damage.Erased, Flipped: damage.Flipped, Target: s.Target}
	if words, law := model.Capacity(task); law != "" && isFinite(words) {
		row.Law, row.LawCapacity = law, new(theory.Float(words))
	}
}
