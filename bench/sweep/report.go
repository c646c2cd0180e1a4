package sweep

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"golang.org/x/perf/benchunit"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

// report writes a line for each implementation, and then the worst timings of all. Each list of timings has its worst first.
func (s sweeper) report(w io.Writer, timings map[string][]timing) error {
	lines := []string{
		fmt.Sprintf("%v: %d cells, seed %d, kernel %s", s.model, s.Cells, s.Seed, impls.Kernel()),
		"",
		"impl\ttimings\tmissed\tmean speed-up",
	}
	var worst []timing
	for _, impl := range s.model.Impls[1:] {
		list := timings[impl.Name]
		lines = append(lines, impl.Name+"\t"+summary(list))
		worst = append(worst, list[:min(s.Worst, len(list))]...)
	}
	slices.SortStableFunc(worst, func(a, b timing) int { return cmp.Compare(b.share(), a.share()) })
	lines = append(lines, "", "goal\timpl\tmode\ttook\tallowed\t"+catalog.Reference+"\tcell")
	for _, t := range worst {
		verdict := "met"
		if t.misses() {
			verdict = "MISSED"
		}
		cells := []string{verdict, t.impl.Name, t.mode.name, duration(t.own), duration(t.allowed()), duration(t.reference), t.cell.name}
		lines = append(lines, strings.Join(cells, "\t"))
	}
	const gap = 2
	table := tabwriter.NewWriter(w, 0, 0, gap, ' ', 0)
	_, err := fmt.Fprint(table, strings.Join(lines, "\n"), "\n\n")
	return cmp.Or(err, table.Flush())
}

// summary gives the number of timings, how many miss their goal, and the geometric mean of their speed-ups.
func summary(timings []timing) string {
	if len(timings) == 0 {
		return "0\t0\tit refused every set"
	}
	missed, logs := 0, 0.0
	for _, t := range timings {
		logs += math.Log(t.reference / t.own)
		if t.misses() {
			missed++
		}
	}
	return fmt.Sprintf("%d\t%d\t%.1f×", len(timings), missed, math.Exp(logs/float64(len(timings))))
}

func duration(nanoseconds float64) string {
	return benchunit.Scale(nanoseconds/1e9, benchunit.Decimal) + "s"
}
