package potts

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
)

const (
	blockWords   = 256 // that countByColumns takes at a time
	stepsToShare = 3   // for a pair of columns, where a pair of one word's neurons takes one
)

// countingSteps returns the rough work of countByWords and of countByColumns, for words that use so many of the neurons.
func countingSteps(words, active, neurons float64) (byWords, byColumns float64) {
	return words * active * active, math.Ceil(words/blockWords) * stepsToShare * neurons * neurons
}

// countPairs makes the matrix that of cᵢⱼ, unless some count does not fit an E.
func countPairs[E kernel.Entry](b *Bitpacked, set *impls.Set, limits impls.Limits) (fits bool, err error) {
	if err := b.admit(limits, matrixBytes(8*float64(unsafe.Sizeof(E(0))))); err != nil {
		return false, err
	}
	m := make(numberMatrix[E], b.neurons*b.stride)
	heap.PreferHugePages(m)

	count := m.countByWords
	if byWords, byColumns := countingSteps(float64(b.words), float64(b.winners), float64(b.neurons)); byColumns < byWords {
		count = m.countByColumns
	}
	largest := count(b, set)
	if !m.holds(largest) {
		return false, nil
	}
	b.matrix, b.largestEntry = m, max(1, largest)
	return true, nil
}

func (numberMatrix[E]) holds(count int32) bool { return int32(E(count)) == count }

// countByWords adds each word's pairs, which suits words that use few of the neurons.
// It returns the largest count, and gives up once that does not fit.
func (m numberMatrix[E]) countByWords(b *Bitpacked, set *impls.Set) (largest int32) {
	for active := range b.eachWord(set) {
		largest = max(largest, m.addWord(active, b.stride))
		if !m.holds(largest) {
			break
		}
	}
	return largest
}

func (m numberMatrix[E]) addWord(active []int, stride int) (largest int32) {
	for _, i := range active {
		row := m[i*stride:][:stride]
		for _, j := range active {
			count := int32(row[j]) + 1
			row[j], largest = E(count), max(largest, count)
		}
		row[i] = 0
	}
	return largest
}

// A column has a bit for each word of a block, which says whether it uses some neuron.
type column [blockWords / 64]uint64

// countByColumns is countByWords for words that use many of the neurons: cᵢⱼ is the ones that two columns share.
func (m numberMatrix[E]) countByColumns(b *Bitpacked, set *impls.Set) (largest int32) {
	columns, rank := make([]column, b.neurons), 0
	for active := range b.eachWord(set) {
		for _, i := range active {
			toggle(columns[i][:], rank%blockWords)
		}
		rank++
		if rank%blockWords == 0 || rank == set.Len() {
			largest = max(largest, m.addColumns(columns, b.stride))
			clear(columns)
		}
		if !m.holds(largest) {
			break
		}
	}
	return largest
}

func (m numberMatrix[E]) addColumns(columns []column, stride int) (largest int32) {
	for i := range columns {
		row, a := m[i*stride:][:len(columns)], columns[i]
		columns[i] = column{} // a neuron is not counted with itself
		for j := range columns {
			b := &columns[j]
			shared := bits.OnesCount64(a[0]&b[0]) + bits.OnesCount64(a[1]&b[1]) + bits.OnesCount64(a[2]&b[2]) + bits.OnesCount64(a[3]&b[3])
			count := int32(row[j]) + int32(shared)
			row[j], largest = E(count), max(largest, count)
		}
		columns[i] = a
	}
	return largest
}
