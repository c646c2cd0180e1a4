package record

import (
	"fmt"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/reports/internal/shared/figure"
)

// sheet draws the Examples of rows that differ only in their contenders: the originals, the cues, and each memory's recall.
func (rows Rows) sheet(title string) figure.Sheet {
	first := rows[0].Examples
	sheet := figure.Sheet{Title: title, Shape: impls.Shape{Alphabet: rows[0].Alphabet, Length: rows[0].Length}, Width: first.Width}
	add := func(label string, words []impls.Word, isAnswer bool) {
		row := figure.SheetRow{Label: label}
		for i, word := range words {
			picture := figure.Picture{Word: word}
			if wrong := word.Mismatches(first.Sent[i]); isAnswer && wrong > 0 {
				picture.Caption = fmt.Sprint(wrong, " wrong")
			}
			row.Pictures = append(row.Pictures, picture)
		}
		sheet.Rows = append(sheet.Rows, row)
	}
	add("original", first.Sent, false)
	add("cue", first.Queries, false)
	for _, r := range rows {
		if r.Examples != nil {
			add(r.Label(), r.Examples.Answers, true)
		}
	}
	return sheet
}
