package packed

import (
	"math/bits"

	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// Planes holds words bit by bit. A plane has one bit of every word, and then two summaries
// with a bit for each stretch of 512 words:
//
//	|word 0|word 1| … |word m-1|   |all of the stretch have a 1| …   |some have a 1| …
//
// The summaries rule out most stretches where neighbours are alike, as they are in lexicographic order.
type Planes struct {
	limbs        []uint64
	count        int // words
	planes       int
	wordLimbs    int // of a plane
	summaryLimbs int // of each of its summaries; 0 if there are few words
	stride       int // from one plane to the next
}

// StretchWords is how many words a Sieve tests, or skips, at once.
const StretchWords = 64 * kernel.StretchLimbs

// minSummarised is in words. To read the summaries costs as much as to sieve a few stretches.
const minSummarised = 16 * StretchWords

// LayOutPlanes returns Planes for count words of so many bits, with no words yet.
func LayOutPlanes(count, planes int) Planes {
	p := Planes{count: count, planes: planes, wordLimbs: CeilDiv(count, 64)}
	p.stride = p.wordLimbs
	if count >= minSummarised {
		stretches := CeilDiv(count, StretchWords)
		p.wordLimbs, p.summaryLimbs = stretches*kernel.StretchLimbs, CeilDiv(stretches, 64)
		lines := stretches + CeilDiv(2*p.summaryLimbs, kernel.StretchLimbs)
		p.stride = (lines | 1) * kernel.StretchLimbs // odd, so that the planes do not compete for one set of the cache
	}
	return p
}

// PlannedBytes returns what Store allocates.
func (p *Planes) PlannedBytes() float64 { return 8 * float64(p.stride) * float64(p.planes) }

// Bytes returns the heap that p holds.
func (p *Planes) Bytes() int { return heap.Of(p.limbs) }

// Store fills p. The bits of a word come in parts of partBits, which is at most 64, the first plane lowest.
func (p *Planes) Store(partBits int, part func(rank, index int) uint64) {
	p.limbs = make([]uint64, p.stride*max(1, p.planes)+kernel.StretchLimbs)
	for first := 0; first < p.count; first += 64 {
		for index := 0; index*partBits < p.planes; index++ {
			var square [64]uint64
			for i := range min(64, p.count-first) {
				square[i] = part(first+i, index)
			}
			transpose(&square)
			for bit, limb := range square[:min(partBits, p.planes-index*partBits)] {
				p.limbs[(index*partBits+bit)*p.stride+first/64] = limb
			}
		}
	}
	for plane := 0; plane < p.planes && p.summaryLimbs > 0; plane++ {
		p.summarise(p.limbs[plane*p.stride:])
	}
}

// transpose mirrors a square of bits, by swapping ever smaller squares across its diagonal.
func transpose(square *[64]uint64) {
	for size, mask := 32, uint64(1<<32-1); size > 0; size, mask = size/2, mask^mask<<(size/2) {
		for i := 0; i < 64; i = (i + size + 1) &^ size {
			swapped := (square[i&63]>>(size&63) ^ square[(i+size)&63]) & mask
			square[i&63] ^= swapped << (size & 63)
			square[(i+size)&63] ^= swapped
		}
	}
}

func (p *Planes) summarise(plane []uint64) {
	for stretch := range p.wordLimbs / kernel.StretchLimbs {
		all, some := ^uint64(0), uint64(0)
		for _, limb := range plane[stretch*kernel.StretchLimbs:][:kernel.StretchLimbs] {
			all, some = all&limb, some|limb
		}
		if ^all == 0 {
			plane[p.wordLimbs+stretch/64] |= 1 << (stretch % 64)
		}
		if some != 0 {
			plane[p.wordLimbs+p.summaryLimbs+stretch/64] |= 1 << (stretch % 64)
		}
	}
}

// Gather returns a word's bits in those of the first 64 planes that mask has.
func (p *Planes) Gather(rank int, mask uint64) (gathered uint64) {
	limbs, bit := p.limbs[rank/64:], uint64(1)<<(rank&63)
	for ; mask != 0; mask &= mask - 1 {
		present := -(limbs[bits.TrailingZeros64(mask)*p.stride] & bit) // has the top bit set, or none
		gathered |= mask & -mask & uint64(int64(present)>>63)
	}
	return gathered
}
