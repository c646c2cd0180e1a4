package kernel

import "runtime"

// MatchSlack is how many limbs past its range a match kernel may read.
const MatchSlack = 32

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
