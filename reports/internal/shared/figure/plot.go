package figure

import (
	"image/color"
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
	Group  string // series of one group share colour and mark; empty is a group of its own
	Look   int    // if positive, which colour and mark it has, from 1, whatever its Group
	Style  Style
	Points []Point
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

// A Point has an error bar if Low is below High. A point that its axes cannot
// show, such as NaN or 0 on a log scale, is left out.
type Point struct{ X, Y, Low, High float64 }

const (
	plotWidth  vg.Length = 430
	plotHeight vg.Length = 280
	legendLine vg.Length = 16
	swatch     vg.Length = 24
)

// SVG draws the plot.
func (p Plot) SVG() []byte {
	return withLegend(p.Title, p.curves(), plotWidth, plotHeight, p.axes().Draw)
}

// Panels draws plots two to a row, as SVG. They share the legend of the first,
// so all must have the same series in the same order.
func Panels(title string, plots ...Plot) []byte {
	const width, height vg.Length = 260, 220
	tiles := draw.Tiles{Cols: 2, Rows: (len(plots) + 1) / 2, PadX: margin, PadY: margin}
	return withLegend(title, plots[0].curves(), 2*width, height*vg.Length(tiles.Rows), func(canvas draw.Canvas) {
		for i, p := range plots {
			axes := p.axes()
			axes.Title.Text, axes.Title.Padding = table.Printable(p.Title), 4
			axes.Title.TextStyle = lettering(labelSize, text.XCenter, text.YTop)
			axes.Draw(tiles.At(canvas, i%2, i/2))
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
			if xs, ys = append(xs, point.X), append(ys, point.Y); point.Low < point.High {
				ys = append(ys, point.Low, point.High)
			}
		}
	}
	p.X.apply(&axes.X, xs)
	p.Y.apply(&axes.Y, ys)
	return axes
}

// withLegend is a card on which the named curves are listed beside what paint draws.
func withLegend(title string, curves []curve, width, height vg.Length, paint func(draw.Canvas)) []byte {
	curves = slices.DeleteFunc(curves, func(c curve) bool { return c.Name == "" })
	legendWidth := vg.Length(0)
	for _, c := range curves {
		legendWidth = max(legendWidth, margin+swatch+6+legendText.Width(c.Name))
	}
	height = max(height, legendLine*vg.Length(len(curves)))
	return card(table.Printable(title), width+legendWidth, height, func(canvas draw.Canvas) {
		paint(draw.Crop(canvas, 0, -legendWidth, 0, 0))
		for i, c := range curves {
			c.drawKey(canvas, vg.Point{X: canvas.Max.X - legendWidth + margin, Y: canvas.Max.Y - legendLine*(vg.Length(i)+0.5)})
		}
	})
}

var legendText = lettering(smallSize, text.XLeft, text.YCenter)

// A curve is a series with its look, and only the points that can be shown.
type curve struct {
	Series
	color color.Color
	shape shape
	x, y  Axis
}

func (p Plot) curves() (curves []curve) {
	groups, looks := map[string]int{}, 0
	for _, s := range p.Series {
		s.Name = table.Printable(s.Name)
		s.Points = slices.DeleteFunc(slices.Clone(s.Points), func(at Point) bool { return !p.X.shows(at.X) || !p.Y.shows(at.Y) })
		c := curve{Series: s, color: ink, x: p.X, y: p.Y}
		if s.Style != Guide {
			if groups[s.Group] == 0 || s.Group == "" {
				looks++
				groups[s.Group] = looks
			}
			look := groups[s.Group]
			if s.Look > 0 {
				look = s.Look
			}
			c.color, c.shape = palette[(look-1)%len(palette)], shapes[(look-1)%len(shapes)]
		}
		curves = append(curves, c)
	}
	return curves
}

// Plot implements plot.Plotter.
func (c curve) Plot(canvas draw.Canvas, axes *plot.Plot) {
	x, y := axes.Transforms(&canvas)
	path := make([]vg.Point, len(c.Points))
	for i, point := range c.Points {
		path[i] = vg.Point{X: x(c.x.place(point.X)), Y: y(c.y.place(point.Y))}
	}
	c.stroke(canvas, canvas.ClipLinesXY(path)...)
	for i, point := range c.Points {
		if !canvas.Contains(path[i]) {
			continue
		}
		if point.Low < point.High {
			canvas.StrokeLine2(draw.LineStyle{Color: c.color, Width: 0.8},
				path[i].X, y(max(c.y.place(point.Low), axes.Y.Min)), path[i].X, y(min(c.y.place(point.High), axes.Y.Max)))
		}
		c.mark(canvas, path[i])
	}
}

func (c curve) drawKey(canvas draw.Canvas, at vg.Point) {
	c.stroke(canvas, []vg.Point{at, at.Add(vg.Point{X: swatch})})
	c.mark(canvas, at.Add(vg.Point{X: swatch / 2}))
	canvas.FillText(legendText, at.Add(vg.Point{X: swatch + 6}), c.Name)
}

func (c curve) stroke(canvas draw.Canvas, paths ...[]vg.Point) {
	line := draw.LineStyle{Color: c.color, Width: 1.4}
	switch c.Style {
	case Marks:
		return
	case Dashed:
		line.Dashes = []vg.Length{5, 3}
	case Guide:
		line.Width, line.Dashes = 0.9, []vg.Length{2, 2}
	}
	canvas.StrokeLines(line, paths...)
}

func (c curve) mark(canvas draw.Canvas, at vg.Point) {
	if c.Style == Joined || c.Style == Marks {
		c.shape.draw(canvas, c.color, at)
	}
}
