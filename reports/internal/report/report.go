// Package report sets benchmark results side by side, as text for a terminal,
// Markdown, one self-contained HTML page, or JSON records.
//
// Benchmarks whose names differ only in impl= form a workload, and workloads are
// grouped by model=. Any other benchmark is listed with its time.
package report

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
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

// A picture is a figure and the text that stands for it.
type picture struct {
	Title string
	SVG   []byte
}

// caveats returns a line on each of a file's peers, and on its failure.
func caveats(file *benchfile.File) (lines []string) {
	for _, peer := range file.Values("peer") {
		lines = append(lines, "Peer: "+peer)
	}
	if len(file.Failures) > 0 {
		lines = append(lines, "The run failed, so rows may be missing: "+file.Failures[0])
	}
	return lines
}

// tables returns a section a model.
func (r *Report) tables() (sections []section) {
	for _, workloads := range table.GroupBy(r.matrix.workloads, func(w *workload) string { return w.model }) {
		sections = append(sections, section{Title: cmp.Or(workloads[0].model, "Benchmarks"), Table: r.sideBySide(workloads)})
	}
	return sections
}

func (r *Report) sideBySide(workloads []*workload) *grouped {
	g := &grouped{Header: []string{"impl", "time", "±", "speed-up", "95% interval", "bytes/word", "allocs/op", "wrong"}}
	for _, w := range workloads {
		block := group{Label: r.label(w.origin, w.name)}
		for _, e := range w.entries {
			block.Rows = append(block.Rows, w.row(e))
		}
		if len(w.entries) == 1 && w.entries[0].impl == "" {
			g.Header[0], block.Rows[0].Cells[0], block.Label = "benchmark", block.Label, ""
		}
		g.Groups = append(g.Groups, block)
	}
	return g.withoutEmptyColumns()
}

// byteCount is a size given twice, of which one line has room only for the rounded form.
var byteCount = regexp.MustCompile(`\d+ bytes \(([^)]+)\)`)

func (w *workload) row(e *entry) row {
	if e.result == nil {
		return row{Cells: []string{e.impl}, Skipped: byteCount.ReplaceAllString(e.skipped, "$1")}
	}
	time, spread := formatTime(e.result)
	var ratio, interval string
	bar := 0.0
	if by, ok := w.speedup(e); ok {
		ratio, interval, bar = multiple(by.Center), by.Interval(multiple), barLength(by.Center)
	} else if e.timed() && len(w.entries) > 1 {
		ratio, bar = "baseline", barLength(1)
	}
	count := func(value *float64, unit string) string {
		if value == nil {
			return ""
		}
		return benchfile.FormatValue(*value, unit)
	}
	return row{Bar: bar, Cells: []string{
		e.impl, time, spread, ratio, interval,
		count(e.bytes, wordBytes), count(e.median(benchfile.Allocs), benchfile.Allocs), count(e.median(wrongAnswers), wrongAnswers),
	}}
}

// formatTime returns a median, and its interval as a percentage if it has one.
func formatTime(b *benchfile.Benchmark) (time, spread string) {
	if times(b) == nil {
		return "", ""
	}
	summary := summarize(times(b))
	if !math.IsInf(summary.Hi, 0) {
		spread = summary.PctRangeString()
	}
	return benchfile.FormatValue(summary.Center, benchfile.Time), spread
}

// barLength puts every speed-up from 0.1× to 100,000× on one logarithmic scale.
func barLength(speedup float64) float64 {
	const leastPower, mostPower, shortest = -1, 5, 0.01
	return min(max((math.Log10(speedup)-leastPower)/(mostPower-leastPower), shortest), 1)
}

// multiple writes a ratio to two significant digits, or as a whole number: 0.52×, 1.7×, 30×, 1234×.
func multiple(ratio float64) string {
	const roundingUp, mostDecimals = 1.005, 6 // 9.99 rounds to 10, which takes no decimal
	decimals := int(min(max(1-math.Floor(math.Log10(ratio*roundingUp)), 0), mostDecimals))
	return strconv.FormatFloat(ratio, 'f', decimals, 64) + "×"
}

// pages returns all that the Markdown and the HTML page show.
func (r *Report) pages() (sections []section) {
	if r.files != nil {
		sections = slices.Concat([]section{r.introduction()}, r.tables(), r.plots(), r.across())
	}
	if r.evaluation != nil {
		s := section{Title: evaluationTitle, Evaluation: r.evaluation}
		for _, f := range r.evaluation.Figures() {
			s.Figures = append(s.Figures, picture{Title: f.Title, SVG: f.SVG})
		}
		sections = append(sections, s)
	}
	return sections
}

func (r *Report) introduction() section {
	var rows []row
	notes := []string{
		"A time is the median for one op, or for one query of a batch, and ± is its 95% interval, which takes 6 samples. " +
			"A speed-up and its interval come from trimmed means. Wrong answers are counted on a fixed set of queries.",
	}
	for _, file := range r.files {
		fact := func(key string) string { return cmp.Or(file.Value(key), "unknown") }
		system, count := fact("goos")+"/"+fact("goarch"), fmt.Sprint(len(file.Benchmarks))
		rows = append(rows, row{Cells: []string{file.Path, fact("commit"), fact("cpu"), system, fact("go"), fact("kernel"), count}})
		notes = append(notes, caveats(file)...)
	}
	header := []string{"file", "commit", "CPU", "system", "Go", "kernel path", "benchmarks"}
	return section{Title: "Setting", Notes: notes, Table: &grouped{Header: header, Groups: []group{{Rows: rows}}}}
}
