package figure

import (
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// outlining is a canvas on which text becomes filled shapes, so that a reader needs no font.
type outlining struct{ vg.Canvas }

func (c outlining) FillString(face font.Face, start vg.Point, text string) {
	const em = fixed.Int26_6(1 << 16) // the size at which outlines are loaded
	var path vg.Path
	var buffer sfnt.Buffer
	for offset, letter := range text {
		// A letter that the font lacks has index 0, whose outline is a box.
		index, _ := face.Face.GlyphIndex(&buffer, letter)
		segments, _ := face.Face.LoadGlyph(&buffer, index, em, nil)
		origin := start.Add(vg.Point{X: face.Width(text[:offset])})
		place := func(p fixed.Point26_6) vg.Point {
			return origin.Add(vg.Point{X: vg.Length(p.X), Y: -vg.Length(p.Y)}.Scale(face.Font.Size / vg.Length(em)))
		}
		var pen vg.Point
		for _, s := range segments { // TrueType has no cubic curves
			end := place(s.Args[0])
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(end)
			case sfnt.SegmentOpLineTo:
				path.Line(end)
			default:
				// PDF has no quadratic curves, and this is the cubic one of the same shape.
				control := end
				end = place(s.Args[1])
				path.CubeTo(pen.Add(control.Sub(pen).Scale(2.0/3)), end.Add(control.Sub(end).Scale(2.0/3)), end)
			}
			pen = end
		}
	}
	if path != nil {
		c.Fill(path)
	}
}
