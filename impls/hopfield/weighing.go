package hopfield

import (
	"math"
	"slices"

	"github.com/mlam/mlam/impls/internal/kernel"
)

// A weighing holds the factors a and b of patternBits for one state, as 32-bit
// integers. Factors too large for that are scaled down and rounded; a sum then
// has the sign of the field unless it is within slack of 0.
type weighing struct {
	current     bool
	real        []float64 // a, before rounding
	factors     []int32   // a, in whole tables
	tables      []kernel.Table
	bias, slack int32
}

// sumLimit bounds Σ|a| + |b|, and leaves room in 32 bits for the slack.
const sumLimit = 1 << 29

// exactLimit is the m·N up to which Hebb's factors are used as they are. Tests lower it.
var exactLimit = sumLimit

func newWeighing(tables int) *weighing {
	return &weighing{factors: make([]int32, tables*kernel.CodeBits), tables: make([]kernel.Table, tables)}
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
	bias := -len(overlaps)
	if self {
		bias = 0
	}
	if len(overlaps) <= exactLimit/(neurons+1) {
		copy(w.factors, overlaps)
		w.bias, w.slack = int32(bias), 0
		return
	}
	w.real = w.real[:0]
	for _, overlap := range overlaps {
		w.real = append(w.real, float64(overlap))
	}
	w.round(float64(bias), -float64(bias))
}

// weighDense splits a pattern's term by whether ξᵢ agrees with Sᵢ. With o its whole
// overlap, a neuron at 0 has a = F(o+1) - F(o-1). One at ±1 has, times two,
// a = F(o+2) - F(o-2) and b = Σ 2F(o) - F(o+2) - F(o-2).
func (w *weighing) weighDense(overlaps []int32, d degree, on bool) {
	reach, top := 1.0, slices.Max(overlaps)
	if on {
		reach = 2
	}
	if d != Exponential {
		top = max(top, -slices.Min(overlaps))
	}
	f := func(x float64) float64 { return d.scaled(x, float64(top)+reach) }
	var bias, biasSize float64
	w.real = w.real[:0]
	for _, overlap := range overlaps {
		o := float64(overlap)
		above, below := f(o+reach), f(o-reach)
		w.real = append(w.real, above-below)
		if on {
			b := 2*f(o) - above - below
			bias, biasSize = bias+b, biasSize+math.Abs(b)
		}
	}
	w.round(bias, biasSize)
}

func (w *weighing) round(bias, biasSize float64) {
	total := biasSize
	for _, a := range w.real {
		total += math.Abs(a)
	}
	scale := 0.0
	if total > 0 {
		scale = sumLimit / total
	}
	for rank, a := range w.real {
		w.factors[rank] = int32(a * scale)
	}
	// Each factor is off by under 1 from truncation. Floating point adds a few N/2²³ in all.
	w.bias, w.slack = int32(bias*scale), int32(min(len(w.real), sumLimit)+256)
}
