package report

import (
	"strings"

	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/change"
)

// A Record is one implementation on one workload, as --json prints it. Figures
// that the files do not give are left out.
type Record struct {
	Package  string `json:"package"`
	CPU      string `json:"cpu,omitempty"`
	Procs    string `json:"procs,omitempty"`
	Model    string `json:"model,omitempty"`
	Impl     string `json:"impl,omitempty"`
	Workload string `json:"workload"`
	Skipped  string `json:"skipped,omitempty"`

	Samples      int      `json:"samples,omitempty"`
	Unit         string   `json:"unit,omitempty"` // of Time: sec/op or sec/query
	Time         *float64 `json:"time,omitempty"`
	TimeLow      *float64 `json:"time_low,omitempty"`
	TimeHigh     *float64 `json:"time_high,omitempty"`
	Baseline     string   `json:"baseline,omitempty"`
	Speedup      *float64 `json:"speedup,omitempty"`
	SpeedupLow   *float64 `json:"speedup_low,omitempty"`
	SpeedupHigh  *float64 `json:"speedup_high,omitempty"`
	BytesPerWord *float64 `json:"bytes_per_word,omitempty"`
	Allocs       *float64 `json:"allocs_per_op,omitempty"`
	Wrong        *float64 `json:"wrong_answers,omitempty"`
	WrongOf      int      `json:"wrong_answers_of,omitempty"`

	Metrics map[string]float64 `json:"metrics,omitempty"` // the medians of B/op, MB/s and so on, by the unit as printed
}

// Records returns the rows of every model's table.
func (r *Report) Records() (records []Record) {
	for _, w := range r.matrix.workloads {
		for _, e := range w.entries {
			record := Record{
				Package: w.pkg, CPU: w.cpu, Procs: strings.TrimPrefix(w.procs, "-"),
				Model: w.model, Impl: e.impl, Workload: w.name.String(), Skipped: e.skipped,
				BytesPerWord: e.bytes, Allocs: e.median(benchfile.Allocs), Wrong: e.median(benchfile.WrongAnswers), WrongOf: e.total,
				Metrics: e.metricsByUnit(),
			}
			if samples := times(e.result); samples != nil {
				time := summarize(samples)
				record.Samples, record.Unit = len(samples), timeUnit(e.result)
				record.Time, record.TimeLow, record.TimeHigh = &time.Center, change.Finite(time.Lo), change.Finite(time.Hi)
			}
			if by, ok := w.speedup(e); ok {
				record.Baseline = w.baseline.impl
				record.Speedup, record.SpeedupLow, record.SpeedupHigh = change.Finite(by.Center), change.Finite(by.Low), change.Finite(by.High)
			}
			records = append(records, record)
		}
	}
	return records
}

func (e *entry) metricsByUnit() map[string]float64 {
	byUnit := map[string]float64{}
	for _, m := range e.metrics() {
		byUnit[m.unit] = m.value
	}
	return byUnit
}
