// Package verdict decides whether benchmarks got worse between two runs, and
// says so as text, Markdown and JSON records.
package verdict

import (
	"math"
	"slices"

	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/change"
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
	Unchanged   Verdict = "unchanged"
	Added       Verdict = "added"
	Removed     Verdict = "removed"
)

// byUrgency is the order in which verdicts are listed.
var byUrgency = []Verdict{Regression, InDoubt, NotJudged, Improvement, Removed, Added, NoWorse, Unchanged}

// Limits are the slowdowns that a comparison tolerates, as fractions.
type Limits struct {
	Threshold float64 // a timing is a regression only if it is worse by more
	Doubt     float64 // a row in doubt passes if its interval rules out this much
}

// falseAlarms bounds the chance that a comparison of like with like finds any
// significant change, in either direction.
const falseAlarms = 0.05

// widestEstimate is the share of a regression over which its interval may stretch when sampling ends.
const widestEstimate = 0.5

// leastBytes is the least change of B/op that counts, and then only past the threshold. That unit
// moves a little with the number of iterations, over which it spreads one-off allocations.
const leastBytes = 8

// A Doubt is what further samples could do to a verdict.
type Doubt uint8

// The degrees of doubt.
const (
	Settled          Doubt = iota // nothing
	Open                          // they could change it, or sharpen its estimate
	LikelyRegression              // and the estimate is past the threshold
)

// A Row is one metric of one benchmark, or a benchmark that has none to compare.
type Row struct {
	Package, Name string
	Unit          string
	Base, Head    float64 // medians
	Samples       int     // on the side that has fewer
	Exact         bool    // compared as values, so Change has no width
	Change        change.Estimate
	Verdict       Verdict
	Reason        string // why it is not judged, or what would settle it
	Doubt         Doubt
	Inconclusive  bool // it is no regression, yet keeps the comparison from passing

	better int // +1 if more is better, -1 if less
}

// A metric is the samples of one unit on both sides.
type metric struct {
	unit       string
	base, head []float64
	kind       benchfile.Kind
	better     int
	paired     bool
}

// measure fills in all of a row but its verdict.
func (r *Row) measure(m metric) {
	r.Unit, r.better, r.Samples = m.unit, m.better, min(len(m.base), len(m.head))
	r.Base, r.Head = change.Median(m.base), change.Median(m.head)
	all := slices.Concat(m.base, m.head)
	switch {
	case m.unit == benchfile.Bytes && slices.Max(all)-slices.Min(all) < leastBytes:
		r.Exact, r.Change = true, change.Estimate{P: 1}
	case m.kind != benchfile.Timing && change.IsConstant(m.base) && change.IsConstant(m.head):
		r.Exact, r.Change = true, change.Constant(m.base, m.head)
		if m.kind == benchfile.Exact {
			r.Change.P = 0
		}
	case m.paired && len(m.base) == len(m.head):
		r.Change = change.Paired(m.base, m.headWithoutByteNoise())
	case m.kind != benchfile.Timing:
		r.Change = change.Means(m.base, m.head)
	case m.better > 0:
		r.Change = change.UnpairedRates(m.base, m.head)
	default:
		r.Change = change.Unpaired(m.base, m.head)
	}
}

// headWithoutByteNoise returns head's samples, with base's in place of those that are too few bytes from it.
func (m metric) headWithoutByteNoise() []float64 {
	head := slices.Clone(m.head)
	for i := range head {
		if m.unit == benchfile.Bytes && math.Abs(head[i]-m.base[i]) < leastBytes {
			head[i] = m.base[i]
		}
	}
	return head
}

// isTested reports whether chance could make the row look changed.
func (r *Row) isTested() bool { return !r.Exact || r.Change.Center != 0 && r.Change.P > 0 }

// decide gives the verdict on a row that is one of so many tested ones.
func (r *Row) decide(limits Limits, tests int) {
	loss, least, most := r.Change.Center, r.Change.Low, r.Change.High
	if r.better > 0 {
		loss, least, most = -loss, -most, -least
	}
	significant := r.Change.P*float64(tests) <= falseAlarms && r.Change.Bounded()
	threshold := limits.Threshold
	switch {
	case r.Unit == benchfile.Bytes && math.Abs(r.Head-r.Base) < leastBytes:
		significant = false
	case r.Unit != benchfile.Bytes && r.Exact && significant:
		threshold = 0
	}
	switch {
	case significant && loss > threshold:
		r.Verdict = Regression
		if least <= threshold || most-least > loss*widestEstimate {
			r.Doubt = Open
		}
	case significant && loss < -threshold:
		r.Verdict = Improvement
	case most <= threshold:
		r.Verdict = NoWorse
		mayProveConstant := r.Exact && loss != 0 && r.Unit != benchfile.Bytes && !significant
		if mayProveConstant || most < 0 && loss < -threshold { // the second may prove an improvement
			r.Doubt = Open
		}
	case loss <= threshold:
		r.Verdict, r.Doubt = InDoubt, Open
	default:
		r.Verdict, r.Doubt = InDoubt, LikelyRegression
	}
	// An interval without width comes from samples too few to vary, and rules nothing out.
	r.Inconclusive = r.Verdict == InDoubt && (most > limits.Doubt || least == most)
}
