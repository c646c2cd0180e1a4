package report

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/perf/benchmath"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// results returns a table for each operation of each model, as operations differ in what they measure.
func (r *Report) results() (sections []section) {
	type kind struct {
		operation string
		plain     bool
	}
	for _, model := range r.models() {
		for _, workloads := range table.GroupBy(model, func(w *workload) kind { return kind{operation: w.operation(), plain: w.isPlain()} }) {
			first := workloads[0]
			title := strings.Trim(first.modelName()+": "+first.operation(), ": ")
			sections = append(sections, section{Title: cmp.Or(title, "Benchmarks"), Table: r.sideBySide(workloads)})
		}
	}
	return sections
}

func (r *Report) resultNotes() []string {
	notes := []string{"A time is a median, and ± is its 95% interval, which takes 6 samples. A batch is timed by the query."}
	if slices.ContainsFunc(r.matrix.workloads, func(w *workload) bool { return len(w.timedImpls()) > 1 }) {
		notes = append(notes, "A speed is a ratio of trimmed means, against "+catalog.Reference+" or else the first implementation.")
	}
	lacksTotal := func(e *entry) bool { return e.total == 0 && e.median(benchfile.WrongAnswers) != nil }
	if slices.ContainsFunc(r.matrix.workloads, func(w *workload) bool { return slices.ContainsFunc(w.entries, lacksTotal) }) {
		notes = append(notes, `"of ?" means that the file does not say on how many queries the wrong answers were counted.`)
	}
	return notes
}

// isPlain reports whether the workload is one benchmark without impl=.
func (w *workload) isPlain() bool { return len(w.entries) == 1 && w.entries[0].impl == "" }

// options returns those of the model, and a blank to follow them.
func (w *workload) options() string {
	if _, options, has := strings.Cut(w.model, ":"); has {
		return options + " "
	}
	return ""
}

func (r *Report) sideBySide(workloads []*workload) *grouped {
	var groups []group
	nameHeader := "impl"
	for _, w := range workloads {
		block, fastest := group{Label: w.options() + r.subject(w, w.name, w.operation())}, w.fastest()
		for _, e := range w.entries {
			own := w.row(e)
			own.Best = e == fastest && len(w.entries) > 1
			block.Rows = append(block.Rows, own)
		}
		if w.isPlain() {
			nameHeader, block.Rows[0].Name, block.Label = "benchmark", block.Label, ""
		}
		groups = append(groups, block)
	}
	return newGrouped("workload", nameHeader, groups)
}

// byteCount is a size given twice, of which one line has room only for the rounded form.
var byteCount = regexp.MustCompile(`\d+ bytes \(([^)]+)\)`)

func (w *workload) row(e *entry) row {
	if e.result == nil {
		reason := strings.TrimPrefix(e.skipped, impls.ErrTooLarge.Error()+": ") // the sizes that follow say so
		return row{Name: e.impl, Skipped: byteCount.ReplaceAllString(reason, "$1")}
	}
	cells := []cell{timeCell(e.result)}
	// A reference that only keeps the set that it is given makes no baseline for storing.
	if w.operation() != storeOperation {
		cells = append(cells, w.speedCell(e))
	}
	size := figureCell(wordBytes, e.bytes, wordBytes)
	size.repeated = e.ownBytes == nil
	cells = append(cells, size)
	if wrong := e.median(benchfile.WrongAnswers); wrong != nil {
		cells = append(cells, cell{header: "wrong", figure: wrong, Order: wrong, Text: benchfile.OutOf(e.total)})
	}
	for _, m := range e.metrics() {
		cells = append(cells, m.cell())
	}
	return row{Name: e.impl, Cells: cells}
}

// cell keeps go test's own counts whole, though a median may lie between two.
func (m metric) cell() cell {
	if m.unit == benchfile.Bytes || m.unit == benchfile.Allocs {
		return figureCell(m.unit, new(math.Round(m.value)), m.unit)
	}
	return figureCell(m.unit, &m.value, "")
}

func timeCell(b *benchfile.Benchmark) cell {
	if times(b) == nil {
		return cell{}
	}
	summary := summarize(times(b))
	c := figureCell("time", &summary.Center, benchfile.Time)
	c.Spread = spread(summary)
	return c
}

// speedCell gives a ratio of at least 1, and says which way it goes.
func (w *workload) speedCell(e *entry) cell {
	by, hasRatio := w.speedup(e)
	if e == w.baseline && len(w.timedImpls()) > 1 {
		return cell{header: "speed", Text: "baseline", Order: new(1.0)}
	}
	if !hasRatio {
		return cell{}
	}
	ratio, direction := benchmath.Summary{Center: by.Center, Lo: by.Low, Hi: by.High}, "× faster"
	if by.Center < 1 {
		ratio, direction = benchmath.Summary{Center: 1 / by.Center, Lo: 1 / by.High, Hi: 1 / by.Low}, "× slower"
	}
	c := cell{header: "speed", figure: &ratio.Center, Text: direction, Order: &by.Center}
	if by.Bounded() {
		c.Spread = spread(ratio)
	}
	return c
}

// spread returns the longer half of an interval as a percentage, or "" if there is no interval.
func spread(s benchmath.Summary) string {
	if math.IsInf(s.Hi, 0) {
		return ""
	}
	return s.PctRangeString()
}
