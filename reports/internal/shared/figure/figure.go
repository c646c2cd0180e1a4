// Package figure draws plots and sheets of pictures in one style, as SVG, PDF or PNG.
// A figure lies on its own white ground, so it reads on a dark page as on a light
// one, and a legend stands beside the axes, where it can hide no curve.
package figure

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mlam/mlam/reports/internal/shared/table"
)

const (
	margin    vg.Length = 12
	titleSize vg.Length = 13
	labelSize vg.Length = 11
	smallSize vg.Length = 10
)

const inkHex = 0x1F2328

var (
	ink   = rgb(inkHex)
	faint = rgb(0xE4E7EB)
)

func rgb(hex uint32) color.RGBA {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xFF}
}

func lettering(size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{
		Color: ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		XAlign: x, YAlign: y, Handler: plot.DefaultTextHandler,
	}
}

// A Drawing is a figure that can be written in any [Format].
type Drawing struct {
	Title string

	width, height vg.Length // of what paint draws, under the title
	paint         func(draw.Canvas)
}

// SVG is short for Render(SVG).
func (d Drawing) SVG() []byte { return d.Render(SVG) }

// Render returns the figure's file. The figure is wider than it asked for if its title needs that.
func (d Drawing) Render(format Format) []byte {
	title, heading := table.Printable(d.Title), lettering(titleSize, text.XLeft, text.YTop)
	width, top := max(d.width, heading.Width(title))+2*margin, d.height+2*margin
	if title != "" {
		top += 2 * titleSize
	}
	return writers[format](width, top, func(canvas draw.Canvas) {
		canvas.SetColor(color.White)
		canvas.Fill(canvas.Path())
		canvas.FillText(heading, vg.Point{X: margin, Y: top - margin}, title)
		d.paint(draw.Crop(canvas, margin, -margin, margin, d.height+margin-top))
	})
}
