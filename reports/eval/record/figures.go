package record

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// Figures plots each kind of set. It plots the error against whichever parameter takes most values,
// the error against the size of the memories, and that size against the count. Of images it draws examples.
func (rows Rows) Figures() []Figure {
	list := figureList{files: EvalFiles}
	for _, group := range table.GroupBy(rows.measured(), bySet.text) {
		all := []parameter[Row]{bySet, byAlphabet, byLength, byCount, byErased, byFlipped, byChannel}
		if byChannel.varies(group) {
			all = []parameter[Row]{bySet, byAlphabet, byLength, byCount, byWholeChannel}
		}
		x := slices.MaxFunc(all, func(a, b parameter[Row]) int {
			return len(table.GroupBy(group, a.text)) - len(table.GroupBy(group, b.text))
		})
		others := slices.DeleteFunc(slices.Clone(all), func(p parameter[Row]) bool { return p.name == x.name && x.varies(group) })
		for title, slice := range group.bySetting(others...) {
			if x.varies(slice) {
				list.add(errorFigure, slice.errorPlot("Word error: "+title, x).Drawing())
			}
		}
		for title, slice := range group.bySetting(bySet, byAlphabet, byLength) {
			if byCount.varies(slice) {
				list.add(memoryFigure, slice.memoryPlot("Memory: "+title).Drawing())
			}
		}
		for title, slice := range group.bySetting(others...) {
			if !byErased.varies(slice) && !byFlipped.varies(slice) && !byChannel.varies(slice) {
				bits := slice.frontier(modelBitsAxis, func(r Row) float64 { return r.ModelBits }, 1)
				bytes := slice.frontier(bytesAxis, func(r Row) float64 { return float64(r.Bytes) }, 8)
				list.add(frontierFigure, figure.Panels("Error and memory: "+title, bits, bytes))
			}
		}
		for title, point := range group.bySetting(append(all, bySeed)...) {
			if point[0].Examples != nil {
				list.add(sheetFigure, point.sheet("Recall: "+title).Drawing())
			}
		}
	}
	return list.figures
}

// bySetting yields the rows of each setting of some parameters, with that setting in words.
func (rows Rows) bySetting(parameters ...parameter[Row]) iter.Seq2[string, Rows] {
	return func(yield func(string, Rows) bool) {
		for _, slice := range table.GroupBy(rows, func(r Row) string { return setting(r, parameters...) }) {
			if !yield(setting(slice[0], parameters...), slice) {
				return
			}
		}
	}
}

var byWholeChannel = parameter[Row]{name: "channel", phrase: "%s", text: func(r Row) string { return r.Channel }}

var (
	modelBitsAxis = figure.Axis{Label: "the model's bits", Log: true}
	bytesAxis     = figure.Axis{Label: "bytes held", Log: true}
)

// axis returns that of a parameter, and each row's place on it. A channel's names stand side by side.
func (rows Rows) axis(x parameter[Row]) (figure.Axis, func(Row) float64) {
	if x.value == nil {
		var names []string
		for _, same := range table.GroupBy(rows, x.text) {
			names = append(names, x.text(same[0]))
		}
		return figure.Axis{Label: x.name, Names: names}, func(r Row) float64 { return float64(slices.Index(names, x.text(r))) }
	}
	const spanForLog = 20
	place := func(r Row) float64 { return float64(x.value(r)) }
	places := each(rows, place)
	isSize := x.name != byErased.name && x.name != byFlipped.name
	return figure.Axis{Label: x.label, Log: isSize && slices.Max(places) >= spanForLog*slices.Min(places)}, place
}

// errorAxis is logarithmic if the errors are far apart. The floor may then lie far below them all, and is cut off.
func (rows Rows) errorAxis() figure.Axis {
	const spanForLog, roomBelow, roomAbove = 50, 5, 1.5
	errors := each(rows, func(r Row) float64 { return cmp.Or(r.Error, r.upperBound()) })
	least, most := slices.Min(errors), slices.Max(errors)
	if most <= spanForLog*least {
		return figure.Axis{Label: "word error"}
	}
	return figure.Axis{Label: "word error", Log: true, Min: least / roomBelow, Max: roomAbove * most}
}

// upperBound is, for an exact row without an error, the least error that it could have shown.
func (r Row) upperBound() float64 { return cmp.Or(r.High, 1/float64(max(1, r.Trials))) }

func (rows Rows) points(point func(Row) figure.Point) (points []figure.Point) {
	for _, r := range rows {
		points = append(points, point(r))
	}
	slices.SortStableFunc(points, func(a, b figure.Point) int { return cmp.Compare(a.X, b.X) })
	return slices.Compact(points)
}

func (rows Rows) curve(point func(Row) figure.Point) figure.Series {
	return figure.Series{Name: rows[0].Label(), Group: rows[0].Label(), Model: rows[0].Model, Points: rows.points(point)}
}

func (r Row) errorAt(x float64, y figure.Axis) figure.Point {
	point := figure.Point{X: x, Y: r.Error, Low: r.Low, High: r.High}
	if y.Log {
		point.High = r.upperBound()
	}
	return point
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

func (rows Rows) errorPlot(title string, x parameter[Row]) figure.Plot {
	axis, place := rows.axis(x)
	p := figure.Plot{Title: title, X: axis, Y: rows.errorAxis()}
	for _, own := range table.GroupBy(rows, Row.Label) {
		p.Series = append(p.Series, own.curve(func(r Row) figure.Point { return r.errorAt(place(r), p.Y) }))
	}
	if floors := rows.floors(); len(floors) > 0 {
		points := floors.points(func(r Row) figure.Point { return figure.Point{X: place(r), Y: r.MLError.Float64()} })
		p.Series = append(p.Series, figure.Series{Name: floors.floorName(), Style: figure.Guide, Points: points})
	}
	return p
}

func (rows Rows) entropyName() string {
	if rows[0].EntropyIsBound {
		return "bound on the entropy"
	}
	return "entropy H"
}

func (rows Rows) memoryPlot(title string) figure.Plot {
	axis, place := rows.axis(byCount)
	p := figure.Plot{Title: title, X: axis, Y: bytesAxis}
	for _, own := range table.GroupBy(rows, Row.Label) {
		p.Series = append(p.Series, own.curve(func(r Row) figure.Point { return figure.Point{X: place(r), Y: float64(r.Bytes)} }))
	}
	if rows[0].EntropyBits > 0 {
		points := rows.points(func(r Row) figure.Point { return figure.Point{X: place(r), Y: r.EntropyBits / 8} })
		p.Series = append(p.Series, figure.Series{Name: rows.entropyName(), Style: figure.Guide, Points: points})
	}
	return p
}

// frontier plots the error against a size, whose unit is so many bits.
func (rows Rows) frontier(axis figure.Axis, size func(Row) float64, unitBits float64) figure.Plot {
	p := figure.Plot{X: axis, Y: rows.errorAxis()}
	for _, own := range rows.bySizesOfAModel() {
		curve := own.curve(func(r Row) figure.Point { return r.errorAt(size(r), p.Y) })
		if len(table.GroupBy(own, Row.Label)) > 1 {
			curve.Model = variantOf(curve.Model)
			curve.Name = curve.Model + ", in several sizes"
		}
		p.Series = append(p.Series, curve)
	}
	floors := rows.floors()
	if len(floors) > 0 && floors[0].EntropyBits > 0 && !byCount.varies(rows) && !byLength.varies(rows) && !byAlphabet.varies(rows) {
		least, floor := floors[0].EntropyBits/unitBits, max(floors[0].MLError.Float64(), p.Y.Min)
		worst, largest := slices.Max(each(rows, Row.upperBound)), slices.Max(each(rows, size))
		p.Series = append(p.Series, figure.Series{
			Name: floors.entropyName() + " and " + floors.floorName(), Style: figure.Guide,
			Points: []figure.Point{{X: least, Y: worst}, {X: least, Y: floor}, {X: max(least, largest), Y: floor}},
		})
	}
	return p
}

// bySizesOfAModel groups the rows by label, but leaves together those of one variant whose options give each another size.
func (rows Rows) bySizesOfAModel() (groups []Rows) {
	for _, variant := range table.GroupBy(rows, func(r Row) string { return variantOf(r.Model) }) {
		sizes := each(variant, func(r Row) float64 { return r.ModelBits })
		slices.Sort(sizes)
		labels, models := table.GroupBy(variant, Row.Label), table.GroupBy(variant, func(r Row) string { return r.Model })
		if len(slices.Compact(sizes)) == len(variant) && len(models) == len(variant) {
			labels = []Rows{variant}
		}
		groups = append(groups, labels...)
	}
	return groups
}

// variantOf returns the longest of the catalog's variants that has only options of model's, or else model's name.
func variantOf(model string) string {
	split := func(model string) []string {
		return strings.FieldsFunc(model, func(r rune) bool { return r == ':' || r == ',' })
	}
	longest, _, _ := strings.Cut(model, ":")
	for _, variant := range catalog.Variants() {
		isOther := func(part string) bool { return !slices.Contains(split(model), part) }
		if len(variant) > len(longest) && !slices.ContainsFunc(split(variant), isOther) {
			longest = variant
		}
	}
	return longest
}
