package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mlam/mlam/bench/benchname"
	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

func (r *Report) plots() []section {
	if !slices.ContainsFunc(r.matrix.workloads, func(w *workload) bool { return w.count > 0 || w.length > 0 }) {
		return nil
	}
	count := func(w *workload) float64 { return w.count }
	length := func(w *workload) float64 { return w.length }
	return []section{
		plotSection(countTitle, r.growth(count, "words stored, m", familiesInCount), "No two workloads differ only in m."),
		plotSection(lengthTitle, r.growth(length, "word length, n", familiesInLength), "No two workloads differ only in n."),
		plotSection(memoryTitle, r.tradeoffs(), "No set has both Retrieve and Store rows."),
	}
}

func plotSection(title string, figures []picture, whyNone string) section {
	if figures == nil {
		return section{Title: title, Notes: []string{whyNone + " The full matrix, MLAM_BENCH=all, has some."}}
	}
	return section{Title: title, Figures: figures}
}

// familiesInCount returns the name that a workload shares with those of other m.
func familiesInCount(w *workload) []benchname.Name { return []benchname.Name{w.name.Replace("m")} }

// familiesInLength returns the names that a workload shares with those of other
// n. As n grows, the damage to a query may stay fixed or keep its share, and m
// may equal n, as in Theorem 6.
func familiesInLength(w *workload) []benchname.Name {
	names := []benchname.Name{w.name.Replace("n")}
	if w.count == w.length {
		names = append(names, names[0].Replace("m", "m=n"))
	}
	kind := strings.TrimRightFunc(w.query, unicode.IsDigit)
	if damaged, _ := strconv.Atoi(w.query[len(kind):]); damaged > 0 {
		names = append(names, names[0].Replace("q", fmt.Sprintf("q=%s %.3g%%", kind, 100*float64(damaged)/w.length)))
	}
	return names
}

// growth plots each family of two or more workloads along n or m.
func (r *Report) growth(x func(*workload) float64, axis string, families func(*workload) []benchname.Name) (figures []picture) {
	type member struct {
		*workload
		family benchname.Name
	}
	var members []member
	for _, w := range r.matrix.workloads {
		if x(w) > 0 && w.baseline != nil {
			for _, family := range families(w) {
				members = append(members, member{workload: w, family: family})
			}
		}
	}
	for _, family := range table.GroupBy(members, func(m member) workloadKey { return m.key(m.family) }) {
		if len(family) < 2 {
			continue
		}
		slices.SortFunc(family, func(a, b member) int { return cmp.Compare(x(a.workload), x(b.workload)) })
		points := map[string][]figure.Point{}
		for _, m := range family {
			for _, e := range m.entries {
				if e.timed() {
					points[e.impl] = append(points[e.impl], e.point(x(m.workload)))
				}
			}
		}
		figures = append(figures, r.draw(family[0].workload, family[0].family, axis, figure.Joined, points))
	}
	return figures
}

// tradeoffs plots time against bytes a word for the largest set of each kind.
func (r *Report) tradeoffs() (figures []picture) {
	sized := func(e *entry) bool { return e.timed() && e.bytes != nil && *e.bytes > 0 }
	candidates := slices.DeleteFunc(slices.Clone(r.matrix.workloads), func(w *workload) bool {
		at := w.operation()
		return at < 0 || w.name[at] != retrieveOperation || !slices.ContainsFunc(w.entries, sized)
	})
	for _, kind := range table.GroupBy(candidates, func(w *workload) workloadKey { return w.key(w.name[:w.name.Index("set")+1]) }) {
		w := slices.MaxFunc(kind, func(a, b *workload) int { return cmp.Compare(a.count*a.length, b.count*b.length) })
		points := map[string][]figure.Point{}
		for _, e := range w.entries {
			if sized(e) {
				points[e.impl] = []figure.Point{e.point(*e.bytes)}
			}
		}
		figures = append(figures, r.draw(w, w.name, "bytes a word", figure.Marks, points))
	}
	return figures
}

func (e *entry) point(x float64) figure.Point {
	const nanoseconds = 1e9 // in a second
	summary := summarize(times(e.result))
	point := figure.Point{X: x, Y: summary.Center * nanoseconds}
	if !math.IsInf(summary.Hi, 0) {
		point.Low, point.High = summary.Lo*nanoseconds, summary.Hi*nanoseconds
	}
	return point
}

// draw plots a series an implementation, each in the same colour on every plot of a model.
func (r *Report) draw(w *workload, subject benchname.Name, axis string, style figure.Style, points map[string][]figure.Point) picture {
	plot := figure.Plot{
		Title: strings.TrimPrefix(w.model+": "+r.label(w.origin, subject), ": "),
		X:     figure.Axis{Label: axis, Log: true},
		Y:     figure.Axis{Label: "time, ns", Log: true},
	}
	places := r.matrix.impls[w.model]
	for _, impl := range slices.SortedFunc(maps.Keys(points), func(a, b string) int { return cmp.Compare(places[a], places[b]) }) {
		plot.Series = append(plot.Series, figure.Series{Name: impl, Look: places[impl], Style: style, Points: points[impl]})
	}
	return picture{Title: plot.Title, SVG: plot.SVG()}
}
