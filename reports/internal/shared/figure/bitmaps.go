package figure

import (
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/mlam/mlam/reports/internal/shared/table"
)

// A Bitmap is a captioned picture, row by row. Pixels above 0 are dark.
type Bitmap struct {
	Caption string
	Width   int
	Pixels  []int8
}

// Bitmaps draws rows of pictures, which must all have one size, as SVG.
func Bitmaps(title string, rows ...[]Bitmap) []byte {
	const side, gap, captionHeight vg.Length = 96, 14, 22
	first, columns := rows[0][0], 0
	across, down := vg.Length(first.Width), vg.Length(len(first.Pixels)/first.Width)
	pixel := side / max(across, down)
	caption := lettering(smallSize, text.XCenter, text.YTop)
	cell := vg.Point{X: across*pixel + gap, Y: down*pixel + captionHeight}
	for _, row := range rows {
		columns = max(columns, len(row))
		for _, bitmap := range row {
			cell.X = max(cell.X, caption.Width(bitmap.Caption)+gap)
		}
	}
	return card(table.Printable(title), cell.X*vg.Length(columns), cell.Y*vg.Length(len(rows)), func(canvas draw.Canvas) {
		for r, row := range rows {
			for c, bitmap := range row {
				top := vg.Point{X: canvas.Min.X + cell.X*(vg.Length(c)+0.5), Y: canvas.Max.Y - cell.Y*vg.Length(r)}
				bitmap.draw(canvas, top.Sub(vg.Point{X: across * pixel / 2}), pixel)
				canvas.FillText(caption, top.Sub(vg.Point{Y: down*pixel + 3}), table.Printable(bitmap.Caption))
			}
		}
	})
}

func (b Bitmap) draw(canvas draw.Canvas, topLeft vg.Point, pixel vg.Length) {
	var dark, light vg.Path
	for i, value := range b.Pixels {
		corner := topLeft.Add(vg.Point{X: pixel * vg.Length(i%b.Width), Y: -pixel * vg.Length(1+i/b.Width)})
		square := vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: 0.92 * pixel, Y: 0.92 * pixel})}.Path()
		if value > 0 {
			dark = append(dark, square...)
		} else {
			light = append(light, square...)
		}
	}
	canvas.SetColor(faint)
	canvas.Fill(light)
	canvas.SetColor(ink)
	canvas.Fill(dark)
}
