package hopfield

import (
	"math"

	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// A weighing holds the factors a and b of patternBits for one state, as 32-bit
// integers. Factors too large for that are scaled down and rounded; a sum then
// has the sign of the field unless it is within slack of 0.
type weighing struct {
	current     bool
	levels      []level
	occurring   []int32 // the overlaps whose levels have patterns
	factors     []int32 // a, in whole tables
	tables      []kernel.Table
	bias, slack int32
}

// sumLimit bounds Σ|a| + |b|, and leaves room in 32 bits for the slack.
const sumLimit = 1 << 29

func (p *patternBits) newWeighing() *weighing {
	tables := packed.CeilDiv(p.count, kernel.CodeBits)
	return &weighing{
		levels: heap.Scratch[level](p.neurons + 1), occurring: heap.Scratch[int32](min(p.count, p.neurons+2)),
		factors: heap.Scratch[int32](tables * kernel.CodeBits), tables: heap.Scratch[kernel.Table](tables),
	}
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

// round scales and rounds the a, and the share of b, that term gives for an overlap. It tells
// term the size of the largest overlap, and asks it once for each overlap that occurs.
func (w *weighing) round(overlaps []int32, term func(o, largest float64) (a, b float64)) {
	// Overlaps with one state are all even or all odd, and lie within ±N.
	levels, neurons := w.levels, int32(len(w.levels)-1)
	levelOf := func(overlap int32) *level { return &levels[(overlap+neurons)>>1] }
	occurring, count, largest := w.occurring, 0, int32(0)
	for _, overlap := range overlaps {
		l := levelOf(overlap)
		occurring[count] = overlap
		if l.patterns == 0 {
			count++
		}
		l.patterns++
		largest = max(largest, overlap, -overlap)
	}
	var bias, total float64
	for _, overlap := range occurring[:count] {
		l := levelOf(overlap)
		a, b := term(float64(overlap), float64(largest))
		bias += float64(l.patterns) * b
		total += float64(l.patterns) * (math.Abs(a) + math.Abs(b))
		*l = level{a: a}
	}
	scale := 0.0
	if total > 0 {
		scale = sumLimit / total
	}
	for rank, overlap := range overlaps {
		w.factors[rank] = int32(levelOf(overlap).a * scale)
	}
	const floatError = 256 // above the few N/2²³ that floating point adds in all
	w.bias = int32(bias * scale)
	w.slack = int32(min(len(overlaps), sumLimit) + floatError) // truncation puts each factor off by under 1
}
