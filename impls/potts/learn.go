package potts

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// eachWord yields the neurons that each word uses, in rising order, in a list that it reuses.
func (b *Bitpacked) eachWord(set *impls.Set) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		var active []int
		ones, known := make([]uint64, b.codec.Limbs), make([]uint64, b.codec.Limbs)
		for rank := range set.Len() {
			if b.layout == Clustered {
				active = b.appendActive(active[:0], set.Word(rank))
			} else {
				b.codec.Pack(ones, known, set.Word(rank)) // much quicker than looking at each 0
				active = appendOnes(active[:0], ones)
			}
			if !yield(active) {
				return
			}
		}
	}
}

func appendOnes(neurons []int, limbs []uint64) []int {
	for at, limb := range limbs {
		for ; limb != 0; limb &= limb - 1 {
			neurons = append(neurons, 64*at+bits.TrailingZeros64(limb))
		}
	}
	return neurons
}

// leastBits returns the narrowest that an entry of the form can be.
func (f form) leastBits() float64 {
	switch f {
	case bitForm:
		return 1
	case weightForm:
		return 32
	}
	return 8
}

// matrixBytes returns the size of a matrix with entries of so many bits, and of the biases and counts beside it.
func matrixBytes(entryBits float64) func(neurons float64) float64 {
	return func(neurons float64) float64 {
		stride := math.Ceil(neurons/kernel.RowBand) * kernel.RowBand
		return stride * (neurons*entryBits/8 + 8)
	}
}

// learnNeurons sets what is known of each neuron alone.
func (b *Bitpacked) learnNeurons(set *impls.Set) {
	b.counts, b.biases = make([]int32, b.stride), make([]int32, b.stride)
	var used int64
	for active := range b.eachWord(set) {
		used += int64(len(active))
		for _, i := range active {
			b.counts[i]++
		}
	}
	b.winners = int(max(1, (2*used+b.words)/(2*b.words)))
	for j, count := range b.counts[:b.neurons] {
		b.biases[j] = int32(b.rule.bias(b.words, int64(count)))
	}
}

// learnPairs sets the matrix, with the narrowest entries that are exact, and largestEntry.
func (b *Bitpacked) learnPairs(set *impls.Set, limits impls.Limits) error {
	switch b.rule.form {
	case bitForm:
		b.matrix, b.largestEntry = b.joinPairs(set), 1
		return nil
	case weightForm:
		if _, err := countPairs[int32](b, set, limits); err != nil {
			return err
		}
		b.weighPairs(b.matrix.(numberMatrix[int32]))
		return nil
	}
	for _, count := range []func(*Bitpacked, *impls.Set, impls.Limits) (bool, error){countPairs[uint8], countPairs[uint16]} {
		if fits, err := count(b, set, limits); fits || err != nil {
			return err
		}
	}
	_, err := countPairs[int32](b, set, limits) // which fits, as no count passes m
	return err
}

func (b *Bitpacked) joinPairs(set *impls.Set) bitMatrix {
	type part struct {
		limb int
		bits uint64
	}
	m, limbs := make(bitMatrix, b.neurons*(b.stride/64)), b.stride/64
	heap.PreferHugePages(m)
	var parts []part // the limbs of a word's neurons that are not zero
	for active := range b.eachWord(set) {
		parts = parts[:0]
		for _, j := range active {
			if len(parts) == 0 || parts[len(parts)-1].limb != j/64 {
				parts = append(parts, part{limb: j / 64})
			}
			parts[len(parts)-1].bits |= 1 << (j % 64)
		}
		for _, i := range active {
			row := m[i*limbs:][:limbs]
			for _, p := range parts {
				row[p.limb] |= p.bits
			}
			row[i/64] &^= 1 << (i % 64)
		}
	}
	return m
}

// weighPairs replaces each count by the rule's weight. Few of a row's pairs (cⱼ, cᵢⱼ) are distinct, so it remembers the latest.
func (b *Bitpacked) weighPairs(m numberMatrix[int32]) {
	const countsKept, pairCountsKept = 64, 16
	type weighed struct{ ci, cj, cij, weight int32 }
	var memo [pairCountsKept][countsKept]weighed // its zeros are right: unused neurons have no weight
	b.largestEntry = 1
	for i, ci := range b.counts[:b.neurons] {
		row := m[i*b.stride:][:b.neurons]
		for j, cij := range row {
			cj := b.counts[j]
			w := &memo[uint32(cij)%pairCountsKept][uint32(cj)%countsKept]
			if w.ci != ci || w.cj != cj || w.cij != cij {
				*w = weighed{ci: ci, cj: cj, cij: cij, weight: int32(b.rule.weight(b.words, int64(ci), int64(cj), int64(cij)))}
				b.largestEntry = max(b.largestEntry, w.weight, -w.weight)
			}
			row[j] = w.weight
		}
		clear(row[i/b.clusterSize*b.clusterSize:][:b.clusterSize])
	}
}

// narrowLimit returns how many neurons may be active before a field could pass an int32.
func (b *Bitpacked) narrowLimit() int64 {
	weight := int64(b.largestEntry)
	if b.rule.form == centredForm {
		count := int64(slices.Max(b.counts))
		weight = min(max(b.words*weight, count*count), int64(b.rule.limit(float64(b.words)))+1)
	}
	bias := max(int64(slices.Max(b.biases)), -int64(slices.Min(b.biases)))
	return (math.MaxInt32 - bias) / weight
}
