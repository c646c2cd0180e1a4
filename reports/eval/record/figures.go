package record

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// A Figure is a plot, with a file name that is unique among those of its rows.
type Figure struct {
	Name, Title string
	SVG         []byte
	Drawing     figure.Drawing // renders it in other formats
}

// Figures plots each set and shape: the error against whichever of the count,
// the erasures and the flips takes most values, and the memory against the count.
// Where none varies, it plots the error against the memory.
func (rows Rows) Figures() (figures []Figure) {
	add := func(kind string, p figure.Plot) {
		name := fmt.Sprintf("eval-%d-%s.svg", len(figures)+1, kind)
		figures = append(figures, Figure{Name: name, Title: p.Title, SVG: p.SVG(), Drawing: p.Drawing()})
	}
	measured := slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Result == nil })
	for _, group := range table.GroupBy(measured, Row.subject) {
		axes := []parameter{byCount, byErased, byFlipped}
		slices.SortStableFunc(axes, func(a, b parameter) int { return len(group.distinct(b)) - len(group.distinct(a)) })
		if !group.differIn(axes[0]) {
			add("frontier", group.frontier("Error and memory: "+group[0].setting(axes)))
			continue
		}
		for _, slice := range table.GroupBy(group, func(r Row) string { return r.setting(axes[1:]) }) {
			add("error", slice.errorPlot("Word error: "+slice[0].setting(axes[1:]), axes[0]))
		}
		if group.differIn(byCount) {
			add("memory", group.memoryPlot("Memory: "+group[0].subject()))
		}
	}
	return figures
}

// distinct returns a row for each value of p, in rising order.
func (rows Rows) distinct(p parameter) Rows {
	return slices.CompactFunc(rows.sorted(p), func(a, b Row) bool { return p.of(a) == p.of(b) })
}

func (rows Rows) sorted(p parameter) Rows {
	return slices.SortedStableFunc(slices.Values(rows), func(a, b Row) int { return cmp.Compare(p.of(a), p.of(b)) })
}

var axisLabels = map[string]string{byCount.name: "stored words, m", byErased.name: "erased symbols, r", byFlipped.name: "flipped symbols"}

// axis is logarithmic if the values span a factor of 20.
func (rows Rows) axis(p parameter) figure.Axis {
	values := rows.distinct(p)
	least, most := p.of(values[0]), p.of(values[len(values)-1])
	return figure.Axis{Label: axisLabels[p.name], Log: p.name == byCount.name && most >= 20*least}
}

func (rows Rows) series(name string, style figure.Style, point func(Row) figure.Point) figure.Series {
	series := figure.Series{Name: name, Style: style}
	for _, r := range rows {
		series.Points = append(series.Points, point(r))
	}
	return series
}

func (r Row) errorAt(x float64) figure.Point {
	return figure.Point{X: x, Y: r.Error, Low: r.Low, High: r.High}
}

func (rows Rows) floors() Rows {
	return slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.MLError == nil })
}

func (rows Rows) floorName() string {
	if slices.ContainsFunc(rows, Row.floorKnowsFlips) {
		return "ML floor, told the flip count"
	}
	return "ML floor"
}

func (rows Rows) errorPlot(title string, x parameter) figure.Plot {
	p := figure.Plot{Title: title, X: rows.axis(x), Y: figure.Axis{Label: "word error"}}
	least, most := 1.0, 0.0
	for _, r := range rows {
		if r.Error > 0 {
			least, most = min(least, r.Error), max(most, r.Error)
		}
	}
	if most > 50*least { // the floor may lie far below anything measured, and is cut off
		p.Y = figure.Axis{Label: "word error, where above 0", Log: true, Min: least / 5, Max: 1.5 * most}
	}
	for _, own := range table.GroupBy(rows, Row.Label) {
		p.Series = append(p.Series, own.sorted(x).series(own[0].Label(), figure.Joined, func(r Row) figure.Point { return r.errorAt(float64(x.of(r))) }))
	}
	if floors := rows.floors(); len(floors) > 0 {
		p.Series = append(p.Series, floors.distinct(x).series(floors.floorName(), figure.Guide, func(r Row) figure.Point {
			return figure.Point{X: float64(x.of(r)), Y: r.MLError.Float64()}
		}))
	}
	return p
}

func (rows Rows) memoryPlot(title string) figure.Plot {
	p := figure.Plot{Title: title, X: rows.axis(byCount), Y: figure.Axis{Label: "bytes held", Log: true}}
	for _, own := range table.GroupBy(rows, Row.Label) {
		p.Series = append(p.Series, own.distinct(byCount).series(own[0].Label(), figure.Joined, func(r Row) figure.Point {
			return figure.Point{X: float64(r.Count), Y: float64(r.Bytes)}
		}))
	}
	p.Series = append(p.Series, rows.distinct(byCount).series("entropy H", figure.Guide, func(r Row) figure.Point {
		return figure.Point{X: float64(r.Count), Y: r.EntropyBits / 8}
	}))
	return p
}

func (rows Rows) frontier(title string) figure.Plot {
	p := figure.Plot{Title: title, X: figure.Axis{Label: "bytes held", Log: true}, Y: figure.Axis{Label: "word error"}}
	least, most, worst := rows[0].EntropyBits/8, 0.0, 0.0
	for _, own := range table.GroupBy(rows, Row.Label) {
		p.Series = append(p.Series, own.series(own[0].Label(), figure.Marks, func(r Row) figure.Point {
			most, worst = max(most, float64(r.Bytes)), max(worst, r.High)
			return r.errorAt(float64(r.Bytes))
		}))
	}
	if floors := rows.floors(); len(floors) > 0 {
		floor := floors[0].MLError.Float64()
		p.Series = append(p.Series, figure.Series{Name: "entropy H and " + floors.floorName(), Style: figure.Guide, Points: []figure.Point{
			{X: least, Y: worst}, {X: least, Y: floor}, {X: max(least, most), Y: floor},
		}})
	}
	return p
}
