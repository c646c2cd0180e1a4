package figure

import (
	"bytes"
	"fmt"
	"image"
	"io"
	"maps"
	"regexp"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/mlam/mlam/reports/internal/shared/table"
)

// A Format is a kind of file for figures, and its extension.
type Format string

// The formats.
const (
	SVG Format = "svg"
	PDF Format = "pdf"
	PNG Format = "png"
)

var writers = map[Format]func(width, height vg.Length, paint func(draw.Canvas)) []byte{SVG: writeSVG, PDF: writePDF, PNG: writePNG}

// Validate returns an error unless the format exists.
func (f Format) Validate() error {
	if writers[f] == nil {
		return fmt.Errorf("%q is no format for figures: choose from %v", f, slices.Sorted(maps.Keys(writers)))
	}
	return nil
}

// Set is Validate for a flag, of which a Format can be the value.
func (f *Format) Set(name string) error {
	*f = Format(name)
	return f.Validate()
}

func (f Format) String() string { return string(f) }

// Type names the flag's value.
func (Format) Type() string { return "format" }

// Markdown shows the figure in a file, or links to it if a page cannot show the format.
func (f Format) Markdown(title, file string) string {
	link := fmt.Sprintf("[%s](%s)", table.EscapeMarkdown(title), file)
	if f == PDF {
		return link
	}
	return "!" + link
}

var fontFamily = regexp.MustCompile(`(style=")font-family:[^;"]*`)

func writeSVG(width, height vg.Length, paint func(draw.Canvas)) []byte {
	canvas := vgsvg.New(width, height)
	paint(draw.New(canvas))
	// Liberation Sans is not everywhere, and these have its metrics.
	return fontFamily.ReplaceAll(contents(canvas), []byte("${1}font-family:Liberation Sans,Arial,Helvetica,sans-serif"))
}

// writePDF draws letters as outlines, since gonum's PDF has only those of Latin-1.
func writePDF(width, height vg.Length, paint func(draw.Canvas)) []byte {
	canvas := vgpdf.New(width, height)
	paint(draw.NewCanvas(upright{Canvas: outlining{Canvas: canvas}}, width, height))
	return contents(canvas)
}

// upright is for gonum's PDF, which draws a picture upside down.
type upright struct{ vg.Canvas }

func (c upright) DrawImage(place vg.Rectangle, picture image.Image) {
	c.Push()
	defer c.Pop()
	c.Translate(vg.Point{Y: place.Min.Y + place.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(place, picture)
}

func writePNG(width, height vg.Length, paint func(draw.Canvas)) []byte {
	const dotsAnInch = 200
	canvas := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dotsAnInch))
	paint(draw.New(canvas))
	return contents(vgimg.PngCanvas{Canvas: canvas})
}

func contents(canvas io.WriterTo) []byte {
	var file bytes.Buffer
	_, _ = canvas.WriteTo(&file) // a bytes.Buffer never fails
	return file.Bytes()
}
