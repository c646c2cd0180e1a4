package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// A grouped is a table whose rows stand under labels.
type grouped struct {
	LabelHeader, NameHeader string
	Header                  []string // of the cells
	Groups                  []group
}

type group struct {
	Label string // may be empty
	Rows  []row
}

// A row has a name, and either cells or the reason why it was skipped.
type row struct {
	Name    string
	Cells   []cell
	Aside   string // the cells that too few rows have to make a column
	Skipped string
	Best    bool // it is the fastest of several in its group
}

// A cell is a text, or a figure that is written once its whole column is known.
type cell struct {
	header string
	Text   string   // follows the figure, if there is one
	Spread string   // half the width of the 95% interval, as a percentage
	Order  *float64 // what the page sorts by, if not the text

	figure   *float64
	unit     string
	repeated bool // another table has it, so it is shown only in a column
}

// figureCell returns an empty cell for a nil value.
func figureCell(header string, value *float64, unit string) cell {
	return cell{header: header, figure: value, Order: value, unit: unit}
}

// newGrouped writes the figures, and gives every row a cell for each column. A header
// makes a column if at least half of the rows fill it. Other cells go to their row's Aside.
func newGrouped(labelHeader, nameHeader string, groups []group) *grouped {
	g := &grouped{LabelHeader: labelHeader, NameHeader: nameHeader, Groups: groups}
	rows := g.filledRows()
	var cells []*cell
	for _, r := range rows {
		for i := range r.Cells {
			cells = append(cells, &r.Cells[i])
		}
	}
	places := map[string]int{}
	for _, column := range table.GroupBy(cells, func(c *cell) string { return c.header }) {
		writeFigures(column)
		filled := slices.DeleteFunc(column, func(c *cell) bool { return c.Text == "" })
		if 2*len(filled) >= len(rows) {
			places[filled[0].header] = len(g.Header)
			g.Header = append(g.Header, filled[0].header)
		}
	}
	for _, r := range rows {
		r.arrange(places)
	}
	return g
}

// filledRows returns the rows that were not skipped.
func (g *grouped) filledRows() (rows []*row) {
	for _, group := range g.Groups {
		for i, r := range group.Rows {
			if r.Skipped == "" {
				rows = append(rows, &group.Rows[i])
			}
		}
	}
	return rows
}

func writeFigures(column []*cell) {
	figures := slices.DeleteFunc(slices.Clone(column), func(c *cell) bool { return c.figure == nil })
	values, unit := make([]float64, len(figures)), ""
	for i, c := range figures {
		values[i], unit = *c.figure, c.unit
	}
	for i, text := range benchfile.FormatColumn(values, unit) {
		figures[i].Text = text + figures[i].Text
	}
}

func (r *row) arrange(places map[string]int) {
	var aside []string
	arranged := make([]cell, len(places))
	for _, c := range r.Cells {
		if place, isColumn := places[c.header]; isColumn && arranged[place].Text == "" {
			arranged[place] = c
		} else if c.Text != "" && !c.repeated {
			aside = append(aside, c.header+": "+c.Text)
		}
	}
	r.Cells, r.Aside = arranged, strings.Join(aside, ", ")
}

// SpreadWidths returns the length of the longest spread in each column.
func (g *grouped) SpreadWidths() []int {
	widths := make([]int, len(g.Header))
	for _, r := range g.filledRows() {
		for column, c := range r.Cells {
			widths[column] = max(widths[column], len(c.Spread))
		}
	}
	return widths
}

// HasLabels reports whether any group has one.
func (g *grouped) HasLabels() bool {
	return slices.ContainsFunc(g.Groups, func(g group) bool { return g.Label != "" })
}

// flat returns the names and the cells of the filled rows, with the spreads padded so that the figures align.
func (g *grouped) flat() *table.Table {
	t := table.New(slices.Concat([]string{g.NameHeader}, g.Header)...)
	widths := g.SpreadWidths()
	for _, r := range g.filledRows() {
		texts := []string{r.Name}
		for column, c := range r.Cells {
			text := c.Text
			if c.Spread != "" {
				text += fmt.Sprintf(" ± %*s", widths[column], c.Spread)
			} else if widths[column] > 0 {
				text += strings.Repeat(" ", table.Width(" ± ")+widths[column])
			}
			texts = append(texts, text)
		}
		t.Add(texts...)
	}
	return t
}

// Width returns the number of columns, with that of the names.
func (g *grouped) Width() int { return 1 + len(g.Header) }
