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
func (r *Report) Text() string {
	var lines []string
	for _, file := range r.files {
		lines = append(lines, file.Path+": "+cmp.Or(file.Setting(), "the machine is not recorded"))
		lines = append(lines, caveats(file)...)
	}
	for _, s := range slices.Concat(r.tables(), r.across()) {
		lines = append(lines, slices.Concat([]string{"", s.Title}, s.Notes, s.Table.lines())...)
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
	lines := []string{indent + aligned[0]}
	for _, group := range g.Groups {
		if group.Label != "" {
			lines = append(lines, group.Label)
		}
		for _, row := range group.Rows {
			aligned = aligned[1:]
			switch {
			case row.Skipped != "":
				lines = append(lines, indent+row.Cells[0]+" skipped: "+row.Skipped)
			case table.Width(row.Cells[0]) > room:
				lines = append(lines, indent+row.Cells[0], indent+aligned[0])
			default:
				lines = append(lines, indent+aligned[0])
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
