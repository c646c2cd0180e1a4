// Package figure draws plots and bitmaps as SVG in one house style. A figure
// lies on its own white card, so it reads on a dark page as on a light one, and
// a legend stands beside the axes, where it can hide no curve.
package figure

import (
	"bytes"
	"image/color"
	"regexp"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

const (
	margin    vg.Length = 12
	titleSize vg.Length = 13
	labelSize vg.Length = 11
	smallSize vg.Length = 10
)

var (
	ink   = rgb(0x1F2328)
	faint = rgb(0xE4E7EB)

	// palette begins with Okabe and Ito's colours, which colour-blind readers tell apart.
	palette = []color.Color{
		rgb(0x0072B2), rgb(0xD55E00), rgb(0x009E73), rgb(0xCC79A7), rgb(0xE69F00),
		rgb(0x56B4E9), rgb(0x332288), rgb(0x882255), rgb(0x999933), rgb(0x777777),
	}
)

func rgb(hex uint32) color.Color {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xFF}
}

func lettering(size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{
		Color: ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		XAlign: x, YAlign: y, Handler: plot.DefaultTextHandler,
	}
}

// card returns the SVG of a white card under a title, on which paint has drawn
// an area of the given size. The card is wider if the title needs it.
func card(title string, width, height vg.Length, paint func(draw.Canvas)) []byte {
	heading := lettering(titleSize, text.XLeft, text.YTop)
	width, top := max(width, heading.Width(title))+2*margin, height+2*margin
	if title != "" {
		top += 2 * titleSize
	}
	svg := vgsvg.New(width, top)
	canvas := draw.New(svg)
	canvas.SetColor(color.White)
	canvas.Fill(canvas.Path())
	canvas.FillText(heading, vg.Point{X: margin, Y: top - margin}, title)
	paint(draw.Crop(canvas, margin, -margin, margin, height+margin-top))

	var out bytes.Buffer
	_, _ = svg.WriteTo(&out) // a bytes.Buffer never fails
	// Liberation Sans is not everywhere, and these have its metrics.
	return fontFamily.ReplaceAll(out.Bytes(), []byte("${1}font-family:Liberation Sans,Arial,Helvetica,sans-serif"))
}

var fontFamily = regexp.MustCompile(`(style=")font-family:[^;"]*`)
