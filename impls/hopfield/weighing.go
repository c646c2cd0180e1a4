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

// exactLimit is the m·N up to which Hebb's factors are used as they are. Tests lower it.
var exactLimit = sumLimit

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
	if overlaps := f.overlaps[:f.count]; f.options.Rule == Dense {
		w.weighDense(overlaps, f.options.degree(), spin != 0)
	} else {
		w.weighHebb(overlaps, f.neurons, f.options.Self)
	}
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

// weighHebb: a is the overlap, and b = -m takes the diagonal out.
func (w *weighing) weighHebb(overlaps []int32, neurons int, self bool) {
	b := -1
	if self {
		b = 0
	}
	if len(overlaps) > exactLimit/(neurons+1) {
		w.round(overlaps, func(o, _, _ float64) (_, _ float64) { return o, float64(b) })
		return
	}
	copy(w.factors, overlaps)
	w.bias, w.slack = int32(b*len(overlaps)), 0
}

// weighDense splits a pattern's term by whether ξᵢ agrees with Sᵢ. With o its whole
// overlap, a neuron at 0 has a = F(o+1) - F(o-1). One at ±1 has, times two,
// a = F(o+2) - F(o-2) and b = Σ 2F(o) - F(o+2) - F(o-2).
func (w *weighing) weighDense(overlaps []int32, d degree, on bool) {
	w.round(overlaps, func(o, lowest, top float64) (a, b float64) {
		if d != Exponential {
			top = max(top, -lowest)
		}
		if !on {
			return d.scaled(o+1, top+1) - d.scaled(o-1, top+1), 0
		}
		above, below := d.scaled(o+2, top+2), d.scaled(o-2, top+2)
		return above - below, 2*d.scaled(o, top+2) - above - below
	})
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
			l.a, bias, total = a, bias+float64(l.patterns)*b, total+float64(l.patterns)*(math.Abs(a)+math.Abs(b))
		}
	}
	scale := 0.0
	if total > 0 {
		scale = sumLimit / total
	}
	for rank, overlap := range overlaps {
		w.factors[rank] = int32(w.levels[(overlap-lowest)>>1].a * scale)
	}
	// Each factor is off by under 1 from truncation. Floating point adds a few N/2²³ in all.
	w.bias, w.slack = int32(bias*scale), int32(min(len(overlaps), sumLimit)+256)
}
