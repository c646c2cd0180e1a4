package potts

import (
	"math"
	"slices"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// appendActive appends the neurons that a word shows as active, in rising order.
func (c *config) appendActive(neurons []int, word impls.Word) []int {
	if c.layout == Sparse {
		for position, symbol := range word {
			if symbol == 1 {
				neurons = append(neurons, position)
			}
		}
		return neurons
	}
	for position, symbol := range word {
		if symbol != impls.Erased {
			neurons = append(neurons, position*c.clusterSize+int(symbol))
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
	var active []int
	var used int64
	for rank := range set.Len() {
		active = b.appendActive(active[:0], set.Word(rank))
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
	var active []int
	var parts []part // the limbs of a word's neurons that are not zero
	for rank := range set.Len() {
		active, parts = b.appendActive(active[:0], set.Word(rank)), parts[:0]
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

// countPairs makes the matrix that of cᵢⱼ, unless some count does not fit an E.
func countPairs[E kernel.Entry](b *Bitpacked, set *impls.Set, limits impls.Limits) (fits bool, err error) {
	if err := b.admit(limits, matrixBytes(8*float64(unsafe.Sizeof(E(0))))); err != nil {
		return false, err
	}
	m := make(numberMatrix[E], b.neurons*b.stride)
	var active []int
	var largest int32
	for rank := range set.Len() {
		active = b.appendActive(active[:0], set.Word(rank))
		for _, i := range active {
			row := m[i*b.stride:][:b.stride]
			for _, j := range active {
				count := int32(row[j]) + 1
				row[j], largest = E(count), max(largest, count)
			}
			row[i] = 0
		}
		if int32(E(largest)) != largest {
			return false, nil
		}
	}
	b.matrix, b.largestEntry = m, max(1, largest)
	return true, nil
}

// weighPairs replaces each count by the rule's weight. Few of a row's pairs (cⱼ, cᵢⱼ) are distinct, so it remembers the latest.
func (b *Bitpacked) weighPairs(m numberMatrix[int32]) {
	const countBits, pairBits = 8, 4
	type weighed struct{ ci, cj, cij, weight int32 }
	memo := slices.Repeat([]weighed{{ci: -1}}, 1<<(countBits+pairBits))
	b.largestEntry = 1
	for i, ci := range b.counts[:b.neurons] {
		row := m[i*b.stride:][:b.neurons]
		for j, cij := range row {
			cj := b.counts[j]
			w := &memo[cij%(1<<pairBits)<<countBits|cj%(1<<countBits)]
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
