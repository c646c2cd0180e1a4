package report

import "github.com/mlam/mlam/reports/internal/shared/table"

// A grouped is a table whose rows stand under labels.
type grouped struct {
	Header []string
	Groups []group
}

type group struct {
	Label string // may be empty
	Rows  []row
}

// A row has a cell for each column, or only the first and the reason why it was skipped.
type row struct {
	Cells   []string
	Skipped string
	Bar     float64 // its speed on a log scale from 0 to 1, or 0
}

func (g *grouped) withoutEmptyColumns() *grouped {
	filled := make([]bool, len(g.Header))
	for _, group := range g.Groups {
		for _, row := range group.Rows {
			for column, cell := range row.Cells {
				filled[column] = filled[column] || cell != "" || column == 0
			}
		}
	}
	keep := func(cells []string) (kept []string) {
		for column, cell := range cells {
			if filled[column] {
				kept = append(kept, cell)
			}
		}
		return kept
	}
	g.Header = keep(g.Header)
	for _, group := range g.Groups {
		for i := range group.Rows {
			group.Rows[i].Cells = keep(group.Rows[i].Cells)
		}
	}
	return g
}

// flat returns the table without its labels, a skipped row being blank but for its first cell.
func (g *grouped) flat() *table.Table {
	t := table.New(g.Header...)
	for _, group := range g.Groups {
		for _, row := range group.Rows {
			t.Add(row.Cells...)
		}
	}
	return t
}
