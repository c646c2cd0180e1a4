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
	// The bound is tested after each run of limbs, which is no longer than it takes to reach the bound.
	width := bits.TrailingZeros64(^low) + 1
	run := min(width, bound*width/64+1, len(value))
	for ; from < to; from += Block {
		*distances = Distances{}
		least := uint64(0)
		for j := 0; j < len(value) && least < uint64(bound); {
			end := min(j+run, len(value))
			switch block := columns[j*stride+from:]; {
			case counted[j] == 0:
				end = j + 1
			case run == 1:
				least = addLimb(distances, (*[Block]uint64)(block), value[j], Lanes{Low: low, High: counted[j]})
			default:
				least = addRun(distances, block, stride, value[j:end], counted[j:end], low)
			}
			j = end
		}
		if least < uint64(bound) {
			break
		}
	}
	return from
}

// addLimb adds the mismatches in one limb to the distances of a block, and returns the least.
func addLimb(distances *Distances, limbs *[Block]uint64, want uint64, lanes Lanes) uint64 {
	least := uint64(math.MaxUint64)
	for i := 0; i < Block; i += 4 {
		least = min(least, addFour((*[4]uint64)(distances[i:]),
			lanes.NonZero(limbs[i]^want), lanes.NonZero(limbs[i+1]^want), lanes.NonZero(limbs[i+2]^want), lanes.NonZero(limbs[i+3]^want)))
	}
	return least
}

// addRun is addLimb for as many limbs as a lane has bits, or fewer. Each limb's
// mismatches take one bit of the lanes, so that one popcount serves for all.
func addRun(distances *Distances, columns []uint64, stride int, value, counted []uint64, low uint64) uint64 {
	least := uint64(math.MaxUint64)
	for i := 0; i < Block; i += 4 {
		a, b, c, d := markFour(columns[i:], stride, value, counted, low)
		least = min(least, addFour((*[4]uint64)(distances[i:]), a, b, c, d))
	}
	return least
}

// markFour returns a bit for each mismatch in a run of limbs, for the first four words of columns.
func markFour(columns []uint64, stride int, value, counted []uint64, low uint64) (a, b, c, d uint64) {
	counted = counted[:len(value)]
	at := 0
	for j, want := range value {
		lanes, four := Lanes{Low: low, High: counted[j]}, columns[at:at+4:at+4]
		a = a>>1 | lanes.NonZero(four[0]^want)
		b = b>>1 | lanes.NonZero(four[1]^want)
		c = c>>1 | lanes.NonZero(four[2]^want)
		d = d>>1 | lanes.NonZero(four[3]^want)
		at += stride
	}
	return a, b, c, d
}

// addFour adds the number of bits in each of four limbs to a distance, and returns the least.
func addFour(distances *[4]uint64, a, b, c, d uint64) uint64 {
	distances[0] += uint64(bits.OnesCount64(a))
	distances[1] += uint64(bits.OnesCount64(b))
	distances[2] += uint64(bits.OnesCount64(c))
	distances[3] += uint64(bits.OnesCount64(d))
	return min(distances[0], distances[1], distances[2], distances[3])
}

// Mismatches counts the symbols of query that are not erased and that word does not have. It takes them four at a time.
func Mismatches[S ~uint16](word, query []S) (count int) {
	word = word[:len(query)]
	at := 0
	for ; at+4 <= len(query); at += 4 {
		four := loadFour(query[at : at+4 : at+4])
		if four == math.MaxUint64 { // all erased
			continue
		}
		differ := symbolLanes().NonZero(^four) & symbolLanes().NonZero(four^loadFour(word[at:at+4:at+4]))
		count += int(differ >> 15 * eachOfFour >> 48)
	}
	for ; at < len(query); at++ {
		if query[at] != word[at] && query[at] != math.MaxUint16 {
			count++
		}
	}
	return count
}
