package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A shape is the mark of a point: a regular polygon, or with no corners a circle.
type shape struct {
	corners int
	turn    float64 // of the first corner, in degrees from the right
	radius  vg.Length
	hollow  bool
}

// Hollow shapes are larger, so that one shows around a filled one at the same point.
// Their number shares no factor with the palette's, so pairs of the two repeat late.
var shapes = []shape{
	{0, 0, 3, false}, {4, 45, 3.7, false}, {3, 90, 4, false}, {4, 0, 3.8, false},
	{0, 0, 4, true}, {4, 45, 5, true}, {3, 270, 5.2, true},
}

func (s shape) draw(canvas draw.Canvas, c color.Color, at vg.Point) {
	corner := func(degrees float64) vg.Point {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		return at.Add(vg.Point{X: s.radius * vg.Length(cos), Y: s.radius * vg.Length(sin)})
	}
	var outline vg.Path
	outline.Move(corner(s.turn))
	for i := 1; i < s.corners; i++ {
		outline.Line(corner(s.turn + 360*float64(i)/float64(s.corners)))
	}
	if s.corners == 0 {
		outline.Arc(at, s.radius, 0, 2*math.Pi)
	}
	outline.Close()
	canvas.SetLineStyle(draw.LineStyle{Color: c, Width: 1.2})
	if s.hollow {
		canvas.Stroke(outline)
	} else {
		canvas.Fill(outline)
	}
}
