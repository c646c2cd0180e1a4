package paper

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mlam/mlam/reports/eval"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/outdir"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

const leaderboardPage = "leaderboard.md"

// writeLeaderboard adds a summary to the section, and writes a page that has it too, with every table.
func (s *section) writeLeaderboard(rankings []ranking) {
	start := s.text.Len()
	s.say(`Each model and rule, with its default options, is measured at its own capacity: the most words that it gives back with %s word
error. The optimum is the capacity of maximum likelihood, which no memory can pass. A memory of fixed size keeps weights and not words,
so it hardly grows with their number. Efficiency is the entropy of the words over the model's bits. This is version %d of the tasks.`,
		percent(leaderboardTarget), tasksVersion)
	s.table("leaderboard-summary", summary(rankings))
	s.image("leaderboard", efficiencyAgainstTime(rankings))
	page := section{Options: s.Options}
	page.text.WriteString("# The leaderboard\n" + s.text.String()[start:])

	page.say(`A share above 100%% is within the scatter of the two estimates. "At least" means that the search reached its limit on work, which
is the same for all. Efficiency is given where the entropy of the words is known. The bytes and the time, of a query in a batch, are those
of the quickest implementation on one core. The digits are the UCI handwritten digits.`)
	var latex strings.Builder
	for _, r := range rankings {
		page.say("## %s", strings.ToUpper(r.name[:1])+r.name[1:])
		page.say("The words are %s. The optimum is %s words.", r.setting(), count(r.optimal))
		page.say("%s", r.table().Markdown())
		if unranked := r.unranked(); unranked != "" {
			page.say("%s", unranked)
		}
		fmt.Fprintf(&latex, "%% %s\n%s\n", r.name, r.table().LaTeX())
	}
	page.say("## Which memory to choose")
	page.say("%s", advice(rankings))
	s.say("[The whole leaderboard](%s) has every model on every task. In short:\n\n%s", leaderboardPage, advice(rankings))
	s.files = append(s.files,
		outdir.File{Name: leaderboardPage, Data: []byte(page.text.String())}, outdir.File{Name: "leaderboard.tex", Data: []byte(latex.String())})
}

// hugeCount and more is written with an exponent, and so are shares of it.
const hugeCount = 1e7

func count(words float64) string {
	if words < hugeCount {
		return strconv.FormatFloat(words, 'f', 0, 64)
	}
	return strconv.FormatFloat(words, 'e', 2, 64)
}

func (r ranking) share(row eval.CapacityRow) string {
	const least = 0.01
	share := 100 * float64(row.Capacity) / r.optimal
	switch {
	case r.optimal == 0:
		return ""
	case row.AtLeast && share < least:
		return "unknown"
	case row.AtLeast:
		return fmt.Sprintf("≥ %.2f%%", share)
	case r.optimal >= hugeCount:
		return fmt.Sprintf("%.1e%%", share)
	case share < least:
		return fmt.Sprintf("< %v%%", least)
	}
	return fmt.Sprintf("%.2f%%", share)
}

func summary(rankings []ranking) *table.Table {
	t := table.New("task", "the optimum's words", "the best memory of fixed size", "its words", "share of the optimum")
	for _, r := range rankings {
		if fixedSize := r.fixedSize(); len(fixedSize) > 0 {
			t.Add(r.name, count(r.optimal), fixedSize[0].Label(), fixedSize[0].Words(), r.share(fixedSize[0]))
		} else {
			t.Add(r.name, count(r.optimal), "none holds a word")
		}
	}
	return t
}

func (r ranking) holders() eval.CapacityRows {
	return slices.DeleteFunc(slices.Clone(r.rows), func(row eval.CapacityRow) bool { return row.Capacity == 0 })
}

func (r ranking) table() *table.Table {
	rows := r.holders()
	t := &table.Table{Rows: make([][]string, len(rows))}
	add := func(header string, cell func(eval.CapacityRow) string) {
		var cells []string
		for _, row := range rows {
			cells = append(cells, cell(row))
		}
		t.AddColumn(header, cells)
	}
	add("model", eval.CapacityRow.Label)
	add("capacity", func(row eval.CapacityRow) string { return row.Words() })
	add("95% interval", func(row eval.CapacityRow) string { return row.Interval() })
	add("share of the optimum", r.share)
	add("efficiency", func(row eval.CapacityRow) string {
		if row.Efficiency == 0 {
			return ""
		}
		return fmt.Sprintf("%.4f", row.Efficiency)
	})
	add("bytes held", func(row eval.CapacityRow) string { return strconv.Itoa(row.Bytes) })
	var seconds []float64
	for _, row := range rows {
		seconds = append(seconds, row.NanosPerQuery/1e9)
	}
	t.AddColumn("time a query", benchfile.FormatColumn(seconds, benchfile.Time))
	return t
}

func (r ranking) unranked() string {
	var sentences []string
	if failed := r.rows[len(r.holders()):]; len(failed) > 0 {
		sentences = append(sentences, "These miss the target with any number of words: "+names(failed)+".")
	}
	if len(r.skipped) > 0 {
		sentences = append(sentences, "These cannot store such words: "+names(r.skipped)+".")
	}
	return strings.Join(sentences, " ")
}

func names(rows eval.CapacityRows) string {
	var labels []string
	for _, row := range rows {
		labels = append(labels, table.EscapeMarkdown(row.Label()))
	}
	return strings.Join(labels, "; ")
}

// advice is worked out from the rankings, so that it stays true of them whatever models there are.
func advice(rankings []ranking) string {
	var lines []string
	for _, r := range rankings {
		best := leaders(r.holders())
		if len(best) == 0 {
			continue
		}
		fastest := slices.MinFunc(best, func(a, b eval.CapacityRow) int { return cmp.Compare(a.NanosPerQuery, b.NanosPerQuery) })
		line := fmt.Sprintf("- For %s, choose %s: it is the fastest of those that hold the most.", r.name, table.EscapeMarkdown(fastest.Label()))
		if fixedSize := r.fixedSize(); len(fixedSize) > 0 {
			line += fmt.Sprintf(" Of the memories of fixed size, %s holds the most", table.EscapeMarkdown(fixedSize[0].Label()))
			thrifty := slices.MaxFunc(fixedSize, func(a, b eval.CapacityRow) int { return cmp.Compare(a.Efficiency, b.Efficiency) })
			if thrifty.Efficiency > fixedSize[0].Efficiency {
				line += fmt.Sprintf(", and %s is the most efficient", table.EscapeMarkdown(thrifty.Label()))
			}
			line += "."
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// leaders returns the rows, which are in order, that are not known to hold less than the first.
func leaders(rows eval.CapacityRows) eval.CapacityRows {
	return slices.DeleteFunc(slices.Clone(rows), func(row eval.CapacityRow) bool {
		if row.High == nil { // its search was cut short, so only what it showed counts
			return row.Capacity < rows[0].Low
		}
		return *row.High < rows[0].Low
	})
}

func efficiencyAgainstTime(rankings []ranking) figure.Drawing {
	var panels []figure.Plot
	for _, r := range rankings {
		p := figure.Plot{Title: r.name, X: figure.Axis{Label: "time a query, in µs", Log: true}, Y: figure.Axis{Label: "efficiency", Log: true}}
		for _, row := range r.rows {
			if row.Efficiency > 0 {
				p.Series = append(p.Series, figure.Series{
					Name: row.Label(), Model: row.Model, Group: row.Label(), Style: figure.Marks,
					Points: []figure.Point{{X: row.NanosPerQuery / 1000, Y: row.Efficiency}},
				})
			}
		}
		if p.Series != nil {
			panels = append(panels, p)
		}
	}
	return figure.Panels("Efficiency against time, each memory at its capacity. Up and left is better.", panels...)
}
