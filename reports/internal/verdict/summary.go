package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mlam/mlam/reports/internal/benchfile"
	"github.com/mlam/mlam/reports/internal/change"
	"github.com/mlam/mlam/reports/internal/table"
)

// Text returns the comparison for a terminal, where the last lines are the ones read.
func (c *Comparison) Text() string {
	urgent, rest := c.shown()
	rows := slices.Concat(urgent, rest)
	slices.SortStableFunc(rows, func(a, b Row) int { return urgency(b) - urgency(a) })
	var text strings.Builder
	for _, line := range c.sides() {
		fmt.Fprintln(&text, table.Printable(line))
	}
	fmt.Fprintf(&text, "\n%s\n", c.table(rows).Text())
	for _, line := range append(slices.Clone(c.Notes), c.headline()+": "+c.tally()+".") {
		fmt.Fprintln(&text, table.Printable(line))
	}
	return text.String()
}

// Markdown returns the comparison for a page, with the rows that are no worse folded away.
func (c *Comparison) Markdown() string {
	urgent, rest := c.shown()
	slices.SortStableFunc(urgent, func(a, b Row) int { return urgency(a) - urgency(b) })
	var text strings.Builder
	fmt.Fprintf(&text, "## %s\n\n%s.\n\n", c.headline(), c.tally())
	if len(urgent) > 0 {
		fmt.Fprintln(&text, c.table(urgent).Markdown())
	}
	if len(rest) > 0 {
		fmt.Fprintf(&text, "<details><summary>No worse</summary>\n\n%s\n</details>\n\n", c.table(rest).Markdown())
	}
	for _, line := range slices.Concat(c.Notes, c.sides()) {
		fmt.Fprintln(&text, "-", table.EscapeMarkdown(line))
	}
	return text.String()
}

func urgency(r Row) int { return slices.Index(byUrgency, r.Verdict) }

// shown returns the rows that call for attention, and the other timings.
func (c *Comparison) shown() (urgent, rest []Row) {
	for _, r := range c.Rows {
		if r.Verdict != NoWorse {
			urgent = append(urgent, r)
		} else if r.Unit == benchfile.Time {
			rest = append(rest, r)
		}
	}
	return urgent, rest
}

func (c *Comparison) table(rows []Row) *table.Table {
	packages := map[string]bool{}
	for _, r := range c.Rows {
		packages[r.Package] = true
	}
	t := table.New("verdict", "benchmark", "unit", "base", "head", "change", "95% interval", "samples")
	for _, r := range rows {
		name := r.Name
		if len(packages) > 1 {
			name += " in " + benchfile.ShortPackage(r.Package, packages)
		}
		if r.Unit == "" {
			t.Add(string(r.Verdict), name)
			continue
		}
		by, interval := change.Percent(r.Change.Center), r.Change.Interval(change.Percent)
		if r.Exact {
			interval = "exact"
		}
		t.Add(string(r.Verdict), name, r.Unit, benchfile.FormatValue(r.Base, r.Unit), benchfile.FormatValue(r.Head, r.Unit), by, interval, fmt.Sprint(r.Samples))
	}
	return t
}

func (c *Comparison) sides() []string {
	return []string{
		"Base: " + cmp.Or(c.Base.Setting(), c.Base.Path),
		"Head: " + cmp.Or(c.Head.Setting(), c.Head.Path),
		fmt.Sprintf("Threshold: %.4g%%", 100*c.Threshold),
	}
}

func (c *Comparison) headline() string {
	switch {
	case c.Err() != nil:
		return "Could not compare"
	case c.Regressed():
		return "Regression found"
	}
	return "No regression found"
}

// tally counts each benchmark once, under the most urgent of its verdicts.
func (c *Comparison) tally() string {
	worst := map[benchfile.ID]int{}
	for _, r := range c.Rows {
		if least, seen := worst[c.ID(r)]; !seen || urgency(r) < least {
			worst[c.ID(r)] = urgency(r)
		}
	}
	counts := make([]int, len(byUrgency))
	for _, urgency := range worst {
		counts[urgency]++
	}
	var parts []string
	for i, verdict := range byUrgency {
		if counts[i] > 1 && (verdict == Regression || verdict == Improvement) {
			verdict += "s"
		}
		if counts[i] > 0 {
			parts = append(parts, fmt.Sprint(counts[i], " ", verdict))
		}
	}
	return strings.Join(parts, ", ")
}
