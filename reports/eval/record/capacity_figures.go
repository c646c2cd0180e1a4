package record

import (
	"cmp"
	"slices"

	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// Figures plots, for each task, the capacity against the length or the alphabet beside
// the known laws, if one of those varies, and the capacity against the model's bits.
func (rows CapacityRows) Figures() []Figure {
	list := figureList{files: CapacityFiles}
	for _, task := range table.GroupBy(rows.measured(), capacityByTask.text) {
		x, other := capacityByLength, capacityByAlphabet
		if !x.varies(task) {
			x, other = other, x
		}
		for _, slice := range table.GroupBy(task, other.text) {
			title := "Capacity: " + setting(slice[0], capacityByTask, other)
			if x.varies(slice) {
				list.add(sizeFigure, slice.sizePlot(title, x).Drawing())
			} else {
				title += ", " + setting(slice[0], x)
			}
			list.add(memoryFigure, slice.memoryPlot(title).Drawing())
		}
	}
	return list.figures
}

var capacityAxis = figure.Axis{Label: "capacity, in words", Log: true}

// at returns the capacity as a point. One of 0 has no place on a log axis, and is left out.
func (e Estimate) at(x float64) figure.Point {
	point := figure.Point{X: x, Y: float64(e.Capacity)}
	if e.AtLeast {
		point.Bound = figure.AtLeast
	} else if e.High != nil && e.Capacity > 0 {
		point.Low, point.High = float64(e.Low), float64(*e.High)
	}
	return point
}

func (rows CapacityRows) series(name string, style figure.Style, point func(CapacityRow) figure.Point) figure.Series {
	series := figure.Series{Name: name, Group: rows[0].Label(), Model: rows[0].Model, Style: style}
	for _, r := range rows {
		series.Points = append(series.Points, point(r))
	}
	slices.SortStableFunc(series.Points, func(a, b figure.Point) int { return cmp.Compare(a.X, b.X) })
	return series
}

func (rows CapacityRows) sizePlot(title string, x parameter[CapacityRow]) figure.Plot {
	p := figure.Plot{Title: title, X: figure.Axis{Label: x.label, Log: true}, Y: capacityAxis}
	for _, own := range table.GroupBy(rows, CapacityRow.Label) {
		measured := func(r CapacityRow) figure.Point { return r.at(float64(x.value(r))) }
		p.Series = append(p.Series, own.series(own[0].Label(), figure.Joined, measured))
		if laws := own.withLaws(); len(laws) > 0 {
			law := func(r CapacityRow) figure.Point {
				return figure.Point{X: float64(x.value(r)), Y: r.LawCapacity.Float64()}
			}
			p.Series = append(p.Series, laws.series(laws[0].Law, figure.Dashed, law))
		}
	}
	return p
}

func (rows CapacityRows) memoryPlot(title string) figure.Plot {
	p := figure.Plot{Title: title, X: modelBitsAxis, Y: capacityAxis}
	for _, own := range table.GroupBy(rows, CapacityRow.Label) {
		p.Series = append(p.Series, own.series(own[0].Label(), figure.Joined, func(r CapacityRow) figure.Point { return r.at(r.ModelBits) }))
	}
	return p
}
