package kernel

import "unsafe"

// MaxSuccessor returns the largest symbol+1, in which an erasure wraps to 0.
// A query is valid if that is at most the alphabet size.
func MaxSuccessor[S ~uint16](symbols []S) int {
	const vectorSymbols = 8
	if useAVX2 && len(symbols) >= vectorSymbols {
		return maxSuccessorAVX2(plain(symbols))
	}
	return maxSuccessor(plain(symbols))
}

// maxSuccessor looks at single symbols only where sixteen may have a new largest, which soon becomes rare.
func maxSuccessor(symbols []uint16) int {
	const low = 0x7FFF * eachOfFour
	var largest uint16
	for len(symbols) > 0 {
		count := min(len(symbols), 16)
		for _, symbol := range symbols[:count] {
			largest = max(largest, symbol+1)
		}
		room := uint64(0x7FFF-min(largest, 0x7FFF)) * eachOfFour
		exceeds := func(four uint64) uint64 {
			successors := (four&low + eachOfFour) ^ four&^low
			return successors | (successors&low + room)
		}
		for symbols = symbols[count:]; len(symbols) >= 16; symbols = symbols[16:] {
			s := (*[16]uint16)(symbols)
			if (exceeds(loadFour(s[0:]))|exceeds(loadFour(s[4:]))|exceeds(loadFour(s[8:]))|exceeds(loadFour(s[12:])))&^low != 0 {
				break
			}
		}
	}
	return int(largest)
}

// PackBits packs 64 binary symbols into each limb of value, and sets in known
// the bits that are not erased. An erased bit is 0 in both.
func PackBits[S ~uint16](value, known []uint64, symbols []S) {
	if useAVX2 {
		packBitsAVX2(value, known[:len(value)], plain(symbols[:64*len(value)]))
		return
	}
	packBits(value, known, plain(symbols))
}

// gatherFour, as a factor, moves the lowest bit of each 16-bit lane into the top four bits.
const gatherFour = 1<<60 | 1<<45 | 1<<30 | 1<<15

// eachOfFour has the lowest bit of each 16-bit lane.
const eachOfFour = 0x0001_0001_0001_0001

func packBits(value, known []uint64, symbols []uint16) {
	for i := range value {
		var ones, erased uint64
		for rest := symbols[64*i : 64*i+64]; len(rest) >= 4; rest = rest[4:] {
			four := loadFour(rest)
			ones = ones>>4 | four&eachOfFour*gatherFour>>60<<60
			erased = erased>>4 | four>>1&eachOfFour*gatherFour>>60<<60
		}
		value[i], known[i] = ones&^erased, ^erased
	}
}

// UnpackBits writes 64 binary symbols for each limb.
func UnpackBits[S ~uint16](symbols []S, limbs []uint64) {
	if useAVX2 {
		unpackBitsAVX2(plain(symbols[:64*len(limbs)]), limbs)
		return
	}
	unpackBits(plain(symbols), limbs)
}

func unpackBits(symbols []uint16, limbs []uint64) {
	for i, limb := range limbs {
		for rest := symbols[64*i : 64*i+64]; len(rest) >= 4; rest = rest[4:] {
			storeFour(rest, limb&15*(gatherFour>>15)&eachOfFour)
			limb >>= 4
		}
	}
}

// loadFour returns the first four symbols as the lanes of a limb, in one load.
func loadFour[S ~uint16](s []S) uint64 {
	_ = s[3]
	return uint64(s[0]) | uint64(s[1])<<16 | uint64(s[2])<<32 | uint64(s[3])<<48
}

// storeFour is the inverse of loadFour.
func storeFour[S ~uint16](s []S, four uint64) {
	_ = s[3]
	s[0], s[1], s[2], s[3] = S(four), S(four>>16), S(four>>32), S(four>>48)
}

// plain exists because package impls, which defines Symbol, imports this one.
func plain[S ~uint16](symbols []S) []uint16 {
	return *(*[]uint16)(unsafe.Pointer(&symbols))
}
