package figure

import (
	"hash/crc32"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mlam/mlam/impls/catalog"
)

// A look is a colour of the palette and one of the shapes, by their numbers.
type look struct{ color, shape int }

// palette begins with Okabe and Ito's colours, which colour-blind readers tell apart.
var palette = []color.Color{
	rgb(0x0072B2), rgb(0xD55E00), rgb(0x009E73), rgb(0xCC79A7), rgb(0xE69F00),
	rgb(0x56B4E9), rgb(0x332288), rgb(0x882255), rgb(0x999933), rgb(0x777777),
}

// nthLook differs from its neighbours in both colour and shape.
func nthLook(n int) look { return look{color: n % len(palette), shape: n % len(shapes)} }

// modelLook depends on nothing but the model. Its name gives the shape, and the colour tells
// apart both the defaults of all models and the variants of one.
func modelLook(model string) look {
	name, _, _ := strings.Cut(model, ":")
	index := slices.Index(catalog.Models(), name)
	if index < 0 {
		return nthLook(hash(model))
	}
	variants := slices.DeleteFunc(catalog.Variants(), func(v string) bool { return v != name && !strings.HasPrefix(v, name+":") })
	variant := slices.Index(variants, model)
	if variant < 0 {
		variant = len(variants) + hash(model)%max(1, len(palette)-len(variants))
	}
	const stride = 3 // shares no factor with the number of colours
	return look{color: (index + stride*variant) % len(palette), shape: index % len(shapes)}
}

func hash(text string) int { return int(crc32.ChecksumIEEE([]byte(text)) >> 1) }

// unlike returns l, with the first shape from its own on that makes it none of taken, if there is one.
func (l look) unlike(taken []look) look {
	for i := 0; i < len(shapes) && slices.Contains(taken, l); i++ {
		l.shape = (l.shape + 1) % len(shapes)
	}
	return l
}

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
	{radius: 3},
	{corners: 4, turn: 45, radius: 3.7},
	{corners: 3, turn: 90, radius: 4},
	{corners: 4, radius: 3.8},
	{radius: 4, hollow: true},
	{corners: 4, turn: 45, radius: 5, hollow: true},
	{corners: 3, turn: 90, radius: 5.2, hollow: true},
	{corners: 4, radius: 5, hollow: true},
	{corners: 3, turn: 270, radius: 4},
}

func (l look) draw(canvas draw.Canvas, at vg.Point) {
	s := shapes[l.shape]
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
	canvas.SetLineStyle(draw.LineStyle{Color: palette[l.color], Width: 1.2})
	if s.hollow {
		canvas.Stroke(outline)
	} else {
		canvas.Fill(outline)
	}
}
