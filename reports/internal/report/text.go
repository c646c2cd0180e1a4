package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mlam/mlam/reports/internal/shared/table"
)

const (
	terminalWidth = 100
	indent        = "  "
	columnGap     = 2  // as table.Table.Text leaves it
	leastRoom     = 12 // for the first column
)

// Text returns the tables, those of benchmarks in lines of at most 100 columns.
// The summary comes last, where a terminal leaves it in view.
func (r *Report) Text() string {
	lines := r.settings()
	if r.files != nil {
		lines = append(lines, r.resultNotes()...)
	}
	for _, s := range slices.Concat(r.results(), r.across()) {
		lines = append(lines, slices.Concat([]string{"", s.Title}, s.Notes, s.Table.lines())...)
	}
	if slices.ContainsFunc(r.matrix.workloads, func(w *workload) bool { return len(w.timedImpls()) > 1 }) {
		summary := r.bestTable(r.summarized(), "")
		lines = slices.Concat(lines, []string{"", bestTitle}, summary.lines(), r.bestNotes())
	}
	var text strings.Builder
	for _, line := range lines {
		wrap(&text, table.Printable(line))
	}
	if r.evaluation != nil {
		text.WriteString("\n" + r.evaluation.Text())
	}
	return strings.TrimLeft(text.String(), "\n")
}

// lines returns the table with each label above its rows. A first cell too wide
// for the other columns gets a line of its own, too.
func (g *grouped) lines() []string {
	t, room := g.flat(), terminalWidth-len(indent)
	for column := 1; column < len(t.Header); column++ {
		widest := table.Width(t.Header[column])
		for _, cells := range t.Rows {
			widest = max(widest, table.Width(cells[column]))
		}
		room -= widest + columnGap
	}
	room = max(room, leastRoom)
	for i, cells := range t.Rows {
		if table.Width(cells[0]) > room {
			t.Rows[i] = slices.Concat([]string{""}, cells[1:])
		}
	}

	aligned := strings.Split(t.Text(), "\n")
	var lines []string
	if t.Rows != nil {
		lines = []string{indent + aligned[0]}
	}
	for _, group := range g.Groups {
		if group.Label != "" {
			lines = append(lines, group.Label)
		}
		for _, row := range group.Rows {
			if row.Skipped != "" {
				lines = append(lines, indent+row.Name+" skipped: "+row.Skipped)
				continue
			}
			if table.Width(row.Name) > room {
				lines = append(lines, indent+row.Name)
			}
			aligned = aligned[1:]
			lines = append(lines, indent+aligned[0])
			if row.Aside != "" {
				lines = append(lines, indent+indent+row.Aside)
			}
		}
	}
	return lines
}

// wrap writes a line, broken at blanks where it can be.
func wrap(text *strings.Builder, line string) {
	for margin := ""; ; margin = indent + indent {
		end, blank, columns := len(line), 0, len(margin)
		for i, r := range line {
			if r == ' ' && i > len(indent) {
				blank = i
			}
			columns += table.Width(string(r))
			if columns > terminalWidth {
				end = cmp.Or(blank, i)
				break
			}
		}
		text.WriteString(strings.TrimRight(margin+line[:end], " ") + "\n")
		line = strings.TrimLeft(line[end:], " ")
		if line == "" {
			return
		}
	}
}
