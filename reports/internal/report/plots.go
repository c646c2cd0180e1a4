package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/mlam/mlam/reports/internal/shared/figure"
)

// A picture is a figure, and what its file is named after.
type picture struct {
	figure.Drawing
	name string
}

var timeAxis = figure.Axis{Label: "time, ns", Log: true}

// mostMarks is as many implementations as a reader can tell apart in one plot.
const mostMarks = 12

// modelPlot plots one workload of a model: time against memory where sizes are known, and else time alone.
func (r *Report) modelPlot(workloads []*workload) picture {
	w := mostTelling(workloads)
	entries, title := w.timedImpls(), strings.TrimPrefix(w.model+": "+r.label(w.origin, w.name), ": ")
	name, x := "time", figure.Axis{Label: "implementation"}
	if isSized(w) {
		name, x = "time against memory", figure.Axis{Label: "bytes a word", Log: true}
		entries = slices.DeleteFunc(entries, func(e *entry) bool { return !e.sized() })
	}
	if len(entries) > mostMarks {
		slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(a.time(), b.time()) })
		entries, title = entries[:mostMarks], fmt.Sprintf("%s, the %d fastest", title, mostMarks)
	}
	points := map[string][]figure.Point{}
	for i, e := range entries {
		if e.sized() {
			points[e.impl] = []figure.Point{e.point(*e.bytes)}
		} else {
			points[e.impl] = []figure.Point{e.point(float64(i))}
			x.Names = append(x.Names, "") // the legend names it
		}
	}
	plot := figure.Plot{Title: title, X: x, Y: timeAxis, Series: r.series(figure.Marks, points)}
	return picture{Drawing: plot.Drawing(), name: w.modelName() + " " + name}
}

// mostTelling returns the largest workload, if possible a retrieval with known sizes and the model's default options.
func mostTelling(workloads []*workload) *workload {
	for _, wanted := range []func(*workload) bool{isSized, isRetrieval, hasDefaults} {
		workloads = preferably(workloads, wanted)
	}
	return slices.MaxFunc(workloads, func(a, b *workload) int {
		return cmp.Or(cmp.Compare(a.count, b.count), cmp.Compare(a.length, b.length))
	})
}

func isSized(w *workload) bool { return w.smallest() != nil }

func isRetrieval(w *workload) bool { return w.operation() == retrieveOperation }

func hasDefaults(w *workload) bool { return w.model == w.modelName() }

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
