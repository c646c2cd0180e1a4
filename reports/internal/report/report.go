// Package report sets benchmark results side by side, as text for a terminal,
// Markdown, one self-contained HTML page, or JSON records.
//
// Benchmarks whose names differ only in impl= form a workload, and workloads are
// grouped by model=. Any other benchmark is listed with its time and its metrics.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mlam/mlam/bench/benchname"
	"github.com/mlam/mlam/reports/eval"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// A Report is the results of some files, ready to be written.
type Report struct {
	files      []*benchfile.File
	matrix     *matrix
	label      func(origin, benchname.Name) string
	evaluation eval.Rows
}

// Read returns the report on the files at these paths.
func Read(paths []string) (*Report, error) {
	r := &Report{}
	for _, path := range paths {
		if err := r.read(path); err != nil {
			return nil, err
		}
	}
	r.matrix = newMatrix(r.files)
	r.label = r.matrix.labeller()
	return r, nil
}

func (r *Report) read(path string) error {
	text, err := benchfile.ReadText(path)
	if err != nil {
		return err
	}
	isBenchmarks := benchfile.HasEvents(text) || strings.Contains(text, "\nBenchmark") // which may follow a JSON log line
	if strings.HasPrefix(strings.TrimSpace(text), "{") && !isBenchmarks {
		rows, err := eval.Read(strings.NewReader(text))
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		r.evaluation = append(r.evaluation, rows...)
		return nil
	}
	file, err := benchfile.ParseSaved(path, text)
	r.files = append(r.files, file)
	return err
}

// Evaluation returns the lines of mlam eval --json among the files.
func (r *Report) Evaluation() eval.Rows { return r.evaluation }

// A section is a heading and what stands under it, in any format.
type section struct {
	Title      string
	Notes      []string
	Table      *grouped
	Evaluation eval.Rows
	Figures    []picture
}

// A chapter is some sections under one heading of a page.
type chapter struct {
	Title    string
	Notes    []string
	Sections []section
	Filtered bool // the page offers to filter its rows
}

// models returns the workloads of each model, whatever its options.
func (r *Report) models() [][]*workload {
	return table.GroupBy(r.matrix.workloads, (*workload).modelName)
}

// subject names a workload without its model, and without the operation if a heading implies it.
func (r *Report) subject(w *workload, n benchname.Name, implied string) string {
	if at := w.operationIndex(); at >= 0 && n[at] == implied {
		n = slices.Clone(n)
		n[at] = ""
	}
	return strings.Join(strings.Fields(r.label(w.origin, n)), " ")
}

// caveats returns a line on each of a file's peers and clocks, on each row that nothing checked, and on its failure.
func caveats(file *benchfile.File) (lines []string) {
	for _, peer := range file.Values("peer") {
		lines = append(lines, "Peer: "+peer)
	}
	for _, row := range file.Values("unchecked") {
		lines = append(lines, "Answers were not checked against "+row)
	}
	lines = append(lines, clocks(file)...)
	if len(file.Failures) > 0 {
		lines = append(lines, "The run failed, so rows may be missing: "+file.Failures[0])
	}
	return lines
}

// clocks returns a line for each clock that timed rows of memories that may have their own.
func clocks(file *benchfile.File) (lines []string) {
	timed := map[string][]string{}
	for _, fact := range file.Values("clock") {
		row, clock, _ := strings.Cut(fact, ": ")
		name := benchname.Parse(row)
		timed[clock] = append(timed[clock], name[0]+" of "+name.Values().Impl)
	}
	for _, clock := range slices.Sorted(maps.Keys(timed)) {
		slices.Sort(timed[clock])
		lines = append(lines, fmt.Sprintf("Timed by %s clock: %s", clock, strings.Join(slices.Compact(timed[clock]), ", ")))
	}
	return lines
}

// settings says of each file where it was measured, and what to beware of.
func (r *Report) settings() (lines []string) {
	for _, file := range r.files {
		system := strings.Trim(file.Value("goos")+"/"+file.Value("goarch"), "/")
		setting := strings.Trim(file.Setting()+", "+system, ", ")
		lines = append(lines, file.Path+": "+cmp.Or(setting, "the machine is not recorded"))
		lines = append(lines, caveats(file)...)
	}
	return lines
}

// chapters returns all that the Markdown and the HTML page show.
func (r *Report) chapters() []chapter {
	var evaluation []section
	if r.evaluation != nil {
		evaluation = []section{{Evaluation: r.evaluation, Figures: r.evaluationPlots()}}
	}
	chapters := []chapter{
		{Title: bestTitle, Notes: r.bestNotes(), Sections: r.best()},
		{Title: "Growth", Sections: r.growthPlots()},
		{Title: "Evaluation", Sections: evaluation},
		{Title: "All results", Notes: r.resultNotes(), Sections: slices.Concat(r.results(), r.across()), Filtered: true},
	}
	return slices.DeleteFunc(chapters, func(c chapter) bool { return len(c.Sections) == 0 })
}
