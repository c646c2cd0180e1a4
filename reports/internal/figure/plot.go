package figure

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mlam/mlam/reports/internal/table"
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
	axes, grid := plot.New(), plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = faint, faint
	axes.Add(grid)

	curves := p.curves()
	var xs, ys []float64
	var named []curve
	legendWidth := vg.Length(0)
	for _, c := range curves {
		axes.Add(c)
		for _, point := range c.Points {
			if xs, ys = append(xs, point.X), append(ys, point.Y); point.Low < point.High {
				ys = append(ys, point.Low, point.High)
			}
		}
		if c.Name != "" {
			named = append(named, c)
			legendWidth = max(legendWidth, margin+swatch+6+legendText.Width(c.Name))
		}
	}
	p.X.apply(&axes.X, xs)
	p.Y.apply(&axes.Y, ys)

	height := max(plotHeight, legendLine*vg.Length(len(named)))
	return card(table.Printable(p.Title), plotWidth+legendWidth, height, func(canvas draw.Canvas) {
		axes.Draw(draw.Crop(canvas, 0, -legendWidth, 0, 0))
		for i, c := range named {
			c.drawKey(canvas, vg.Point{X: canvas.Max.X - legendWidth + margin, Y: canvas.Max.Y - legendLine*(vg.Length(i)+0.5)})
		}
	})
}

var (
	legendText = lettering(smallSize, text.XLeft, text.YCenter)

	// Their number shares no factor with the palette's, so pairs of the two repeat late.
	shapes = []draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{},
		draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.CrossGlyph{},
	}
)

// A curve is a series with its look, and only the points that can be shown.
type curve struct {
	Series
	color color.Color
	shape draw.GlyphDrawer
}

func (p Plot) curves() (curves []curve) {
	var groups []string
	for _, s := range p.Series {
		s.Name = table.Printable(s.Name)
		s.Points = slices.DeleteFunc(slices.Clone(s.Points), func(at Point) bool { return !p.X.shows(at.X) || !p.Y.shows(at.Y) })
		c := curve{Series: s, color: ink}
		if s.Style != Guide {
			group := slices.Index(groups, s.Group)
			if group < 0 || s.Group == "" {
				group, groups = len(groups), append(groups, s.Group)
			}
			c.color, c.shape = palette[group%len(palette)], shapes[group%len(shapes)]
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
		path[i] = vg.Point{X: x(point.X), Y: y(point.Y)}
	}
	c.stroke(canvas, canvas.ClipLinesXY(path)...)
	for i, point := range c.Points {
		if !canvas.Contains(path[i]) {
			continue
		}
		if point.Low < point.High {
			canvas.StrokeLine2(draw.LineStyle{Color: c.color, Width: 0.8},
				path[i].X, y(max(point.Low, axes.Y.Min)), path[i].X, y(min(point.High, axes.Y.Max)))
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
		canvas.DrawGlyphNoClip(draw.GlyphStyle{Color: c.color, Radius: 3, Shape: c.shape}, at)
	}
}
