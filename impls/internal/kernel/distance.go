package kernel

import (
	"math"
	"math/bits"
)

// Block is how many words FirstCloser measures at a time.
const Block = 16

// skipped is how many words skipFartherAVX512 passes over at a time.
const skipped = 4 * Block

// Distances are those of a block of words.
type Distances = [Block]uint64

// FirstCloser finds the first block, from word from on, in which some word
// differs from value in fewer than bound lanes. It returns where the block
// starts and fills in its distances; a result of to or more means that there
// is none. Limb j of word i is columns[j*stride+i], and whole blocks are read.
// Only lanes whose top bit is in counted are compared, and low is Lanes.Low.
func FirstCloser(distances *Distances, columns []uint64, stride int, value, counted []uint64, low uint64, bound, from, to int) int {
	switch {
	case useAVX512:
		if lastStart := to - skipped; from <= lastStart {
			from = skipFartherAVX512(columns, stride, value, counted, low, bound, from, lastStart+1)
		}
		return firstCloserAVX512(distances, columns, stride, value, counted, low, bound, from, to)
	case useAVX2:
		return firstCloserAVX2(distances, columns, stride, value, counted, low, bound, from, to)
	}
	return firstCloser(distances, columns, stride, value, counted, low, bound, from, to)
}

func firstCloser(distances *Distances, columns []uint64, stride int, value, counted []uint64, low uint64, bound, from, to int) int {
	for ; from < to; from += Block {
		*distances = Distances{}
		least := uint64(0)
		for j := 0; j < len(value) && least < uint64(bound); j++ {
			lanes, want := Lanes{Low: low, High: counted[j]}, value[j]
			least = math.MaxUint64
			for i, limb := range (*[Block]uint64)(columns[j*stride+from:]) {
				distances[i] += uint64(bits.OnesCount64(lanes.NonZero(limb ^ want)))
				least = min(least, distances[i])
			}
		}
		if least < uint64(bound) {
			break
		}
	}
	return from
}
