// Package verdict decides whether benchmarks got worse between two runs, and
// says so as text, Markdown and JSON records.
package verdict

import (
	"math"
	"slices"

	"github.com/mlam/mlam/reports/internal/change"
)

// A Verdict is what became of one metric of one benchmark.
type Verdict string

// The verdicts, as they are printed and saved.
const (
	Regression  Verdict = "regression"
	InDoubt     Verdict = "in doubt"
	Improvement Verdict = "improvement"
	NoWorse     Verdict = "no worse"
	NotJudged   Verdict = "not judged"
	Added       Verdict = "added"
	Removed     Verdict = "removed"
)

// byUrgency is the order in which verdicts are listed.
var byUrgency = []Verdict{Regression, InDoubt, Improvement, Removed, Added, NotJudged, NoWorse}

// falseAlarms bounds the chance that a comparison of like with like finds any
// significant change, in either direction.
const falseAlarms = 0.05

// leastBytes is the least change of B/op that counts. Anything smaller is a
// one-off allocation spread over the iterations.
const leastBytes = 8

// A Doubt is what further samples could do to a verdict.
type Doubt uint8

// The degrees of doubt.
const (
	Settled Doubt = iota // nothing
	Open                 // they could change it
	Suspect              // and the estimate is past the threshold
	Likely               // and only the correction stands between it and a regression
)

// A Row is one metric of one benchmark, or a benchmark that only one side has.
type Row struct {
	Package, Name string
	Unit          string
	Base, Head    float64 // medians
	Samples       int     // on the side that has fewer
	Exact         bool    // compared as values, so Change has no width
	Change        change.Estimate
	Verdict       Verdict
	Reason        string // why it is not judged
	Doubt         Doubt

	better int // +1 if more is better, -1 if less
}

// A metric is the samples of one unit on both sides.
type metric struct {
	unit       string
	base, head []float64
	counted    bool // its unit is deterministic
	paired     bool
}

// measure fills in all of a row but its verdict. A deterministic unit whose
// samples vary after all is treated as noisy.
func (r *Row) measure(m metric) {
	r.Unit, r.Samples = m.unit, min(len(m.base), len(m.head))
	r.Base, r.Head = change.Median(m.base), change.Median(m.head)
	switch {
	case m.unit == "B/op" && math.Abs(r.Head-r.Base) < leastBytes:
		r.Exact, r.Change = true, change.Estimate{}
	case m.counted && constant(m.base) && constant(m.head):
		by := change.Between(r.Base, r.Head)
		r.Exact, r.Change = true, change.Estimate{Center: by, Low: by, High: by}
	case m.paired && len(m.base) == len(m.head):
		r.Change = change.Paired(m.base, m.head)
	default:
		r.Change = change.Unpaired(m.base, m.head)
	}
}

func constant(values []float64) bool { return slices.Min(values) == slices.Max(values) }

// decide gives the verdict on a row that is one of so many noisy ones.
func (r *Row) decide(threshold float64, tests int) {
	loss, least, most := r.Change.Center, r.Change.Low, r.Change.High
	if r.better > 0 {
		loss, least, most = -loss, -most, -least
	}
	if r.Exact && r.Unit != "B/op" { // which moves with the iteration count
		threshold = 0
	}
	significant := r.Change.P*float64(tests) <= falseAlarms && r.Change.Bounded()
	switch {
	case significant && loss > threshold:
		if r.Verdict = Regression; least <= threshold {
			r.Doubt = Open
		}
	case significant && loss < -threshold:
		r.Verdict = Improvement
	case most <= threshold:
		if r.Verdict = NoWorse; most < 0 && loss < -threshold {
			r.Doubt = Open // it may yet prove an improvement
		}
	case loss <= threshold:
		r.Verdict, r.Doubt = InDoubt, Open
	case least <= 0:
		r.Verdict, r.Doubt = InDoubt, Suspect
	default:
		r.Verdict, r.Doubt = InDoubt, Likely
	}
}
