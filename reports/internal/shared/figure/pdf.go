package figure

import (
	"image"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
)

// A pdfCanvas mends two faults of gonum's: it has only the letters of Latin-1, and draws a picture upside down.
type pdfCanvas struct{ *vgpdf.Canvas }

func writePDF(width, height vg.Length, paint func(draw.Canvas)) []byte {
	canvas := pdfCanvas{Canvas: vgpdf.New(width, height)}
	paint(draw.New(canvas))
	return contents(canvas)
}

func (c pdfCanvas) FillString(face font.Face, start vg.Point, text string) {
	const reach = 2.0 / 3 // of a cubic curve's controls, towards that of the quadratic one of the same shape
	var path vg.Path
	var pen vg.Point
	for letter, offset := range letters(face, text) {
		place := func(p vg.Point) vg.Point { return p.Scale(face.Font.Size / em).Add(start).Add(vg.Point{X: offset}) }
		for _, part := range outline(face, letter) {
			part.Pos = place(part.Pos)
			if part.Type == vg.CurveComp { // PDF has only cubic ones
				control := place(part.Control[0])
				part.Control = []vg.Point{pen.Add(control.Sub(pen).Scale(reach)), part.Pos.Add(control.Sub(part.Pos).Scale(reach))}
			}
			path, pen = append(path, part), part.Pos
		}
	}
	if path != nil {
		c.Fill(path)
	}
}

func (c pdfCanvas) DrawImage(place vg.Rectangle, picture image.Image) {
	c.Push()
	defer c.Pop()
	c.Translate(vg.Point{Y: place.Min.Y + place.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(place, picture)
}
