package kernel

import "runtime"

// MatchSlack is how many limbs past its range a match kernel may read.
const MatchSlack = 32

// A Term asks that the lanes of the column at Offset equal those of Pattern.
type Term = struct {
	Offset  int
	Pattern uint64
}

// FirstMatch returns the first limb index from from on at which some lane meets
// all the terms, and the top bit of each such lane. An index of to or more means
// that there is none before to. It gives up on a stretch of limbs once all their
// lanes have failed, and checks for that after every group terms. There must be
// at least one term.
func FirstMatch(columns []uint64, terms []Term, group int, lanes Lanes, from, to int) (at int, matches uint64) {
	if useAVX2 {
		return firstMatchAVX2(columns, terms, group, lanes.Low, lanes.High, from, to)
	}
	return firstMatch(columns, terms, group, lanes, from, to)
}

func firstMatch(columns []uint64, terms []Term, group int, lanes Lanes, from, to int) (at int, matches uint64) {
stretches:
	for at = from; at < to; at += 8 {
		var a, b, c, d, e, f, g, h uint64 // where each of eight limbs differs
		for rest := terms; len(rest) > 0; {
			count := min(group, len(rest))
			for _, term := range rest[:count] {
				limbs, p := (*[8]uint64)(columns[term.Offset+at:]), term.Pattern
				a, b, c, d = a|(limbs[0]^p), b|(limbs[1]^p), c|(limbs[2]^p), d|(limbs[3]^p)
				e, f, g, h = e|(limbs[4]^p), f|(limbs[5]^p), g|(limbs[6]^p), h|(limbs[7]^p)
			}
			rest = rest[count:]
			if lanes.NonZero(a)&lanes.NonZero(b)&lanes.NonZero(c)&lanes.NonZero(d)&
				lanes.NonZero(e)&lanes.NonZero(f)&lanes.NonZero(g)&lanes.NonZero(h) == lanes.High {
				continue stretches
			}
		}
		for i, differs := range [...]uint64{a, b, c, d, e, f, g, h} {
			if matches := lanes.High &^ lanes.NonZero(differs); matches != 0 {
				return at + i, matches
			}
		}
	}
	return at, 0
}

// FirstMasked returns the first i with limbs[i]&mask == value, or else
// len(limbs) or more. The array must go on for MatchSlack limbs past the slice.
func FirstMasked(limbs []uint64, value, mask uint64) int {
	if useAVX2 {
		return firstMaskedAVX2(limbs, value, mask)
	}
	return firstMasked(limbs, value, mask)
}

func firstMasked(limbs []uint64, value, mask uint64) int {
	for i, limb := range limbs {
		if limb&mask == value {
			return i
		}
	}
	return len(limbs)
}

// Prefetch starts to load what FirstMasked would read first. It has no other effect.
func Prefetch(limbs []uint64) {
	if useAVX2 {
		prefetchAVX2(limbs)
		return
	}
	const lineLimbs = 8 // in a cache line
	var sum uint64
	for i := 0; i < min(len(limbs), MatchSlack); i += lineLimbs {
		sum += limbs[i]
	}
	runtime.KeepAlive(sum)
}
