package verdict

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mlam/mlam/reports/internal/benchfile"
)

// PairedKey is the fact that two files share, with one value, if their samples
// were taken in pairs.
const PairedKey = "paired"

// A Comparison is the verdict on every benchmark of two runs.
type Comparison struct {
	Base, Head *benchfile.File
	Threshold  float64
	Paired     bool
	Rows       []Row // in the order of the files
	Notes      []string

	baseSuffix, headSuffix string // cut from names, so that those of both sides match
}

// Judge compares two runs. A noisy metric is a regression if its change is
// significant, after Bonferroni's correction, and worse than threshold, a
// fraction. A deterministic one is a regression if it is worse at all.
func Judge(base, head *benchfile.File, threshold float64) *Comparison {
	c := &Comparison{Base: base, Head: head, Threshold: threshold}
	c.Paired = base.Value(PairedKey) != "" && base.Value(PairedKey) == head.Value(PairedKey)
	c.baseSuffix, c.headSuffix = base.ProcsSuffix(), head.ProcsSuffix()
	if c.baseSuffix != c.headSuffix && slices.ContainsFunc(base.Benchmarks, func(b *benchfile.Benchmark) bool { return head.Find(b.ID) != nil }) {
		c.baseSuffix, c.headSuffix = "", "" // one of them only looks like a suffix
	}

	unlike := c.unlikeMachines()
	for _, b := range base.Benchmarks {
		row := Row{Package: b.Package, Name: strings.TrimSuffix(b.Name, c.baseSuffix), Verdict: Removed}
		if h := head.Find(benchfile.ID{Package: b.Package, Name: row.Name + c.headSuffix}); h != nil {
			c.addMetrics(row, b, h, unlike)
		} else {
			c.Rows = append(c.Rows, row)
		}
	}
	for _, h := range head.Benchmarks {
		name := strings.TrimSuffix(h.Name, c.headSuffix)
		if base.Find(benchfile.ID{Package: h.Package, Name: name + c.baseSuffix}) == nil {
			c.Rows = append(c.Rows, Row{Package: h.Package, Name: name, Verdict: Added})
		}
	}

	tests := c.count(func(r Row) bool { return r.Verdict == InDoubt && !r.Exact })
	for i, row := range c.Rows {
		if row.Verdict == InDoubt {
			c.Rows[i].decide(threshold, tests)
		}
	}
	c.addNotes()
	return c
}

// addMetrics adds a row for each unit. Those that can be judged start in doubt.
func (c *Comparison) addMetrics(row Row, base, head *benchfile.Benchmark, unlikeMachines string) {
	for _, unit := range head.Units {
		if base.Samples[unit] == nil {
			c.note("Only head reports %s for some benchmarks, so it is not compared there.", unit)
		}
	}
	for _, unit := range base.Units {
		if head.Samples[unit] == nil {
			c.note("Only base reports %s for some benchmarks, so it is not compared there.", unit)
			continue
		}
		r, counted := row, c.Base.Exact(unit) || c.Head.Exact(unit)
		r.measure(metric{unit, base.Samples[unit], head.Samples[unit], counted, c.Paired})
		r.better, r.Verdict = cmp.Or(c.Head.Better(unit), c.Base.Better(unit)), NotJudged
		switch {
		case r.better == 0:
			r.Reason = fmt.Sprintf("%s is not judged: no line such as \"Unit %[1]s better=lower\" gives its direction.", unit)
		case !counted && unlikeMachines != "":
			r.Reason = "Timings are not judged: " + unlikeMachines + "."
		case !c.Paired && !r.Change.Bounded():
			r.Reason = "A timing with a single sample is not judged: run go test with -count 10."
		default:
			r.Verdict = InDoubt
		}
		c.Rows = append(c.Rows, r)
	}
}

// unlikeMachines says why the timings of the two runs cannot be compared, if so.
func (c *Comparison) unlikeMachines() string {
	for _, key := range []string{"cpu", "goarch", "goos"} {
		if base, head := c.Base.Value(key), c.Head.Value(key); base != head && base != "" && head != "" {
			return fmt.Sprintf("the %s differs, %s in base and %s in head", strings.ToUpper(key), base, head)
		}
	}
	if c.baseSuffix != c.headSuffix {
		return fmt.Sprintf("GOMAXPROCS differs, %s in base and %s in head", cmp.Or(c.baseSuffix, "-1")[1:], cmp.Or(c.headSuffix, "-1")[1:])
	}
	return ""
}

func (c *Comparison) addNotes() {
	removed := map[string]bool{}
	for _, row := range c.Rows {
		switch {
		case row.Verdict == Removed:
			removed[row.Name] = true
		case row.Reason != "":
			c.note("%s", row.Reason)
		case row.Verdict == InDoubt && !row.Change.Bounded():
			c.note("The budget ended before some benchmarks had the 8 rounds that an interval takes: raise --budget or narrow --bench.")
		}
	}
	for _, key := range []string{"go", "kernel"} {
		if base, head := c.Base.Value(key), c.Head.Value(key); base != head && base != "" && head != "" {
			c.note("The sides differ in %q: %s in base, %s in head.", key, base, head)
		}
	}
	for _, skipped := range c.Head.Values("skipped") {
		if name, _, _ := strings.Cut(skipped, ": "); removed[name] {
			c.note("Head skipped %s", skipped)
		}
	}
	if !c.Paired && c.count(func(r Row) bool { return r.Verdict == Regression && !r.Exact }) > 0 {
		c.note("These runs were not taken in pairs, so a change in the machine's load looks like a change in the code.")
	}
}

func (c *Comparison) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(c.Notes, note) {
		c.Notes = append(c.Notes, note)
	}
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
	return c.count(func(r Row) bool { return r.Verdict == Regression }) > 0
}

// Err says why the comparison is no verdict on the change, or is nil.
func (c *Comparison) Err() error {
	if failures := slices.Concat(c.Base.Failures, c.Head.Failures); len(failures) > 0 {
		return fmt.Errorf("a run failed: %s", failures[0])
	}
	switch {
	case c.count(func(r Row) bool { return r.Unit != "" }) == 0:
		return errors.New("the two sides have no benchmark in common")
	case c.count(func(r Row) bool { return r.Unit != "" && r.Verdict != NotJudged }) == 0:
		return fmt.Errorf("nothing could be judged. %s", strings.Join(c.Notes, " "))
	}
	return nil
}

// ID returns a row's benchmark as the base file knows it.
func (c *Comparison) ID(row Row) benchfile.ID {
	return benchfile.ID{Package: row.Package, Name: row.Name + c.baseSuffix}
}
