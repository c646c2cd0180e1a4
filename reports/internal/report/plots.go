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

	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

func (r *Report) plots() []section {
	if !slices.ContainsFunc(r.matrix.workloads, func(w *workload) bool { return w.number("m") > 0 || w.number("n") > 0 }) {
		return nil
	}
	sections := []section{
		{Title: countTitle, Figures: r.growth("m", "words stored, m", familiesInCount)},
		{Title: lengthTitle, Figures: r.growth("n", "word length, n", familiesInLength)},
		{Title: memoryTitle, Figures: r.tradeoffs()},
	}
	for i, lack := range []string{"No two workloads differ only in m.", "No two workloads differ only in n.", "No set has both Retrieve and Store rows."} {
		if sections[i].Figures == nil {
			sections[i].Notes = []string{lack + " The full matrix, MLAM_BENCH=all, has some."}
		}
	}
	return sections
}

// number returns the value of a key such as m, or 0.
func (w *workload) number(key string) float64 {
	value, _ := strconv.ParseUint(w.name.get(key), 10, 64)
	return float64(value)
}

// familiesInCount returns the name that a workload shares with those of other m.
func familiesInCount(w *workload) []name { return []name{w.name.replace("m")} }

// familiesInLength returns the names that a workload shares with those of other
// n. As n grows, the damage to a query may stay fixed or keep its share, and m
// may equal n, as in Theorem 6.
func familiesInLength(w *workload) []name {
	names := []name{w.name.replace("n")}
	if w.number("m") == w.number("n") {
		names = append(names, names[0].replace("m", "m=n"))
	}
	query := w.name.get("q")
	kind := strings.TrimRightFunc(query, unicode.IsDigit)
	if damaged, _ := strconv.Atoi(query[len(kind):]); damaged > 0 {
		names = append(names, names[0].replace("q", fmt.Sprintf("q=%s %.3g%%", kind, 100*float64(damaged)/w.number("n"))))
	}
	return names
}

// growth plots each family of two or more workloads along the value of a key.
func (r *Report) growth(key, axis string, families func(*workload) []name) (figures []picture) {
	type member struct {
		*workload
		family name
	}
	var members []member
	for _, w := range r.matrix.workloads {
		if w.number(key) > 0 && w.baseline != nil {
			for _, family := range families(w) {
				members = append(members, member{w, family})
			}
		}
	}
	for _, family := range table.GroupBy(members, func(m member) workloadKey { return keyOf(m.origin, m.model, m.family) }) {
		if len(family) < 2 {
			continue
		}
		slices.SortFunc(family, func(a, b member) int { return cmp.Compare(a.number(key), b.number(key)) })
		points := map[string][]figure.Point{}
		for _, m := range family {
			x := m.number(key)
			for _, e := range m.entries {
				if e.timed() {
					points[e.impl] = append(points[e.impl], e.point(x))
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
		at := w.name.operation()
		return at < 0 || w.name[at] != "Retrieve" || !slices.ContainsFunc(w.entries, sized)
	})
	for _, kind := range table.GroupBy(candidates, func(w *workload) workloadKey {
		return keyOf(w.origin, w.model, w.name[:w.name.index("set")+1])
	}) {
		w := slices.MaxFunc(kind, func(a, b *workload) int {
			return cmp.Compare(a.number("m")*a.number("n"), b.number("m")*b.number("n"))
		})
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
	summary := summarize(times(e.result))
	point := figure.Point{X: x, Y: summary.Center * 1e9}
	if !math.IsInf(summary.Hi, 0) {
		point.Low, point.High = summary.Lo*1e9, summary.Hi*1e9
	}
	return point
}

// draw plots a series an implementation, each in the same colour on every plot of a model.
func (r *Report) draw(like *workload, subject name, axis string, style figure.Style, points map[string][]figure.Point) picture {
	plot := figure.Plot{
		Title: strings.TrimPrefix(like.model+": "+r.label(like.origin, subject), ": "),
		X:     figure.Axis{Label: axis, Log: true},
		Y:     figure.Axis{Label: "time, ns", Log: true},
	}
	places := r.matrix.impls[like.model]
	for _, impl := range slices.SortedFunc(maps.Keys(points), func(a, b string) int { return cmp.Compare(places[a], places[b]) }) {
		plot.Series = append(plot.Series, figure.Series{Name: impl, Look: places[impl], Style: style, Points: points[impl]})
	}
	return picture{plot.Title, plot.SVG()}
}
