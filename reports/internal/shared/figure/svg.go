package figure

import (
	"bytes"
	"fmt"
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// An svgCanvas defines the outline of each letter once, and spells its texts with those.
type svgCanvas struct {
	*vgsvg.Canvas
	texts    []string // the markup for each of gonum's text elements
	outlines map[rune]string
}

var textElement = regexp.MustCompile(`<text [^>]*></text>`)

func writeSVG(width, height vg.Length, paint func(draw.Canvas)) []byte {
	c := &svgCanvas{Canvas: vgsvg.New(width, height), outlines: map[rune]string{}}
	paint(draw.New(c))
	file := textElement.ReplaceAllFunc(contents(c), func([]byte) []byte {
		next := c.texts[0]
		c.texts = c.texts[1:]
		return []byte(next)
	})
	file = bytes.ReplaceAll(file, []byte("data:image/jpg"), []byte("data:image/png")) // which is what gonum encodes
	definitions := []byte("<defs>\n")
	for _, letter := range slices.Sorted(maps.Keys(c.outlines)) {
		definitions = fmt.Appendf(definitions, "<path id=\"u%x\" d=\"%s\"/>\n", letter, c.outlines[letter])
	}
	return bytes.Replace(file, []byte("</svg>"), append(definitions, "</defs>\n</svg>"...), 1)
}

func (c *svgCanvas) FillString(face font.Face, start vg.Point, text string) {
	c.Canvas.FillString(face, start, "")
	scale := face.Font.Size / em
	var markup strings.Builder
	fmt.Fprintf(&markup, `<g transform="translate(%.2f %.2f) scale(%.5g)" fill="#%X"><desc>%s</desc>`,
		start.X, start.Y, scale, inkHex, html.EscapeString(text))
	for letter, offset := range letters(face, text) {
		if _, known := c.outlines[letter]; !known {
			c.outlines[letter] = pathData(outline(face, letter))
		}
		fmt.Fprintf(&markup, `<use xlink:href="#u%x" x="%.0f"/>`, letter, offset/scale)
	}
	c.texts = append(c.texts, markup.String()+"</g>")
}

func pathData(path vg.Path) string {
	var data strings.Builder
	for _, part := range path {
		switch part.Type {
		case vg.MoveComp:
			data.WriteString("M")
		case vg.LineComp:
			data.WriteString("L")
		default:
			fmt.Fprintf(&data, "Q%.0f %.0f ", part.Control[0].X, part.Control[0].Y)
		}
		fmt.Fprintf(&data, "%.0f %.0f", part.Pos.X, part.Pos.Y)
	}
	return data.String()
}
