package potts

import (
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// clusters is the part of a run that only the Clustered layout has.
type clusters struct {
	symbols   impls.Word // the state as a word
	positions []int      // of the clusters that are not clamped
}

func newClusters(length int) clusters {
	return clusters{symbols: heap.Scratch[impls.Symbol](length), positions: heap.Scratch[int](length)}
}

func (r *run) startClusters(query impls.Word) {
	copy(r.symbols, query)
	clear(r.state)
	r.positions, r.spans = r.positions[:0], r.spans[:0]
	for position, symbol := range query {
		first := position * r.clusterSize
		if symbol != impls.Erased {
			toggle(r.state, first+int(symbol))
		}
		if symbol == impls.Erased || !r.clamp {
			r.positions = append(r.positions, position)
			r.cover(first, first+r.clusterSize)
		}
	}
}

// cover extends the spans over some neurons, which come after those that it was given before.
func (r *run) cover(from, to int) {
	const below = kernel.RowBand - 1
	s := span{from: from &^ below, to: (to + below) &^ below}
	if last := len(r.spans) - 1; last >= 0 && r.spans[last].to >= s.from {
		r.spans[last].to = s.to
		return
	}
	r.spans = append(r.spans, s)
}

// chooseInClusters makes the highest field of each cluster that is not clamped its active neuron.
func (f *fields[F]) chooseInClusters() {
	scale, centring := F(1), F(0)
	if f.rule.form == centredForm {
		scale, centring = F(f.words), 1
	}
	for _, position := range f.positions {
		first, own := position*f.clusterSize, int32(0)
		if symbol := f.symbols[position]; symbol != impls.Erased {
			own = f.counts[first+int(symbol)]
			toggle(f.state, first+int(symbol))
		}
		var winner int
		if f.clusterSize < kernel.VectorFields {
			winner = firstHighest(f.sums[first:first+f.clusterSize], scale, f.counts[first:], centring*(F(own)-f.total))
		} else {
			winner = kernel.FirstHighest(f.between(first, first+f.clusterSize, own))
		}
		f.symbols[position] = impls.Symbol(winner)
		toggle(f.state, first+winner)
	}
}

// firstHighest is kernel.Combine and kernel.FirstHighest in one loop, for a cluster that is too small to repay two calls.
func firstHighest[F kernel.Field](x []F, a F, y []int32, b F) (first int) {
	highest := a*x[0] + b*F(y[0])
	for i := 1; i < len(x); i++ {
		field := a*x[i] + b*F(y[i])
		if field > highest {
			first = i
		}
		highest = max(highest, field)
	}
	return first
}

func toggle(limbs []uint64, neuron int) { limbs[uint(neuron)/64] ^= 1 << (uint(neuron) % 64) }
