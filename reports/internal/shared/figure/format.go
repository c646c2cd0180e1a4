package figure

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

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
