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

// A picture is a figure, and what its file is named after.
type picture struct {
	figure.Drawing
	name string
}

var timeAxis = figure.Axis{Label: "time, ns", Log: true}

// modelPlot plots the most telling workload of a model: time against memory where sizes are known, and else time alone.
func (r *Report) modelPlot(workloads []*workload) picture {
	isSized := func(w *workload) bool { return slices.ContainsFunc(w.entries, (*entry).sized) }
	w := slices.MaxFunc(workloads, func(a, b *workload) int {
		return cmp.Or(prefer(isSized, a, b), prefer(isRetrieval, a, b), prefer(hasDefaults, a, b), cmp.Compare(a.count, b.count))
	})
	name, x := "time", figure.Axis{Label: "implementation"}
	if isSized(w) {
		name, x = "time against memory", figure.Axis{Label: "bytes a word", Log: true}
	}
	points, sized := map[string][]figure.Point{}, x.Log
	for i, e := range w.timedImpls() {
		if !sized {
			points[e.impl], x.Names = []figure.Point{e.point(float64(i))}, append(x.Names, "") // the legend names it
		} else if e.sized() {
			points[e.impl] = []figure.Point{e.point(*e.bytes)}
		}
	}
	title := strings.TrimPrefix(w.model+": "+r.label(w.origin, w.name), ": ")
	plot := figure.Plot{Title: title, X: x, Y: timeAxis, Series: r.series(figure.Marks, points)}
	return picture{Drawing: plot.Drawing(), name: w.modelName() + " " + name}
}

func isRetrieval(w *workload) bool { return w.operation() == retrieveOperation }

func hasDefaults(w *workload) bool { return w.model == w.modelName() }

// prefer puts a workload that has a property above one that lacks it.
func prefer(has func(*workload) bool, a, b *workload) int {
	switch first := has(a); {
	case first == has(b):
		return 0
	case first:
		return 1
	}
	return -1
}

// A growth is a size along which workloads may differ.
type growth struct {
	name, symbol string
	size         func(*workload) float64
	families     func(*workload) []benchname.Name
}

var growths = []growth{
	{name: "words stored", symbol: "m", size: func(w *workload) float64 { return w.count }, families: familiesInCount},
	{name: "word length", symbol: "n", size: func(w *workload) float64 { return w.length }, families: familiesInLength},
}

// growthPlots returns a figure for each size, with a panel for each model that has workloads along it.
func (r *Report) growthPlots() []section {
	var figures []picture
	for _, g := range growths {
		var panels []figure.Plot
		for _, workloads := range r.models() {
			if family := g.longestFamily(workloads); family != nil {
				panels = append(panels, r.growthPlot(g, family))
			}
		}
		title := "Time against " + g.name
		if len(panels) == 1 {
			panels[0].Title = title + ": " + panels[0].Title
			figures = append(figures, picture{Drawing: panels[0].Drawing(), name: title})
		} else if panels != nil {
			figures = append(figures, picture{Drawing: figure.Panels(title, panels...), name: title})
		}
	}
	if figures == nil {
		return nil
	}
	return []section{{Figures: figures}}
}

// A member is a workload, and the name that it shares with those of other sizes.
type member struct {
	*workload
	family benchname.Name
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

// longestFamily returns the most workloads that differ only in size, or nil if no two do. It prefers retrievals.
func (g growth) longestFamily(workloads []*workload) []member {
	var members []member
	for _, w := range workloads {
		if g.size(w) > 0 && w.baseline != nil {
			for _, family := range g.families(w) {
				members = append(members, member{workload: w, family: family})
			}
		}
	}
	families := table.GroupBy(members, func(m member) workloadKey { return m.key(m.family) })
	families = slices.DeleteFunc(families, func(family []member) bool { return len(family) < 2 })
	if len(families) == 0 {
		return nil
	}
	return slices.MaxFunc(families, func(a, b []member) int {
		return cmp.Or(prefer(isRetrieval, a[0].workload, b[0].workload), len(a)-len(b))
	})
}

func (r *Report) growthPlot(g growth, family []member) figure.Plot {
	slices.SortFunc(family, func(a, b member) int { return cmp.Compare(g.size(a.workload), g.size(b.workload)) })
	points := map[string][]figure.Point{}
	for _, m := range family {
		for _, e := range m.entries {
			if e.timed() {
				points[e.impl] = append(points[e.impl], e.point(g.size(m.workload)))
			}
		}
	}
	first := family[0]
	return figure.Plot{
		Title: strings.TrimPrefix(first.model+": "+r.subject(first.workload, first.family, retrieveOperation), ": "),
		X:     figure.Axis{Label: g.name + ", " + g.symbol, Log: true}, Y: timeAxis, Series: r.series(figure.Joined, points),
	}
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

// series returns one for each implementation, which has the same look in every plot.
func (r *Report) series(style figure.Style, points map[string][]figure.Point) (series []figure.Series) {
	places := r.matrix.impls
	for _, impl := range slices.SortedFunc(maps.Keys(points), func(a, b string) int { return cmp.Compare(places[a], places[b]) }) {
		series = append(series, figure.Series{Name: impl, Look: places[impl], Style: style, Points: points[impl]})
	}
	return series
}

func (r *Report) evaluationPlots() (figures []picture) {
	for _, f := range r.evaluation.Figures() {
		figures = append(figures, picture{Drawing: f.Drawing, name: f.Title})
	}
	return figures
}
