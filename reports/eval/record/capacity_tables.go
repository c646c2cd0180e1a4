package record

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// Text returns the rows for a terminal: a table for each kind of set, channel and target.
func (rows CapacityRows) Text() string { return plainText.write(rows.sections()) }

// Markdown returns what Text does, as Markdown.
func (rows CapacityRows) Markdown() string { return markdown.write(rows.sections()) }

// LaTeX returns the tables of Text as tabulars, with their headings and notes as comments.
func (rows CapacityRows) LaTeX() string { return latex.write(rows.sections()) }

var (
	capacityByTask = parameter[CapacityRow]{phrase: "%s", text: func(r CapacityRow) string {
		return fmt.Sprintf("%s, %s, word error at most %v", r.Set, r.Channel, r.Target)
	}}
	capacityByAlphabet = numeric("A", "A=%s", alphabetLabel, func(r CapacityRow) int { return r.Alphabet })
	capacityByLength   = numeric("n", "n=%s", lengthLabel, func(r CapacityRow) int { return r.Length })
	capacityBySeed     = parameter[CapacityRow]{name: "seed", phrase: "seed %s", text: func(r CapacityRow) string { return seedText(r.Seed) }}
)

func (rows CapacityRows) measured() CapacityRows {
	return slices.DeleteFunc(slices.Clone(rows), func(r CapacityRow) bool { return r.Estimate == nil })
}

func (rows CapacityRows) sections() (sections []section) {
	for _, group := range table.GroupBy(rows, capacityByTask.text) {
		measured := group.measured()
		s := newSection(group, measured, []parameter[CapacityRow]{capacityByTask, capacityByAlphabet, capacityByLength, capacityBySeed})
		if s.table != nil {
			measured.addColumns(s.table)
		}
		group.addNotes(&s)
		sections = append(sections, s)
	}
	return sections
}

func (rows CapacityRows) addColumns(t *table.Table) {
	t.AddColumn("model", each(rows, CapacityRow.Label))
	t.AddColumn("capacity", each(rows, func(r CapacityRow) string { return r.Words() }))
	t.AddColumn("95% interval", each(rows, func(r CapacityRow) string { return r.Interval() }))
	t.AddColumn("words a neuron", column(each(rows, func(r CapacityRow) float64 { return r.WordsPerNeuron }), ""))
	t.AddColumn("model bits", each(rows, func(r CapacityRow) string { return whole(r.ModelBits) }))
	t.AddColumn("efficiency", column(each(rows, func(r CapacityRow) float64 { return r.Efficiency }), ""))
	t.AddColumn("bytes", each(rows, func(r CapacityRow) string { return whole(float64(r.Bytes)) }))
	t.AddColumn("time", column(each(rows, func(r CapacityRow) float64 { return r.NanosPerQuery / 1e9 }), benchfile.Time))
	addClocks(t, each(rows, func(r CapacityRow) string { return string(r.Clock) }))
}

func (rows CapacityRows) withLaws() CapacityRows {
	return slices.DeleteFunc(slices.Clone(rows), func(r CapacityRow) bool { return r.LawCapacity == nil })
}

func (rows CapacityRows) addNotes(s *section) {
	for _, own := range table.GroupBy(rows.withLaws(), func(r CapacityRow) string { return r.Label() + r.Law }) {
		values := each(own, func(r CapacityRow) string { return r.LawCapacity.Text(4) })
		s.addNote("The law for %s is %s, which gives %s.", own[0].Label(), own[0].Law, strings.Join(values, ", "))
	}
	for _, r := range rows {
		if r.Estimate == nil {
			s.addNote("%s is skipped: %s.", r.Label(), r.Skipped)
		} else if r.Limit != "" {
			s.addNote("The search for %s at %s stopped: %s.", r.Label(), setting(r, capacityByAlphabet, capacityByLength), r.Limit)
		}
	}
}
