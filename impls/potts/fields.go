package potts

import (
	"math"
	"math/bits"
	"slices"

	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// fields are those of a run's spans, in a type that holds them all. A sum may wrap around on
// its way to a field, which does no harm.
type fields[F kernel.Field] struct {
	*run
	followed []uint64 // the state that the sums are of
	sums     []F      // by neuron: its bias, plus its entries in the rows of the active neurons
	total    F        // Σ cᵢ over the active neurons
	centred  []F      // room for the fields of centredForm, where a sum is not yet a field
	on, off  []int    // the starts of the rows of the neurons that changed

	// Vector code adds rows in 32 bits. If F is wider, it adds a few at a time here.
	partial []int32
	isWide  bool
}

func newFields[F kernel.Field](r *run) *fields[F] {
	f := &fields[F]{
		run: r, followed: heap.Scratch[uint64](len(r.state)), sums: heap.Scratch[F](r.stride), centred: heap.Scratch[F](r.stride),
		on: heap.Scratch[int](r.shape.Length), off: heap.Scratch[int](r.shape.Length),
	}
	sums, isNarrow := any(f.sums).([]int32)
	f.partial, f.isWide = sums, !isNarrow
	if f.isWide {
		f.partial = heap.Scratch[int32](r.stride)
	}
	return f
}

// reset makes the sums those of a state with no active neuron.
func (f *fields[F]) reset() {
	clear(f.followed)
	f.total = 0
	for _, s := range f.spans {
		copy(f.partial[s.from:s.to], f.biases[s.from:])
		if f.isWide {
			clear(f.sums[s.from:s.to])
			f.flush(s)
		}
	}
}

// flush moves the partial sums of a span into the wide ones.
func (f *fields[F]) flush(s span) {
	sums, partial := f.sums[s.from:s.to], f.partial[s.from:s.to]
	for j, sum := range partial {
		sums[j] += F(sum)
	}
	clear(partial)
}

// follow brings the sums up to date with the state.
func (f *fields[F]) follow() {
	on, off := f.on[:0], f.off[:0]
	followed := f.followed[:len(f.state)]
	for at, now := range f.state {
		for changed := now ^ followed[at]; changed != 0; changed &= changed - 1 {
			i := 64*at + bits.TrailingZeros64(changed)
			if now&changed&-changed != 0 {
				on = append(on, i*f.stride)
				f.total += F(f.counts[i])
			} else {
				off = append(off, i*f.stride)
				f.total -= F(f.counts[i])
			}
		}
	}
	copy(followed, f.state)
	f.addRows(on, +1)
	f.addRows(off, -1)
}

func (f *fields[F]) addRows(starts []int, sign int32) {
	if len(starts) == 0 {
		return
	}
	for _, s := range f.spans {
		partial := f.partial[s.from:s.to]
		if !f.isWide {
			f.matrix.addRows(partial, s.from, starts, sign)
			continue
		}
		for few := range slices.Chunk(starts, int(math.MaxInt32/f.largestEntry)) {
			f.matrix.addRows(partial, s.from, few, sign)
			f.flush(s)
		}
	}
}

// between returns the fields of the neurons from one to another. Under centredForm a field is m·Σcᵢⱼ − cⱼ·Σcᵢ,
// over the active neurons i of other clusters, and own is the cᵢ that the range's own cluster has in the total.
func (f *fields[F]) between(from, to int, own int32) []F {
	if f.rule.form != centredForm {
		return f.sums[from:to]
	}
	kernel.Combine(f.centred[:to-from], f.sums[from:to], F(f.words), f.counts[from:to], F(own)-f.total)
	return f.centred[:to-from]
}
