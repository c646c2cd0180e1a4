package kernel

import (
	"math"
	"slices"
)

// The layout of the nibbles that AddLookups reads.
const (
	NibbleBlock = 64              // words whose nibbles share 32 bytes: the low ones are of the first 32 words
	LookupBlock = 2 * NibbleBlock // words that are looked up at a time
	LookupGroup = 4               // lookups that are added in one byte
	MaxEntry    = math.MaxUint8 / LookupGroup
)

// A Lookup gives a value, of MaxEntry at most, to the nibble of each word in the column that starts at byte Offset.
type Lookup = struct {
	Offset int
	Table  [16]uint8
}

// NibbleAt returns the byte of a column that has a word's nibble, and its lowest bit there.
func NibbleAt(word int) (offset, shift int) {
	const half = NibbleBlock / 2
	return word/NibbleBlock*half + word%half, word / half % 2 * 4
}

// AddLookups adds to sums[i] the value that each lookup gives to word i, and stops at the largest uint16.
// The lengths of sums and of lookups must be multiples of LookupBlock and of LookupGroup.
func AddLookups(sums []uint16, nibbles []uint8, lookups []Lookup) {
	switch {
	case useAVX512:
		addLookupsAVX512(sums, nibbles, lookups)
	case useAVX2:
		addLookupsAVX2(sums, nibbles, lookups)
	default:
		addLookups(sums, nibbles, lookups)
	}
}

func addLookups(sums []uint16, nibbles []uint8, lookups []Lookup) {
	const half = NibbleBlock / 2
	for from := 0; from < len(sums); from += NibbleBlock {
		var added [NibbleBlock]uint32
		for k := range lookups {
			table := &lookups[k].Table
			for i, pair := range (*[half]uint8)(nibbles[lookups[k].Offset+from/2:]) {
				added[i] += uint32(table[pair&15])
				added[half+i] += uint32(table[pair>>4])
			}
		}
		for i, value := range &added {
			sums[from+i] = uint16(min(uint32(sums[from+i])+value, math.MaxUint16))
		}
	}
}

// Least returns the least of some values. Their number must be a multiple of 64, and not 0.
func Least(values []uint16) uint16 {
	if useAVX2 {
		return uint16(leastAVX2(values))
	}
	return slices.Min(values)
}

// AtMost sets bit i of limbs to whether values[i] ≤ limit. There are 64 values a limb.
func AtMost(limbs []uint64, values []uint16, limit uint16) {
	if useAVX2 {
		atMostAVX2(limbs, values[:64*len(limbs)], int32(limit))
		return
	}
	atMost(limbs, values, limit)
}

func atMost(limbs []uint64, values []uint16, limit uint16) {
	for i := range limbs {
		var above uint64
		for _, value := range values[64*i : 64*i+64] {
			above = above>>1 | (uint64(limit)-uint64(value))&(1<<63)
		}
		limbs[i] = ^above
	}
}
