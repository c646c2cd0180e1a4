package figure

import (
	"image"
	"image/color"

	scale "golang.org/x/image/draw"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// A Sheet is rows of pictures, which all have one size. A word is a picture row
// by row: symbol 0 is light, the last is dark, and an erasure is blue.
type Sheet struct {
	Title string
	Shape impls.Shape
	Width int // in pixels
	Rows  []SheetRow
}

// A SheetRow is some pictures, with a label on their left.
type SheetRow struct {
	Label    string
	Pictures []Picture
}

// A Picture is a word, with a caption under it.
type Picture struct {
	Word    impls.Word
	Caption string
}

// Drawing returns the sheet as a figure.
func (s Sheet) Drawing() Drawing {
	const side, gap vg.Length = 64, 8
	pixels := image.Pt(s.Width, s.Shape.Length/s.Width)
	size := vg.Point{X: vg.Length(pixels.X), Y: vg.Length(pixels.Y)}.Scale(side / vg.Length(max(pixels.X, pixels.Y)))
	label, caption := lettering(smallSize, text.XRight, text.YCenter), lettering(smallSize, text.XCenter, text.YTop)
	cell, labelWidth, columns := size.Add(vg.Point{X: gap, Y: gap + smallSize}), vg.Length(0), 0
	for _, row := range s.Rows {
		labelWidth, columns = max(labelWidth, label.Width(row.Label)), max(columns, len(row.Pictures))
		for _, picture := range row.Pictures {
			cell.X = max(cell.X, caption.Width(picture.Caption)+gap)
		}
	}
	paint := func(canvas draw.Canvas) {
		for r, row := range s.Rows {
			left, bottom := canvas.Min.X+labelWidth, canvas.Max.Y-cell.Y*vg.Length(r)-size.Y
			canvas.FillText(label, vg.Point{X: left, Y: bottom + size.Y/2}, table.Printable(row.Label))
			for c, picture := range row.Pictures {
				foot := vg.Point{X: left + gap/2 + cell.X*(vg.Length(c)+0.5), Y: bottom}
				corner := foot.Sub(vg.Point{X: size.X / 2})
				canvas.DrawImage(vg.Rectangle{Min: corner, Max: corner.Add(size)}, s.image(picture.Word, pixels))
				canvas.FillText(caption, foot.Sub(vg.Point{Y: 1}), table.Printable(picture.Caption))
			}
		}
	}
	return Drawing{Title: s.Title, width: labelWidth + cell.X*vg.Length(columns), height: cell.Y * vg.Length(len(s.Rows)), paint: paint}
}

// image enlarges a small picture, as viewers blur what they enlarge themselves, and reduces a large one.
func (s Sheet) image(word impls.Word, pixels image.Point) image.Image {
	const side = 200
	picture := image.NewRGBA(image.Rectangle{Max: pixels})
	for i, symbol := range word {
		picture.SetRGBA(i%pixels.X, i/pixels.X, s.shade(symbol))
	}
	longest := max(pixels.X, pixels.Y)
	size, scaler := pixels.Mul(side/longest), scale.Scaler(scale.NearestNeighbor)
	if longest > side {
		size, scaler = image.Pt(max(1, pixels.X*side/longest), max(1, pixels.Y*side/longest)), scale.BiLinear
	}
	scaled := image.NewRGBA(image.Rectangle{Max: size})
	scaler.Scale(scaled, scaled.Bounds(), picture, picture.Bounds(), scale.Src, nil)
	return scaled
}

func (s Sheet) shade(symbol impls.Symbol) color.RGBA {
	const lightest, darkest, erased = 0xEE, 0x1F, 0x9CCBEE
	if symbol == impls.Erased {
		return rgb(erased)
	}
	grey := uint8(lightest - (lightest-darkest)*int(symbol)/(s.Shape.Alphabet-1))
	return color.RGBA{R: grey, G: grey, B: grey, A: 0xFF}
}
