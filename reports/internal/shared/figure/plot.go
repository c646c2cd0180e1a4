package figure

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mlam/mlam/reports/internal/shared/table"
)

// A Plot is some series over two axes.
type Plot struct {
	Title  string
	X, Y   Axis
	Series []Series
}

// A Series is a curve or a cloud of points, with a line in the legend if it has a Name.
type Series struct {
	Name   string
	Style  Style
	Points []Point

	// Series of one Group share colour and mark, and those of different groups do not.
	// An empty Group is that of the Model or, without one, a group of its own.
	Group string
	Model string // gives the colour and mark that this model has in every figure
	Look  int    // if positive, and there is no Model, which colour and mark it has, from 1
}

// A Style is how a series is drawn.
type Style uint8

// The styles.
const (
	Joined Style = iota // marks joined by a line
	Marks               // measurements to lay over a Line
	Line                // a formula
	Dashed              // an approximation
	Guide               // a thin dark line that marks a bound, in no group
)

// A Point has an error bar if Low is below High. On a log axis, a Y of 0 is drawn as
// the bound High. Any other point that its axes cannot show, such as NaN, is left out.
type Point struct {
	X, Y, Low, High float64
	Bound           Bound
}

// A Bound says that a Y is only a limit, and on which side of it the value lies.
type Bound int8

// The bounds, which are drawn as arrows.
const (
	AtMost  Bound = -1
	AtLeast Bound = 1
)

var boundNotes = map[Bound]string{AtMost: "↓ none was seen: its upper bound", AtLeast: "↑ at least this much"}

const (
	plotWidth  vg.Length = 430
	plotHeight vg.Length = 280
	legendLine vg.Length = 16
	keyWidth   vg.Length = 24
	keyGap     vg.Length = 6
)

// Drawing returns the plot as a figure of its own.
func (p Plot) Drawing() Drawing {
	return withLegend(p.Title, p.curves(), plotWidth, plotHeight, p.axes().Draw)
}

// SVG draws the plot.
func (p Plot) SVG() []byte { return p.Drawing().SVG() }

// Panels draws plots two to a row, with one legend. A series of one name must have the same look in each.
func Panels(title string, plots ...Plot) Drawing {
	const columns = 2
	const width, height vg.Length = 260, 220
	tiles := draw.Tiles{Cols: columns, Rows: (len(plots) + columns - 1) / columns, PadX: margin, PadY: margin}
	var curves []curve
	for _, p := range plots {
		curves = append(curves, p.curves()...)
	}
	slices.SortStableFunc(curves, func(a, b curve) int { return cmp.Compare(a.order(), b.order()) })
	return withLegend(title, curves, columns*width, height*vg.Length(tiles.Rows), func(canvas draw.Canvas) {
		for i, p := range plots {
			axes := p.axes()
			axes.Title.Text, axes.Title.Padding = table.Printable(p.Title), 4
			axes.Title.TextStyle = lettering(labelSize, text.XCenter, text.YTop)
			axes.Draw(tiles.At(canvas, i%columns, i/columns))
		}
	})
}

func (p Plot) axes() *plot.Plot {
	axes, grid := plot.New(), plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = faint, faint
	axes.Add(grid)
	var xs, ys []float64
	for _, c := range p.curves() {
		axes.Add(c)
		for _, point := range c.Points {
			xs, ys = append(xs, point.X), append(ys, point.Y)
			if point.Low < point.High {
				ys = append(ys, point.Low, point.High)
			}
		}
	}
	p.X.apply(&axes.X, xs)
	p.Y.apply(&axes.Y, ys)
	return axes
}

var legendText = lettering(smallSize, text.XLeft, text.YCenter)

// withLegend lists the named curves, each name once, beside what paint draws.
func withLegend(title string, curves []curve, width, height vg.Length, paint func(draw.Canvas)) Drawing {
	var keys []curve
	var notes []string
	legendWidth := vg.Length(0)
	for _, c := range curves {
		if c.Name != "" && !slices.ContainsFunc(keys, func(key curve) bool { return key.Name == c.Name }) {
			keys = append(keys, c)
			legendWidth = max(legendWidth, margin+keyWidth+keyGap+legendText.Width(c.Name))
		}
		for _, point := range c.Points {
			if note := boundNotes[point.Bound]; note != "" && !slices.Contains(notes, note) {
				notes = append(notes, note)
				legendWidth = max(legendWidth, margin+legendText.Width(note))
			}
		}
	}
	height = max(height, legendLine*vg.Length(len(keys)+len(notes)))
	return Drawing{Title: title, width: width + legendWidth, height: height, paint: func(canvas draw.Canvas) {
		paint(draw.Crop(canvas, 0, -legendWidth, 0, 0))
		line := func(i int) vg.Point {
			return vg.Point{X: canvas.Max.X - legendWidth + margin, Y: canvas.Max.Y - legendLine*(vg.Length(i)+0.5)}
		}
		for i, key := range keys {
			key.drawKey(canvas, line(i))
		}
		for i, note := range notes {
			canvas.FillText(legendText, line(len(keys)+i), note)
		}
	}}
}
