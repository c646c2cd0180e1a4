package potts

import (
	"math/bits"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// ones is the part of a run that only the Sparse layout has.
type ones struct {
	free   []uint64 // the neurons that are not clamped
	wanted int      // how many of them win
	chosen []uint64 // hold the winners, and at first others too
	probed []uint64
}

func newOnes(limbs int) ones {
	return ones{free: heap.Scratch[uint64](limbs), chosen: heap.Scratch[uint64](limbs), probed: heap.Scratch[uint64](limbs)}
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
	var count int
	if active >= f.wanted {
		count = f.reaching(f.chosen, values, weakest) // no winner is below it
	} else {
		copy(f.chosen, f.free)
		count, weakest = onesCount(f.free), -maxField
	}
	if !f.canTrim(count) {
		count = f.bisect(values, weakest)
	}
	f.trim(values, count)
	for at, free := range f.free {
		f.state[at] = f.state[at]&^free | f.chosen[at]
	}
}

// canTrim reports whether so many chosen neurons are cut down to the winners sooner one by one than by bisection.
func (o *ones) canTrim(count int) bool {
	const comparisons = 128 // take about as long as two probes of 1,024 fields
	return int64(count-o.wanted)*int64(count) <= comparisons
}

// trim drops the weakest of so many chosen neurons until only the winners are left.
func (f *fields[F]) trim(values []F, count int) {
	if count == f.wanted {
		return
	}
	for chosen := appendOnes(f.on[:0], f.chosen); len(chosen) > f.wanted; {
		weakest, least := 0, values[chosen[0]]
		for i, j := range chosen {
			if values[j] <= least {
				weakest = i
			}
			least = min(least, values[j])
		}
		toggle(f.chosen, chosen[weakest])
		chosen = append(chosen[:weakest], chosen[weakest+1:]...)
	}
}

// bisect raises the threshold that the chosen neurons reach, from low, until they can be trimmed. It returns how many are left.
func (f *fields[F]) bisect(values []F, low int64) int {
	least, most := kernel.Extremes(values)
	low = max(low, int64(least))
	high := int64(most) + 1 // too few neurons reach it
	for high-low > 1 {
		middle := high - (high-low)/2
		count := f.reaching(f.probed, values, middle)
		if count < f.wanted {
			high = middle
			continue
		}
		low, f.chosen, f.probed = middle, f.probed, f.chosen
		if f.canTrim(count) {
			return count
		}
	}

	// Many tie at low, and the lowest of them join those above it.
	missing := f.wanted
	clear(f.probed)
	if low < int64(most) {
		missing -= f.reaching(f.probed, values, high)
	}
	for at, winners := range f.probed {
		for tied := f.chosen[at] &^ winners; tied != 0 && missing > 0; tied &= tied - 1 {
			winners |= tied & -tied
			missing--
		}
		f.chosen[at] = winners
	}
	return f.wanted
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
