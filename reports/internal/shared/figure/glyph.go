package figure

import (
	"iter"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// em is the size of the letters that outline returns: that of the font's own grid, so their points are whole numbers.
const em = 2048

// letters yields each letter of a text, and how far it lies from the start.
func letters(face font.Face, text string) iter.Seq2[rune, vg.Length] {
	return func(yield func(rune, vg.Length) bool) {
		for index, letter := range text {
			if !yield(letter, face.Width(text[:index])) {
				return
			}
		}
	}
}

// outline returns a letter as a shape, so that a reader needs no font. One that the font lacks is a box.
func outline(face font.Face, letter rune) (path vg.Path) {
	var buffer sfnt.Buffer
	index, _ := face.Face.GlyphIndex(&buffer, letter) // the font is built in, and sound
	segments, _ := face.Face.LoadGlyph(&buffer, index, em, nil)
	place := func(p fixed.Point26_6) vg.Point { return vg.Point{X: vg.Length(p.X), Y: -vg.Length(p.Y)} }
	for _, s := range segments {
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(place(s.Args[0]))
		case sfnt.SegmentOpLineTo:
			path.Line(place(s.Args[0]))
		default: // TrueType has no cubic curves
			path.QuadTo(place(s.Args[0]), place(s.Args[1]))
		}
	}
	return path
}
