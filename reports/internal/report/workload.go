package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchmath"
	"golang.org/x/perf/benchunit"

	"github.com/mlam/mlam/bench/benchname"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/change"
)

// The units and the operations of package bench.
const (
	queryTime, wordBytes              = "sec/query", "bytes/word"
	retrieveOperation, storeOperation = "Retrieve", "Store"
)

// A workload is the benchmarks whose names differ only in impl=.
type workload struct {
	origin
	model         string         // empty if the name has no model=
	name          benchname.Name // without the model and the implementation
	query         string
	length, count float64 // n and m, or 0
	entries       []*entry
	byImpl        map[string]*entry
	baseline      *entry // the reference implementation, or else the first that was timed, or nil
}

// An origin is what must agree for timings to be set side by side.
type origin struct{ pkg, cpu, procs string }

// An entry is one implementation on a workload.
type entry struct {
	impl     string
	skipped  string // the reason, if it was
	result   *benchfile.Benchmark
	total    int      // the queries on which its wrong answers were counted, or 0 if the file does not say
	ownBytes *float64 // a word, from this row
	bytes    *float64 // a word, from the Store row of the same set
}

// timeUnit prefers the time of a query, since batches differ in size.
func timeUnit(b *benchfile.Benchmark) string {
	if b.Samples[queryTime] != nil {
		return queryTime
	}
	return benchfile.Time
}

func times(b *benchfile.Benchmark) []float64 {
	if b == nil {
		return nil
	}
	return b.Samples[timeUnit(b)]
}

// summarize gives the median and its 95% interval, as benchstat does.
func summarize(samples []float64) benchmath.Summary {
	return benchmath.AssumeNothing.Summary(benchmath.NewSample(slices.Clone(samples), &benchmath.DefaultThresholds), 1-change.Alpha)
}

// median returns nil if the entry lacks the unit.
func (e *entry) median(unit string) *float64 {
	if e.result == nil || e.result.Samples[unit] == nil {
		return nil
	}
	return new(change.Median(e.result.Samples[unit]))
}

// A metric is a median in the unit that the benchmark printed.
type metric struct {
	unit  string
	value float64
}

// metrics returns what the entry measured besides its time, its size and its wrong answers.
func (e *entry) metrics() (metrics []metric) {
	if e.result == nil {
		return nil
	}
	printed := map[string]string{}
	for unit := range e.result.Printed() {
		_, tidied := benchunit.Tidy(1, unit)
		printed[tidied] = unit
	}
	for _, tidied := range e.result.Units {
		if !slices.Contains([]string{benchfile.Time, queryTime, wordBytes, benchfile.WrongAnswers}, tidied) {
			unit := cmp.Or(printed[tidied], tidied)
			factor, _ := benchunit.Tidy(1, unit)
			metrics = append(metrics, metric{unit: unit, value: *e.median(tidied) / factor})
		}
	}
	return metrics
}

// time returns the median of an entry that is timed.
func (e *entry) time() float64 { return change.Median(times(e.result)) }

func (e *entry) sized() bool { return e.timed() && e.bytes != nil && *e.bytes > 0 }

// timed reports whether the entry has a time that can stand in a ratio or on a log scale.
func (e *entry) timed() bool { return times(e.result) != nil && slices.Min(times(e.result)) > 0 }

func (w *workload) chooseBaseline() {
	for _, e := range w.entries {
		if e.timed() && (w.baseline == nil || e.impl == catalog.Reference) {
			w.baseline = e
		}
	}
}

// speedup returns how many times faster than the baseline an entry is, and
// false for the baseline itself and for an entry without a time.
func (w *workload) speedup(e *entry) (change.Estimate, bool) {
	if !e.timed() || e == w.baseline {
		return change.Estimate{}, false
	}
	return e.speedupOver(w.baseline), true
}

func (e *entry) speedupOver(other *entry) change.Estimate {
	by := change.Unpaired(times(e.result), times(other.result))
	by.Center, by.Low, by.High = by.Center+1, by.Low+1, by.High+1
	return by
}

// A matrix is every workload of some files, in order of appearance.
type matrix struct {
	workloads []*workload
	impls     map[string]int // the place of each in order of appearance, from 1
	byKey     map[workloadKey]*workload
}

type workloadKey struct {
	origin
	model, name string
}

// key returns that of the workload with the same origin and model, and another name.
func (w *workload) key(n benchname.Name) workloadKey {
	return workloadKey{origin: w.origin, model: w.model, name: n.String()}
}

// newMatrix takes a row that several files have from the last of them.
func newMatrix(files []*benchfile.File) *matrix {
	m := &matrix{impls: map[string]int{}, byKey: map[workloadKey]*workload{}}
	for _, file := range files {
		cpu, suffix, totals := file.Value("cpu"), file.ProcsSuffix(), file.Totals()
		origins := map[string]origin{} // by workload, for a skipped row, which has neither package nor suffix
		for _, b := range file.Benchmarks {
			stem, procs := benchname.SplitProcs(b.Name)
			if suffix == "" && benchname.Parse(stem).Index("impl") < 0 {
				stem, procs = b.Name, "" // it may well be part of the name
			}
			o, n := origin{pkg: b.Package, cpu: cpu, procs: procs}, benchname.Parse(stem)
			m.put(o, n, entry{result: b, total: totals.Of(b.Name)})
			origins[n.Replace("impl").String()] = o
		}
		for _, skipped := range file.Values("skipped") {
			stem, reason, _ := strings.Cut(skipped, ": ")
			n := benchname.Parse(stem)
			o, known := origins[n.Replace("impl").String()]
			if !known && len(file.Benchmarks) > 0 {
				o = origin{pkg: file.Benchmarks[0].Package, cpu: cpu, procs: suffix}
			}
			m.put(o, n, entry{skipped: cmp.Or(reason, "no reason given")})
		}
	}
	for _, w := range m.workloads {
		w.chooseBaseline()
		m.attachSizes(w)
	}
	return m
}

func (m *matrix) put(o origin, n benchname.Name, e entry) {
	values, rest := n.Values(), n.Replace("model").Replace("impl")
	model := values.Model
	key := workloadKey{origin: o, model: model, name: rest.String()}
	w := m.byKey[key]
	if w == nil {
		w = &workload{origin: o, model: model, name: rest, query: values.Query, byImpl: map[string]*entry{}}
		w.length, w.count = number(values.Length), number(values.Count)
		m.byKey[key] = w
		m.workloads = append(m.workloads, w)
	}
	e.impl, e.ownBytes = values.Impl, e.median(wordBytes)
	if m.impls[e.impl] == 0 {
		m.impls[e.impl] = len(m.impls) + 1
	}
	if own := w.byImpl[e.impl]; own != nil {
		*own = e
	} else {
		w.byImpl[e.impl] = &e
		w.entries = append(w.entries, &e)
	}
}

// number returns 0 for a text that is no whole number.
func number(text string) float64 {
	value, _ := strconv.ParseUint(text, 10, 64)
	return float64(value)
}

// modelName returns the model without its options.
func (w *workload) modelName() string {
	name, _, _ := strings.Cut(w.model, ":")
	return name
}

// operation returns Retrieve, Batch or Store, or "" for a name of another form.
func (w *workload) operation() string {
	if at := w.operationIndex(); at >= 0 {
		return w.name[at]
	}
	return ""
}

// operationIndex returns the place of the operation in the name, which
// bench.Run puts after the caller's own, or -1.
func (w *workload) operationIndex() int { return max(w.name.Index("set"), 0) - 1 }

func (m *matrix) attachSizes(w *workload) {
	store := w
	if at := w.operationIndex(); at >= 0 {
		n := slices.Clone(w.name).Replace("q")
		n[at] = storeOperation
		store = cmp.Or(m.byKey[w.key(n)], w)
	}
	for _, e := range w.entries {
		e.bytes = cmp.Or(store.byImpl[e.impl], e).ownBytes
	}
}

// labeller returns what names a workload, and its origin where the matrix has several.
func (m *matrix) labeller() func(origin, benchname.Name) string {
	packages, cpus, procs := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, w := range m.workloads {
		packages[w.pkg], cpus[w.cpu], procs[w.procs] = true, true, true
	}
	inPackage := benchfile.PackageLabels(packages)
	return func(o origin, n benchname.Name) string {
		values := n.Values()
		label := strings.Join(n.Replace("set", values.Set).Replace("q", values.Query), " ") // these two need no key
		if len(procs) > 1 {
			label += " procs=" + benchname.Procs(o.procs)
		}
		label += inPackage[o.pkg]
		if len(cpus) > 1 {
			label += " on " + o.cpu
		}
		return label
	}
}
