package verdict

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mlam/mlam/bench/benchname"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/change"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// The facts by which mlam compare tells Judge how two files were made.
const (
	// PairedKey has one value in both files if their samples were taken in pairs.
	PairedKey = "paired"
	// CaveatKey is a sentence on why the files can show a regression, but cannot rule one out.
	CaveatKey = "caveat"
	// NoteKey is any other sentence that the summary should have.
	NoteKey = "remark"
)

// A Comparison is the verdict on every benchmark of two runs.
type Comparison struct {
	Base, Head *benchfile.File
	Limits
	Rows  []Row // in the order of the files
	Notes []string

	baseSuffix, headSuffix string // cut from names, so that those of both sides match
	paired                 bool   // the samples were taken in pairs
}

// Judge compares two runs. A noisy metric is a regression if its change is
// significant, after Bonferroni's correction, and worse than the threshold. A count
// that is shown to be constant is a regression if it is worse at all.
func Judge(base, head *benchfile.File, limits Limits) *Comparison {
	c := &Comparison{Base: base, Head: head, Limits: limits}
	c.paired = base.Value(PairedKey) != "" && base.Value(PairedKey) == head.Value(PairedKey)
	c.baseSuffix, c.headSuffix = base.ProcsSuffix(), head.ProcsSuffix()
	shared := func(b *benchfile.Benchmark) bool { return head.Find(b.ID) != nil }
	if c.baseSuffix != c.headSuffix && slices.ContainsFunc(base.Benchmarks, shared) {
		c.baseSuffix, c.headSuffix = "", "" // one of them only looks like a suffix
	}
	c.addRows()

	tests := c.count(func(r Row) bool { return r.Verdict == InDoubt && r.isTested() })
	for i := range c.Rows {
		if c.Rows[i].Verdict == InDoubt {
			c.Rows[i].decide(limits, max(1, tests))
		}
	}
	c.addNotes()
	return c
}

// addRows matches the benchmarks of the two sides. The rows that can be judged start in doubt.
func (c *Comparison) addRows() {
	mismatch, baseSkips, headSkips := c.machineMismatch(), c.Base.Skipped(), c.Head.Skipped()
	for _, b := range c.Base.Benchmarks {
		row := Row{Package: b.Package, Name: strings.TrimSuffix(b.Name, c.baseSuffix), Verdict: Removed}
		if h := c.Head.Find(benchfile.ID{Package: b.Package, Name: row.Name + c.headSuffix}); h != nil {
			c.addMetrics(row, b, h, mismatch)
			continue
		}
		c.Rows = append(c.Rows, unlessSkipped(row, "Head", headSkips))
	}
	for _, h := range c.Head.Benchmarks {
		name := strings.TrimSuffix(h.Name, c.headSuffix)
		if c.Base.Find(benchfile.ID{Package: h.Package, Name: name + c.baseSuffix}) == nil {
			c.Rows = append(c.Rows, unlessSkipped(Row{Package: h.Package, Name: name, Verdict: Added}, "Base", baseSkips))
		}
	}
	if c.paired {
		for _, id := range c.Head.Unchanged() {
			c.Rows = append(c.Rows, Row{Package: id.Package, Name: id.Name, Verdict: Unchanged})
		}
		return
	}
	// What one comparison found unchanged says nothing of a file from elsewhere.
	for _, id := range slices.Concat(c.Base.Unchanged(), c.Head.Unchanged()) {
		const reason = "One file has no samples of the benchmarks that were unchanged when it was made: time them with go test -bench."
		c.Rows = append(c.Rows, Row{Package: id.Package, Name: id.Name, Verdict: NotJudged, Reason: reason, Inconclusive: true})
	}
}

// unlessSkipped returns the row of a benchmark that one side has no result of. If that side has it and skips it, it is not judged.
func unlessSkipped(row Row, side string, skipped map[string]string) Row {
	if name, ok := findSkipped(skipped, row.Name); ok {
		row.Verdict, row.Inconclusive = NotJudged, true
		row.Reason = fmt.Sprintf("%s skips %s (%s): let it run, or leave it out with --bench.", side, name, cmp.Or(skipped[name], "b.Skip"))
	}
	return row
}

// findSkipped returns the benchmark, or the parent of it, that skipped itself.
func findSkipped(skipped map[string]string, name string) (string, bool) {
	if _, ok := skipped[name]; ok {
		return name, true
	}
	if stem, procs := benchname.SplitProcs(name); procs != "" {
		return findSkipped(skipped, stem)
	}
	if parent, ok := benchname.Parent(name); ok {
		return findSkipped(skipped, parent)
	}
	return "", false
}

// addMetrics adds a row for each unit of a benchmark.
func (c *Comparison) addMetrics(row Row, base, head *benchfile.Benchmark, machineMismatch string) {
	units := slices.Clone(base.Units)
	for _, unit := range head.Units {
		if base.Samples[unit] == nil {
			units = append(units, unit)
		}
	}
	directed := false
	for _, unit := range units {
		m := metric{
			unit: unit, base: base.Samples[unit], head: head.Samples[unit], paired: c.paired,
			kind: max(c.Base.Kind(unit), c.Head.Kind(unit)), better: cmp.Or(c.Head.Better(unit), c.Base.Better(unit)),
		}
		directed = directed || m.better != 0
		c.Rows = append(c.Rows, c.metricRow(row, m, machineMismatch))
	}
	if !directed && len(units) > 0 { // nothing of this benchmark is judged
		c.Rows[len(c.Rows)-1].Inconclusive = true
	}
}

func (c *Comparison) metricRow(r Row, m metric, machineMismatch string) Row {
	r.Unit, r.Verdict, r.Inconclusive = m.unit, NotJudged, m.better != 0
	if m.base != nil && m.head != nil {
		r.measure(m)
	}
	switch {
	case m.better == 0:
		r.Reason = fmt.Sprintf("%s is not judged: no line such as \"Unit %[1]s better=lower\" gives its direction.", m.unit)
	case r.Samples == 0 && m.kind == benchfile.Count:
		r.Reason = fmt.Sprintf("Only one side reports %s: run both with -benchmem.", m.unit)
	case r.Samples == 0:
		r.Reason = fmt.Sprintf("Only one side reports %s: report it on both, or leave the benchmark out.", m.unit)
	case m.kind == benchfile.Timing && machineMismatch != "":
		r.Reason = "Timings are not judged: " + machineMismatch + ". Run both sides on one machine, with the same settings."
	case !c.paired && r.Samples < 2 && !r.Exact:
		r.Reason = "A timing with a single sample is not judged: run go test with -count 10."
	default:
		r.Verdict, r.Inconclusive = InDoubt, false
	}
	return r
}

// machineMismatch says why the timings of the two runs cannot be compared, if so.
func (c *Comparison) machineMismatch() string {
	for _, key := range []string{"cpu", "goarch", "goos"} {
		if base, head, differs := c.differsIn(key); differs {
			return fmt.Sprintf("the %s differs, %s in base and %s in head", strings.ToUpper(key), base, head)
		}
	}
	if c.baseSuffix != c.headSuffix {
		return fmt.Sprintf("GOMAXPROCS differs, %s in base and %s in head", benchname.Procs(c.baseSuffix), benchname.Procs(c.headSuffix))
	}
	return ""
}

// differsIn reports whether both files state a fact, and not alike.
func (c *Comparison) differsIn(key string) (base, head string, differs bool) {
	base, head = c.Base.Value(key), c.Head.Value(key)
	return base, head, base != head && base != "" && head != ""
}

func (c *Comparison) addNotes() {
	notes := slices.Concat(c.caveats(), c.Base.Values(NoteKey), c.Head.Values(NoteKey))
	for i := range c.Rows {
		row := &c.Rows[i]
		if row.Verdict == InDoubt && row.Inconclusive {
			row.Reason = c.howToSettle(*row)
		}
		if row.Reason != "" {
			notes = append(notes, row.Reason)
		}
	}
	skipped, inHead := c.Base.Skipped(), c.Head.Skipped()
	maps.DeleteFunc(skipped, func(name, _ string) bool {
		_, ok := inHead[name]
		return !ok
	})
	if len(skipped) > 0 {
		first := slices.Sorted(maps.Keys(skipped))[0]
		notes = append(notes, fmt.Sprintf("Both sides skip %d of their benchmarks, such as %s.", len(skipped), first))
	}
	for _, key := range []string{"go", "kernel"} {
		if base, head, differs := c.differsIn(key); differs {
			notes = append(notes, fmt.Sprintf("The sides differ in %q: %s in base, %s in head.", key, base, head))
		}
	}
	if !c.paired && c.count(func(r Row) bool { return r.Verdict == Regression && !r.Exact }) > 0 {
		notes = append(notes, "These runs were not taken in pairs, so a change in the machine's load looks like a change in the code.")
	}
	for _, repeats := range table.GroupBy(notes, func(note string) string { return note }) {
		c.Notes = append(c.Notes, repeats[0])
	}
}

func (c *Comparison) howToSettle(r Row) string {
	more := "take more samples, as with go test -count 20, or let mlam compare take them in pairs."
	if c.paired {
		more = "raise --budget, or narrow --bench to these benchmarks."
	}
	switch {
	case r.Change.Low == r.Change.High:
		return "A few equal samples do not show that a value is constant: " + more
	case c.paired && !r.Change.Bounded():
		return fmt.Sprintf("The budget ended before the %d rounds that an interval takes: %s", change.LeastPairs, more)
	}
	return fmt.Sprintf("The samples do not rule out a change of %.4g%% for the worse (--doubt): %s", 100*c.Doubt, more)
}

func (c *Comparison) caveats() []string {
	return slices.Concat(c.Base.Values(CaveatKey), c.Head.Values(CaveatKey))
}

func (c *Comparison) count(match func(Row) bool) (n int) {
	for _, row := range c.Rows {
		if match(row) {
			n++
		}
	}
	return n
}

// Regressed reports whether any row is a regression.
func (c *Comparison) Regressed() bool {
	return slices.ContainsFunc(c.Rows, func(r Row) bool { return r.Verdict == Regression })
}

// Passed reports whether every benchmark that both sides have was judged, on
// every unit that has a direction, and is no worse.
func (c *Comparison) Passed() bool {
	inconclusive := slices.ContainsFunc(c.Rows, func(r Row) bool { return r.Inconclusive })
	return c.Err() == nil && !c.Regressed() && !inconclusive && c.caveats() == nil
}

// Err says why the comparison is no verdict on the change, or is nil.
func (c *Comparison) Err() error {
	if failures := slices.Concat(c.Base.Failures, c.Head.Failures); len(failures) > 0 {
		return fmt.Errorf("a run failed: %s", failures[0])
	}
	shared := c.count(func(r Row) bool { return r.Verdict != Added && r.Verdict != Removed })
	switch shared {
	case 0:
		return errors.New("the two sides have no benchmark in common" + c.packageMismatch())
	case c.count(func(r Row) bool { return r.Verdict == NotJudged }):
		return fmt.Errorf("nothing could be judged. %s", strings.Join(c.Notes, " "))
	}
	return nil
}

// packageMismatch names a benchmark that only its package keeps from being matched, if there is one.
func (c *Comparison) packageMismatch() string {
	inBase := map[string]string{}
	for _, row := range c.Rows {
		pkg, found := inBase[row.Name]
		switch {
		case row.Verdict == Removed:
			inBase[row.Name] = row.Package
		case found && pkg == "":
			return fmt.Sprintf(": %s has the line \"pkg: %s\" and %s lacks it", c.Head.Path, row.Package, c.Base.Path)
		case found && row.Package == "":
			return fmt.Sprintf(": %s has the line \"pkg: %s\" and %s lacks it", c.Base.Path, pkg, c.Head.Path)
		case found:
			return fmt.Sprintf(": %s has \"pkg: %s\" where %s has \"pkg: %s\"", c.Base.Path, pkg, c.Head.Path, row.Package)
		}
	}
	return ""
}

// ID returns a row's benchmark as the base file knows it.
func (c *Comparison) ID(row Row) benchfile.ID {
	return benchfile.ID{Package: row.Package, Name: row.Name + c.baseSuffix}
}
