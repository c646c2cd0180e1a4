package paper

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/props/theory"
	"github.com/mlam/mlam/reports/eval"
	"github.com/mlam/mlam/reports/internal/shared/figure"
)

// An experiment is one model on uniform random sets of any size.
type experiment struct {
	model   string
	shape   impls.Shape
	channel fixtures.Channel
	trials  int // of each count that is simulated
}

func binary(neurons int) impls.Shape { return impls.Shape{Alphabet: 2, Length: neurons} }

func (s *section) thinned(size int) int { return max(1, size/max(1, s.thinning)) }

// sweep runs with the page's seed. Every row has a result.
func (s *section) sweep(sweep eval.Sweep) eval.Rows {
	sweep.Seed, sweep.Trials = s.Seed, s.thinned(sweep.Trials)
	rows := must(sweep.Run(s.ctx))
	for _, row := range rows {
		if row.Result == nil {
			check(errors.New(row.Skipped))
		}
	}
	return rows
}

func (s *section) simulate(e experiment, counts ...int) eval.Rows {
	return s.sweep(eval.Sweep{
		Shape: e.shape, Counts: counts, Channels: []fixtures.Channel{e.channel}, Contenders: eval.Models(e.model), Trials: e.trials,
	})
}

// capacity searches with the page's seed. The row has an estimate.
func (s *section) capacity(e experiment, target float64) eval.CapacityRow {
	row := must(eval.Search{
		Shape: e.shape, Channels: []fixtures.Channel{e.channel}, Contenders: eval.Models(e.model),
		Target: target, Seed: s.Seed, Work: eval.DefaultWork / time.Duration(max(1, s.thinning)),
	}.Run(s.ctx))[0]
	if row.Estimate == nil {
		check(errors.New(row.Skipped))
	}
	return row
}

func ensemble(shape impls.Shape, count, erased int) theory.Ensemble {
	return must(theory.New(shape, int64(count), erased))
}

// geometric returns whole numbers from first up to last, so many to a doubling.
func geometric(first, last int, aDoubling float64) (values []int) {
	for step := 0.0; ; step++ {
		value := int(math.Round(float64(first) * math.Exp2(step/aDoubling)))
		if value > last {
			return slices.Compact(values)
		}
		values = append(values, value)
	}
}

// arithmetic returns first, first+step and so on, up to last.
func arithmetic(first, last, step int) (values []int) {
	for value := first; value <= last; value += step {
		values = append(values, value)
	}
	return values
}

func points[T any](items []T, point func(T) figure.Point) (all []figure.Point) {
	for _, item := range items {
		all = append(all, point(item))
	}
	return all
}

func curve(xs []int, y func(int) float64) []figure.Point {
	return points(xs, func(x int) figure.Point { return figure.Point{X: float64(x), Y: y(x)} })
}

func errorByCount(r eval.Row) figure.Point {
	return figure.Point{X: float64(r.Count), Y: r.Error, Low: r.Low, High: r.High}
}

var countAxis = figure.Axis{Label: "stored words, m", Log: true}
