package hopfield

import (
	"math"
	"slices"

	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// A weighing holds the factors a and b of patternBits for one state, as 32-bit
// integers. Factors too large for that are scaled down and rounded; a sum then
// has the sign of the field unless it is within slack of 0.
type weighing struct {
	current     bool
	levels      []level
	factors     []int32 // a, in whole tables
	tables      []kernel.Table
	bias, slack int32
}

// sumLimit bounds Σ|a| + |b|, and leaves room in 32 bits for the slack.
const sumLimit = 1 << 29

func newWeighing(tables int) *weighing {
	return &weighing{factors: heap.Scratch[int32](tables * kernel.CodeBits), tables: heap.Scratch[kernel.Table](tables)}
}

// weighing returns the weighing for neurons at spin, made on first use in a state.
func (f *overlapFields) weighing(spin int) *weighing {
	w := f.on
	if spin == 0 {
		w = f.off
	}
	if w.current {
		return w
	}
	f.terms.weigh(w, f.overlaps[:f.count], spin != 0)
	for t := range w.tables {
		three := w.factors[kernel.CodeBits*t:][:kernel.CodeBits]
		sum, difference, third := three[1]+three[0], three[1]-three[0], three[2]
		table := &w.tables[t]
		table[0], table[1], table[2], table[3] = -third-sum, -third-difference, difference-third, sum-third
		table[4], table[5], table[6], table[7] = third-sum, third-difference, third+difference, third+sum
	}
	w.current = true
	return w
}

// A level is the patterns that have one overlap, and their a.
type level struct {
	patterns int
	a        float64
}

// round scales and rounds the a, and the share of b, that term gives for an overlap
// between the lowest and the top. It asks once for each overlap that occurs.
func (w *weighing) round(overlaps []int32, term func(o, lowest, top float64) (a, b float64)) {
	lowest, top := slices.Min(overlaps), slices.Max(overlaps)
	count := int(top-lowest)/2 + 1 // overlaps with one state are all even or all odd
	w.levels = slices.Grow(w.levels[:0], count)[:count]
	clear(w.levels)
	for _, overlap := range overlaps {
		w.levels[(overlap-lowest)>>1].patterns++
	}
	var bias, total float64
	for i := range w.levels {
		if l := &w.levels[i]; l.patterns > 0 {
			a, b := term(float64(int(lowest)+2*i), float64(lowest), float64(top))
			l.a = a
			bias += float64(l.patterns) * b
			total += float64(l.patterns) * (math.Abs(a) + math.Abs(b))
		}
	}
	scale := 0.0
	if total > 0 {
		scale = sumLimit / total
	}
	for rank, overlap := range overlaps {
		w.factors[rank] = int32(w.levels[(overlap-lowest)>>1].a * scale)
	}
	const floatError = 256 // above the few N/2²³ that floating point adds in all
	w.bias = int32(bias * scale)
	w.slack = int32(min(len(overlaps), sumLimit) + floatError) // truncation puts each factor off by under 1
}
