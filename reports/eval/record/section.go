package record

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mlam/mlam/reports/internal/shared/table"
)

// A section is a table with its heading and notes.
type section struct {
	heading string
	table   *table.Table // nil if nothing was measured
	notes   []string
}

// A syntax is how sections are written. The formats each take one string.
type syntax struct {
	heading, note string
	escape        func(string) string
	table         func(*table.Table) string
}

var (
	plainText = syntax{heading: "%s\n\n", note: "%s\n", escape: table.Printable, table: (*table.Table).Text}
	markdown  = syntax{heading: "**%s**\n\n", note: "- %s\n", escape: table.EscapeMarkdown, table: (*table.Table).Markdown}
	latex     = syntax{heading: "%% %s\n", note: "%% %s\n", escape: table.Printable, table: (*table.Table).LaTeX}
)

func (x syntax) write(sections []section) string {
	var texts []string
	for _, s := range sections {
		var text strings.Builder
		fmt.Fprintf(&text, x.heading, x.escape(s.heading))
		if s.table != nil {
			text.WriteString(x.table(s.table) + "\n")
		}
		for _, note := range s.notes {
			fmt.Fprintf(&text, x.note, x.escape(note))
		}
		texts = append(texts, text.String())
	}
	return strings.Join(texts, "\n")
}

// A parameter is a column if rows differ in it, and else part of their heading.
type parameter[R Row | CapacityRow] struct {
	name   string
	phrase string         // the format of its part of a heading
	text   func(R) string // empty if there is nothing to say

	// These are for a parameter that can be an axis of numbers.
	label string
	value func(R) int
}

func (p parameter[R]) varies(rows []R) bool {
	return slices.ContainsFunc(rows, func(r R) bool { return p.text(r) != p.text(rows[0]) })
}

// setting returns the row's values of some parameters, as a heading.
func setting[R Row | CapacityRow](r R, parameters ...parameter[R]) string {
	var phrases []string
	for _, p := range parameters {
		if text := p.text(r); text != "" {
			phrases = append(phrases, fmt.Sprintf(p.phrase, text))
		}
	}
	return strings.Join(phrases, ", ")
}

// newSection returns a section whose table has a row for each of measured, and the parameters that vary as its first columns.
func newSection[R Row | CapacityRow](all, measured []R, parameters []parameter[R]) section {
	var s section
	if len(measured) > 0 {
		s.table = &table.Table{Rows: make([][]string, len(measured))}
	}
	var constant []parameter[R]
	for _, p := range parameters {
		if !p.varies(all) {
			constant = append(constant, p)
		} else if s.table != nil {
			s.table.AddColumn(p.name, each(measured, p.text))
		}
	}
	s.heading = setting(all[0], constant...)
	return s
}

func each[R Row | CapacityRow, V string | float64](rows []R, of func(R) V) (values []V) {
	for _, r := range rows {
		values = append(values, of(r))
	}
	return values
}

// addNote adds a sentence that the section does not have yet.
func (s *section) addNote(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(s.notes, note) {
		s.notes = append(s.notes, note)
	}
}
