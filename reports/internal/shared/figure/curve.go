package figure

import (
	"cmp"
	"image/color"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// A curve is a series with its look, and only the points that can be shown.
type curve struct {
	Series
	look look
	x, y Axis
}

func (p Plot) curves() (curves []curve) {
	looks := map[string]look{} // by group
	for i, s := range p.Series {
		s.Name, s.Points = table.Printable(s.Name), p.shown(s.Points)
		group := cmp.Or(s.Group, s.Model, strconv.Itoa(i))
		if _, known := looks[group]; !known && s.Style != Guide {
			looks[group] = s.wantedLook(len(looks)).unlike(slices.Collect(maps.Values(looks)))
		}
		curves = append(curves, curve{Series: s, look: looks[group], x: p.X, y: p.Y})
	}
	return curves
}

func (s Series) wantedLook(groupsBefore int) look {
	switch {
	case s.Model != "":
		return modelLook(s.Model)
	case s.Look > 0:
		return nthLook(s.Look - 1)
	}
	return nthLook(groupsBefore)
}

// shown moves a 0 that a log axis has no place for to its upper bound, and leaves out what still has no place.
func (p Plot) shown(points []Point) (shown []Point) {
	for _, at := range points {
		if p.Y.Log && at.Y == 0 {
			at = Point{X: at.X, Y: at.High, Bound: AtMost}
		}
		if p.X.shows(at.X) && p.Y.shows(at.Y) {
			shown = append(shown, at)
		}
	}
	return shown
}

// order puts the variants of a model side by side in a legend, and leaves all other curves last.
func (c curve) order() int {
	if index := slices.Index(catalog.Variants(), c.Model); index >= 0 {
		return index
	}
	return math.MaxInt
}

func (c curve) color() color.Color {
	if c.Style == Guide {
		return ink
	}
	return palette[c.look.color]
}

// Plot implements plot.Plotter.
func (c curve) Plot(canvas draw.Canvas, axes *plot.Plot) {
	x, y := axes.Transforms(&canvas)
	path := make([]vg.Point, len(c.Points))
	for i, point := range c.Points {
		path[i] = vg.Point{X: x(c.x.place(point.X)), Y: y(c.y.place(point.Y))}
	}
	lines := [][]vg.Point{nil} // a line through a bound would show a value that was not measured
	for i, point := range c.Points {
		if point.Bound == 0 {
			lines[len(lines)-1] = append(lines[len(lines)-1], path[i])
		} else {
			lines = append(lines, nil)
		}
	}
	c.stroke(canvas, canvas.ClipLinesXY(lines...)...)
	for i, point := range c.Points {
		if !canvas.Contains(path[i]) {
			continue
		}
		if point.Low < point.High {
			low, high := max(c.y.place(point.Low), axes.Y.Min), min(c.y.place(point.High), axes.Y.Max)
			canvas.StrokeLine2(c.thinLine(), path[i].X, y(low), path[i].X, y(high))
		}
		c.arrow(canvas, path[i], point.Bound)
		c.mark(canvas, path[i])
	}
}

func (c curve) thinLine() draw.LineStyle { return draw.LineStyle{Color: c.color(), Width: 0.8} }

// arrow points from a bound to the side on which the value lies.
func (c curve) arrow(canvas draw.Canvas, from vg.Point, bound Bound) {
	const length, barb vg.Length = 11, 2.5
	if bound == 0 {
		return
	}
	sign := vg.Length(bound)
	tip := from.Add(vg.Point{Y: sign * length})
	head := []vg.Point{tip.Sub(vg.Point{X: barb, Y: sign * barb}), tip, tip.Sub(vg.Point{X: -barb, Y: sign * barb})}
	canvas.StrokeLines(c.thinLine(), []vg.Point{from, tip}, head)
}

// drawKey draws the curve's line of the legend.
func (c curve) drawKey(canvas draw.Canvas, at vg.Point) {
	middle := at.Add(vg.Point{X: keyWidth / 2})
	c.stroke(canvas, []vg.Point{at, at.Add(vg.Point{X: keyWidth})})
	c.mark(canvas, middle)
	canvas.FillText(legendText, at.Add(vg.Point{X: keyWidth + keyGap}), c.Name)
}

func (c curve) stroke(canvas draw.Canvas, paths ...[]vg.Point) {
	line := draw.LineStyle{Color: c.color(), Width: 1.4}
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
		c.look.draw(canvas, at)
	}
}
