// Package table writes one table as terminal text, Markdown or CSV. A cell is
// plain text in all three: it never becomes an escape sequence, markup or a formula.
package table

import (
	"cmp"
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/mlam/mlam/fixtures/textfile"
)

// A Table is a header and rows of as many cells. Columns of figures are aligned right.
type Table struct {
	Header []string
	Rows   [][]string
}

// New returns a table with no rows.
func New(header ...string) *Table { return &Table{Header: header} }

// Add appends a row. Cells left out at the end are empty.
func (t *Table) Add(cells ...string) {
	t.Rows = append(t.Rows, slices.Concat(cells, make([]string, len(t.Header)-len(cells))))
}

// AddColumn appends a column, with a cell for each row, unless all are empty. Where only some are, they get a dash.
func (t *Table) AddColumn(header string, cells []string) {
	if strings.Join(cells, "") == "" {
		return
	}
	t.Header = append(t.Header, header)
	for i, cell := range cells {
		t.Rows[i] = append(t.Rows[i], cmp.Or(cell, "–"))
	}
}

// Text returns the table in aligned columns, two spaces apart.
func (t *Table) Text() string {
	rows, right := t.cells(Printable), t.figureColumns()
	widths := make([]int, len(t.Header))
	for _, row := range rows {
		for column, cell := range row {
			widths[column] = max(widths[column], Width(cell))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		for column, cell := range row {
			padding := strings.Repeat(" ", widths[column]-Width(cell))
			row[column] = cell + padding
			if right[column] {
				row[column] = padding + cell
			}
		}
		text.WriteString(strings.TrimRight(strings.Join(row, "  "), " ") + "\n")
	}
	return text.String()
}

// Markdown returns the table in GitHub's syntax.
func (t *Table) Markdown() string {
	var text strings.Builder
	for i, row := range t.cells(EscapeMarkdown) {
		text.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			for _, right := range t.figureColumns() {
				text.WriteString(map[bool]string{false: "|---", true: "|--:"}[right])
			}
			text.WriteString("|\n")
		}
	}
	return text.String()
}

// CSV returns the table with an apostrophe before each cell that a spreadsheet
// would take for a formula.
func (t *Table) CSV() string {
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(t.cells(defuse)) // a strings.Builder never fails
	return text.String()
}

func (t *Table) cells(escape func(string) string) [][]string {
	rows := make([][]string, 1+len(t.Rows))
	for i, row := range append([][]string{t.Header}, t.Rows...) {
		for _, cell := range row {
			rows[i] = append(rows[i], escape(cell))
		}
	}
	return rows
}

var startsAsFigure = regexp.MustCompile(`^[-+−±~≈<>≤≥\[( ]*\d`)

// figureColumns reports for each column whether over a third of its filled cells are figures.
func (t *Table) figureColumns() []bool {
	right := make([]bool, len(t.Header))
	for column := range right {
		figures, others := 0, 0
		for _, row := range t.Rows {
			if cell := row[column]; startsAsFigure.MatchString(cell) {
				figures++
			} else if Width(cell) > 1 {
				others++
			}
		}
		right[column] = 3*figures > figures+others
	}
	return right
}

// Printable makes text one visible line: other white space becomes a blank, and
// control characters and invalid bytes become U+FFFD.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), r == 0xFFFE, r == 0xFFFF: // XML forbids the last two
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Width returns the number of columns that text takes on a terminal.
func Width(text string) (columns int) {
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
			columns += 2
		default:
			columns++
		}
	}
	return columns
}

var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&$#]")

// EscapeMarkdown returns inline Markdown that shows text as it is.
func EscapeMarkdown(text string) string { return markup.ReplaceAllString(Printable(text), `\$0`) }

func defuse(cell string) string { return textfile.Defuse(Printable(cell)) }
