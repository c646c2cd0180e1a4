package nearest

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/packed"
)

// sliced is a layout for machines without vector code. On the sets that suit it, it is 1.2 to 5.6 times
// faster there than columns. A block of words has a plane for each bit of each position:
//
//	|position 0, bit 0|position 0, bit 1| … |position 1, bit 0| …
//
// The distances of a block are counted together in binary, a plane for each digit. The last block
// is filled up with copies of the last word.
type sliced struct {
	length, width int
	planes        []plane
	varying       []int // the positions at which some words differ
}

// A plane has one bit for each word of a block. The compiler keeps a struct in registers, but not an array.
type plane struct{ a, b, c, d uint64 }

const planeWords = 4 * 64

// suitsSliced reports whether there are many words, and they are short or their symbols are wide.
// On other words, a popcount of columns serves enough symbols to be as fast.
func suitsSliced(c *packed.Codec, count int) bool {
	const (
		minWords  = 2 * planeWords // so that the filling is at most a third
		maxLength = 16
		minWidth  = 7
	)
	return count >= minWords && (c.Length <= maxLength || c.Width >= minWidth)
}

func slicedBytes(c *packed.Codec, count int) float64 {
	return float64(unsafe.Sizeof(plane{})) * float64(packed.CeilDiv(count, planeWords)) * float64(c.Length*c.Width)
}

func newSliced(c *packed.Codec, set *impls.Set) layout {
	s := &sliced{length: c.Length, width: c.Width, varying: varyingPositions(set)}
	s.planes = make([]plane, 0, packed.CeilDiv(set.Len(), planeWords)*c.Length*c.Width)
	var symbols [planeWords]impls.Symbol
	for first := 0; first < set.Len(); first += planeWords {
		for position := range s.length {
			for i := range symbols {
				symbols[i] = set.Word(min(first+i, set.Len()-1))[position]
			}
			for bit := range s.width {
				s.planes = append(s.planes, newPlane(&symbols, bit))
			}
		}
	}
	return s
}

func varyingPositions(set *impls.Set) (positions []int) {
	for position, first := range set.Word(0) {
		for rank := range set.Len() {
			if set.Word(rank)[position] != first {
				positions = append(positions, position)
				break
			}
		}
	}
	return positions
}

// block returns the planes of the block that holds a rank.
func (s *sliced) block(rank int) []plane {
	size := s.length * s.width
	return s.planes[rank/planeWords*size:][:size]
}

func (s *sliced) scan(query impls.Word, best candidate, from, to int) candidate {
	const maxDigits = 21 // of impls.MaxLength
	var digits [maxDigits]plane
	for ; from < to && newCandidate(0, from) < best; from += planeWords {
		best = min(best, s.scanBlock(query, best, from, digits[:bits.Len(uint(s.length))]))
	}
	return best
}

// scanBlock returns the least word of the block that starts at from, or noCandidate once none can be less than best.
func (s *sliced) scanBlock(query impls.Word, best candidate, from int, digits []plane) candidate {
	const positionsPerTest = 8
	clear(digits)
	block, counted := s.block(from), uint(0)
	for _, position := range s.varying {
		if query[position] == impls.Erased {
			continue
		}
		counted++
		increment(digits[:bits.Len(counted)], differing(block[position*s.width:][:s.width], query[position]))
		if counted%positionsPerTest == 0 && int(counted) >= best.distance() {
			if distance, _ := least(digits); newCandidate(distance, from) >= best {
				return noCandidate
			}
		}
	}
	distance, closest := least(digits[:bits.Len(counted)])
	return newCandidate(distance, from+closest.first())
}

// differing returns the words that do not have symbol, given the planes of one position.
func differing(planes []plane, symbol impls.Symbol) (words plane) {
	for _, p := range planes {
		words = words.or(p.xor(filled(-uint64(symbol & 1))))
		symbol >>= 1
	}
	return words
}

// increment adds 1 to the distances of some words.
func increment(digits []plane, words plane) {
	const busyDigits = 3 // below which some word nearly always carries, so that a test would not pay
	for i, digit := range digits {
		digits[i], words = digit.xor(words), digit.and(words)
		if i >= busyDigits && words == (plane{}) {
			return
		}
	}
}

// least returns the least distance, and the words that have it.
func least(digits []plane) (distance int, words plane) {
	words = filled(^uint64(0))
	for i, digit := range slices.Backward(digits) {
		if farther := words.and(digit); farther == words {
			distance += 1 << i
		} else {
			words = words.xor(farther)
		}
	}
	return distance, words
}

func (s *sliced) read(dst impls.Word, rank int) {
	block := s.block(rank)
	for position := range dst {
		dst[position] = 0
		for bit, p := range block[position*s.width:][:s.width] {
			dst[position] |= impls.Symbol(p.limbs()[rank%planeWords/64]>>(rank%64)&1) << bit
		}
	}
}

func (s *sliced) blockWords() int { return planeWords }

func (s *sliced) bytes() int { return int(unsafe.Sizeof(*s)) + heap.Of(s.planes) + heap.Of(s.varying) }

// newPlane gathers one bit of each symbol.
func newPlane(symbols *[planeWords]impls.Symbol, bit int) (p plane) {
	for i := 63; i >= 0; i-- {
		take := func(limb int) uint64 { return uint64(symbols[64*limb+i]) >> (bit & 63) & 1 }
		p = plane{a: p.a<<1 | take(0), b: p.b<<1 | take(1), c: p.c<<1 | take(2), d: p.d<<1 | take(3)}
	}
	return p
}

func filled(limb uint64) plane { return plane{a: limb, b: limb, c: limb, d: limb} }
func (p plane) and(q plane) plane {
	return plane{a: p.a & q.a, b: p.b & q.b, c: p.c & q.c, d: p.d & q.d}
}
func (p plane) or(q plane) plane {
	return plane{a: p.a | q.a, b: p.b | q.b, c: p.c | q.c, d: p.d | q.d}
}
func (p plane) xor(q plane) plane {
	return plane{a: p.a ^ q.a, b: p.b ^ q.b, c: p.c ^ q.c, d: p.d ^ q.d}
}
func (p plane) limbs() [4]uint64 { return [4]uint64{p.a, p.b, p.c, p.d} }

// first returns the first word of a plane that is not empty.
func (p plane) first() (word int) {
	limbs := p.limbs()
	for limbs[word/64] == 0 {
		word += 64
	}
	return word + bits.TrailingZeros64(limbs[word/64])
}
