package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/change"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// What the Markdown shows at most, so that it suits a comment on a pull request.
const mostRows, mostNotes = 20, 10

// Text returns the comparison for a terminal: the verdict, and the rows that need attention.
func (c *Comparison) Text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s.\n\n", c.headline(), cmp.Or(c.tally(), "no benchmarks"))
	for _, t := range c.tables(c.needingAttention()) {
		fmt.Fprintln(&text, t.Text())
	}
	for _, line := range slices.Concat(c.Notes, c.sides()) {
		fmt.Fprintln(&text, table.Printable(line))
	}
	return text.String()
}

// Markdown returns what Text does, cut to the most urgent rows.
func (c *Comparison) Markdown() string {
	var text strings.Builder
	fmt.Fprintf(&text, "## %s\n\n%s.\n\n", c.headline(), c.tally())
	rows := c.needingAttention()
	for _, t := range c.tables(rows[:min(len(rows), mostRows)]) {
		fmt.Fprintln(&text, t.Markdown())
	}
	if len(rows) > mostRows {
		fmt.Fprintf(&text, "%d more rows need attention. `mlam compare --files base.txt head.txt` lists them all.\n\n", len(rows)-mostRows)
	}
	for _, line := range slices.Concat(c.Notes[:min(len(c.Notes), mostNotes)], c.sides()) {
		fmt.Fprintln(&text, "-", table.EscapeMarkdown(line))
	}
	return text.String()
}

// urgency is least for the most urgent. A row that keeps a comparison from passing
// comes before those in doubt that do not.
func urgency(r Row) int {
	if r.Verdict == Regression || r.Inconclusive {
		return slices.Index(byUrgency, r.Verdict) - len(byUrgency)
	}
	return slices.Index(byUrgency, r.Verdict)
}

func compareUrgency(a, b Row) int { return urgency(a) - urgency(b) }

// isOnlyCounted reports whether a row is left out of the table. A note speaks for a unit with no direction.
func isOnlyCounted(r Row) bool {
	return r.Verdict == NoWorse || r.Verdict == Unchanged || r.Verdict == NotJudged && !r.Inconclusive
}

func (c *Comparison) needingAttention() []Row {
	rows := slices.DeleteFunc(slices.Clone(c.Rows), isOnlyCounted)
	slices.SortStableFunc(rows, compareUrgency)
	return rows
}

// tables sets the rows that have no figures apart, as they would leave most columns blank.
func (c *Comparison) tables(rows []Row) []*table.Table {
	packages := map[string]bool{}
	for _, r := range c.Rows {
		packages[r.Package] = true
	}
	inPackage, figures := benchfile.PackageLabels(packages), c.figures(rows)
	measured := table.New("verdict", "benchmark", "unit", "base", "head", "change", "95% interval", "samples")
	unmeasured := table.New("verdict", "benchmark")
	for _, r := range rows {
		name := r.Name + inPackage[r.Package]
		if r.Samples == 0 {
			unmeasured.Add(string(r.Verdict), strings.TrimSpace(name+" "+r.Unit))
			continue
		}
		own := figures[r.Unit]
		figures[r.Unit] = own[2:]
		measured.Add(string(r.Verdict), name, r.Unit, own[0], own[1], change.Percent(r.Change.Center), interval(r), fmt.Sprint(r.Samples))
	}
	return slices.DeleteFunc([]*table.Table{measured, unmeasured}, func(t *table.Table) bool { return t.Rows == nil })
}

// figures returns, for each unit, the base and the head of one measured row after another, all written alike.
func (c *Comparison) figures(rows []Row) map[string][]string {
	measured := slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Samples == 0 })
	baseTotals, headTotals := c.Base.Totals(), c.Head.Totals()
	figures := map[string][]string{}
	for _, alike := range table.GroupBy(measured, func(r Row) string { return r.Unit }) {
		var values []float64
		for _, r := range alike {
			values = append(values, r.Base, r.Head)
		}
		unit := alike[0].Unit
		texts := benchfile.FormatColumn(values, unit)
		if unit == benchfile.WrongAnswers {
			for i, r := range alike {
				texts[2*i] += benchfile.OutOf(baseTotals.Of(r.Name))
				texts[2*i+1] += benchfile.OutOf(headTotals.Of(r.Name))
			}
		}
		figures[unit] = texts
	}
	return figures
}

func interval(r Row) string {
	switch {
	case r.Exact && r.Verdict != InDoubt:
		return "exact"
	case r.Exact || !r.Change.Bounded():
		return "none"
	}
	return r.Change.Interval(change.Percent)
}

func (c *Comparison) sides() []string {
	return []string{
		"Base: " + cmp.Or(c.Base.Setting(), c.Base.Path),
		"Head: " + cmp.Or(c.Head.Setting(), c.Head.Path),
		fmt.Sprintf("Threshold: %.4g%%. A row in doubt passes if it rules out %.4g%%.", 100*c.Threshold, 100*c.Doubt),
	}
}

func (c *Comparison) headline() string {
	switch {
	case c.Err() != nil:
		return "Could not compare"
	case c.Regressed():
		return "Regression found"
	case c.Passed():
		return "No regression found"
	}
	return "Inconclusive"
}

// tally counts each benchmark once, under the most urgent of its verdicts.
func (c *Comparison) tally() string {
	counts := map[Verdict]int{}
	for _, rows := range table.GroupBy(c.Rows, c.ID) {
		judged := slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Verdict == NotJudged && !r.Inconclusive })
		if len(judged) == 0 {
			judged = rows
		}
		counts[slices.MinFunc(judged, compareUrgency).Verdict]++
	}
	var parts []string
	for _, verdict := range byUrgency {
		switch count := counts[verdict]; {
		case count > 1 && (verdict == Regression || verdict == Improvement):
			parts = append(parts, fmt.Sprint(count, " ", verdict, "s"))
		case count > 0:
			parts = append(parts, fmt.Sprint(count, " ", verdict))
		}
	}
	return strings.Join(parts, ", ")
}
