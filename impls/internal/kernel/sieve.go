package kernel

import "math/bits"

// A Stretch is a cache line of a plane: one bit of each of 512 words.
type Stretch = [StretchLimbs]uint64

// StretchLimbs is the length of a Stretch.
const StretchLimbs = 8

// A Term asks that the bits of the plane at Offset equal those of Pattern.
type Term = struct {
	Offset  int
	Pattern uint64
}

// termsPerTest is how many terms the twin takes before it looks whether a stretch has any survivor.
const termsPerTest = 4

// Sieve returns the first of 64 stretches that has its bit set in open, and in which some word meets
// all the terms. It marks those words in survivors. If there is no such stretch, it returns 64.
// Each term's plane must reach to the end of the last open stretch.
func Sieve(survivors *Stretch, planes []uint64, terms []Term, open uint64) int {
	if useAVX2 {
		return sieveAVX2(survivors, planes, terms, open)
	}
	return sieve(survivors, planes, terms, open)
}

func sieve(survivors *Stretch, planes []uint64, terms []Term, open uint64) int {
	for ; open != 0; open &= open - 1 {
		stretch := bits.TrailingZeros64(open)
		if sieveStretch(survivors, planes[stretch*StretchLimbs:], terms) {
			return stretch
		}
	}
	return 64
}

func sieveStretch(survivors *Stretch, planes []uint64, terms []Term) bool {
	var a, b, c, d, e, f, g, h uint64 // the words that have failed
	for i, term := range terms {
		limbs, p := (*Stretch)(planes[term.Offset:term.Offset+StretchLimbs]), term.Pattern
		a, b, c, d = a|(limbs[0]^p), b|(limbs[1]^p), c|(limbs[2]^p), d|(limbs[3]^p)
		e, f, g, h = e|(limbs[4]^p), f|(limbs[5]^p), g|(limbs[6]^p), h|(limbs[7]^p)
		if (i+1)%termsPerTest == 0 && ^(a&b&c&d&e&f&g&h) == 0 {
			return false
		}
	}
	*survivors = Stretch{^a, ^b, ^c, ^d, ^e, ^f, ^g, ^h}
	return ^(a & b & c & d & e & f & g & h) != 0
}
