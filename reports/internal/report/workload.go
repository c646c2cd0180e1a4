package report

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/perf/benchmath"

	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/change"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// A name is a benchmark's name, cut at its slashes.
type name []string

func (n name) index(key string) int {
	return slices.IndexFunc(n, func(part string) bool { return strings.HasPrefix(part, key+"=") })
}

// get returns the value of the part "key=value", or "".
func (n name) get(key string) string {
	if i := n.index(key); i >= 0 {
		return n[i][len(key)+1:]
	}
	return ""
}

// replace returns a copy with other parts, or none, in place of a key's.
func (n name) replace(key string, parts ...string) name {
	if i := n.index(key); i >= 0 {
		return slices.Concat(n[:i], parts, n[i+1:])
	}
	return n
}

// String leaves out the keys whose values speak for themselves.
func (n name) String() string {
	for _, key := range []string{"set", "q"} {
		n = n.replace(key, n.get(key))
	}
	return strings.Join(n, " ")
}

// A workload is the benchmarks whose names differ only in impl=.
type workload struct {
	origin
	model    string // empty if the name has no model=
	name     name   // without the model and the implementation
	entries  []*entry
	byImpl   map[string]*entry
	baseline *entry // the reference implementation, or else the first that was timed, or nil
}

// An origin is what must agree for timings to be set side by side.
type origin struct{ pkg, cpu, procs string }

// An entry is one implementation on a workload.
type entry struct {
	impl     string
	skipped  string // the reason, if it was
	result   *benchfile.Benchmark
	ownBytes *float64 // a word, from this row
	bytes    *float64 // a word, from the Store row of the same set
}

// timeUnit prefers the time of a query, since batches differ in size.
func timeUnit(b *benchfile.Benchmark) string {
	if b.Samples["sec/query"] != nil {
		return "sec/query"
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
	by := change.Unpaired(times(e.result), times(w.baseline.result))
	by.Center, by.Low, by.High = by.Center+1, by.Low+1, by.High+1
	return by, true
}

// A matrix is every workload of some files, in order of appearance.
type matrix struct {
	workloads []*workload
	impls     map[string]map[string]int // by model, the place of each in order of appearance, from 1
	byKey     map[workloadKey]*workload
}

type workloadKey struct {
	origin
	model, name string
}

func keyOf(o origin, model string, n name) workloadKey {
	return workloadKey{o, model, strings.Join(n, "/")}
}

// newMatrix takes a row that several files have from the last of them.
func newMatrix(files []*benchfile.File) *matrix {
	m := &matrix{impls: map[string]map[string]int{}, byKey: map[workloadKey]*workload{}}
	for _, file := range files {
		cpu, suffix := file.Value("cpu"), file.ProcsSuffix()
		origins := map[string]origin{} // by workload, for a skipped row, which has neither package nor suffix
		for _, b := range file.Benchmarks {
			stem, procs := benchfile.SplitProcs(b.Name)
			if suffix == "" && !strings.Contains(stem, "/impl=") {
				stem, procs = b.Name, "" // it may well be part of the name
			}
			o, n := origin{b.Package, cpu, procs}, name(strings.Split(stem, "/"))
			m.put(o, n, entry{result: b})
			origins[n.replace("impl").String()] = o
		}
		for _, skipped := range file.Values("skipped") {
			stem, reason, _ := strings.Cut(skipped, ": ")
			n := name(strings.Split(stem, "/"))
			o, known := origins[n.replace("impl").String()]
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

func (m *matrix) put(o origin, n name, e entry) {
	model, rest := n.get("model"), n.replace("model").replace("impl")
	key := keyOf(o, model, rest)
	w := m.byKey[key]
	if w == nil {
		w = &workload{origin: o, model: model, name: rest, byImpl: map[string]*entry{}}
		m.byKey[key], m.workloads = w, append(m.workloads, w)
	}
	e.impl, e.ownBytes = n.get("impl"), e.median("bytes/word")
	if m.impls[model] == nil {
		m.impls[model] = map[string]int{}
	}
	if places := m.impls[model]; places[e.impl] == 0 {
		places[e.impl] = len(places) + 1
	}
	if own := w.byImpl[e.impl]; own != nil {
		*own = e
	} else {
		w.byImpl[e.impl], w.entries = &e, append(w.entries, &e)
	}
}

// operation returns the place of Retrieve, Batch or Store in a name, which
// bench.Run puts after the caller's own, or -1.
func (n name) operation() int { return max(n.index("set"), 0) - 1 }

func (m *matrix) attachSizes(w *workload) {
	store := w
	if at := w.name.operation(); at >= 0 {
		n := slices.Clone(w.name).replace("q")
		n[at] = "Store"
		store = cmp.Or(m.byKey[keyOf(w.origin, w.model, n)], w)
	}
	for _, e := range w.entries {
		e.bytes = cmp.Or(store.byImpl[e.impl], e).ownBytes
	}
}

// labeller returns what names a workload, and its origin where the matrix has several.
func (m *matrix) labeller() func(origin, name) string {
	packages, cpus, procs := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, w := range m.workloads {
		packages[w.pkg], cpus[w.cpu], procs[w.procs] = true, true, true
	}
	short := benchfile.ShortPackages(packages)
	return func(o origin, n name) string {
		label := n.String()
		if len(procs) > 1 {
			label += " procs=" + cmp.Or(o.procs, "-1")[1:]
		}
		if len(packages) > 1 {
			label += " in " + short[o.pkg]
		}
		if len(cpus) > 1 {
			label += " on " + o.cpu
		}
		return label
	}
}

// byModel groups the workloads, in order of appearance.
func (m *matrix) byModel() (groups [][]*workload) {
	return table.GroupBy(m.workloads, func(w *workload) string { return w.model })
}
