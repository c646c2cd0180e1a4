package potts

import (
	"math/bits"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// ones is the part of a run that only the Sparse layout has.
type ones struct {
	free         []uint64 // the neurons that are not clamped
	wanted       int      // how many of them win
	chosen, tied []uint64
}

func newOnes(limbs int) ones {
	return ones{free: heap.Scratch[uint64](limbs), chosen: heap.Scratch[uint64](limbs), tied: heap.Scratch[uint64](limbs)}
}

func (r *run) startOnes(query impls.Word) {
	r.codec.Pack(r.state, r.chosen, query) // an erasure is as silent as a 0, so the second row is not needed
	for at := range r.free {
		r.free[at] = ^uint64(0)
		if r.clamp {
			r.free[at] = ^r.state[at]
		}
	}
	r.free[len(r.free)-1] &= ^uint64(0) >> (r.stride - r.neurons)
	r.wanted = r.winners - (r.neurons - onesCount(r.free))
	r.spans = r.spans[:0]
	if r.wanted > 0 {
		r.spans = append(r.spans, span{to: r.stride})
	}
}

// chooseOnes makes the free neurons with the highest fields the active ones.
func (f *fields[F]) chooseOnes() {
	if f.wanted <= 0 {
		return
	}
	values := f.between(0, f.stride, 0)
	weakest, active := int64(maxField), 0
	for at, limb := range f.state {
		for limb &= f.free[at]; limb != 0; limb &= limb - 1 {
			j := 64*at + bits.TrailingZeros64(limb)
			if f.rule.form == centredForm {
				values[j] += F(f.counts[j]) * F(f.counts[j]) // no neuron has a weight to itself
			}
			weakest, active = min(weakest, int64(values[j])), active+1
		}
	}
	if active == f.wanted && f.reaching(f.chosen, values, weakest) == f.wanted {
		return // the state is at rest, as it is in most last steps
	}
	f.chooseHighest(values)
	for at, free := range f.free {
		f.state[at] = f.state[at]&^free | f.chosen[at]
	}
}

// chooseHighest sets chosen to the winners among the free neurons. It bisects on the threshold that they reach.
func (f *fields[F]) chooseHighest(values []F) {
	least, most := kernel.Extremes(values)
	low, high := int64(least), int64(most)+1 // enough neurons reach low, and too few reach high
	for high-low > 1 {
		middle := high - (high-low)/2
		switch count := f.reaching(f.chosen, values, middle); {
		case count == f.wanted:
			return
		case count > f.wanted:
			low = middle
		default:
			high = middle
		}
	}
	missing := f.wanted
	clear(f.chosen)
	if high <= int64(most) {
		missing -= f.reaching(f.chosen, values, high)
	}
	f.reaching(f.tied, values, low)
	for at, tied := range f.tied {
		for tied &^= f.chosen[at]; tied != 0 && missing > 0; tied &= tied - 1 {
			f.chosen[at] |= tied & -tied
			missing--
		}
	}
}

// reaching sets limbs to the free neurons whose value is at least threshold, and counts them.
func (f *fields[F]) reaching(limbs []uint64, values []F, threshold int64) (count int) {
	kernel.FieldsAtLeast(limbs, values, F(threshold))
	for at, free := range f.free[:len(limbs)] {
		limbs[at] &= free
		count += bits.OnesCount64(limbs[at])
	}
	return count
}
