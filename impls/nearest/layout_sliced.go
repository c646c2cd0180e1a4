package nearest

import (
	"math/bits"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/packed"
)

// sliced is the layout for many short words where there is no vector code. It is up to GAIN times faster on those than
// columns, which spends a popcount on each word. A block of words has a plane for each bit of each position:
//
//	|position 0, bit 0|position 0, bit 1| … |position 1, bit 0| …
//
// The distances of a block are counted together in binary, a plane for each digit. The last block
// is filled up with copies of the last word.
type sliced struct {
	length, width int
	planes        []plane
}

// A plane has one bit for each word of a block. The compiler keeps a struct in registers, but not an array.
type plane struct{ a, b, c, d uint64 }

const (
	planeWords      = 4 * 64
	minSlicedWords  = 2 * planeWords // so that the filling is at most a third
	maxSlicedLength = 16             // on longer words, columns gains more by leaving blocks early
	distanceDigits  = 5              // enough for that length
)

func slicedBytes(c *packed.Codec, count int) float64 {
	return float64(unsafe.Sizeof(plane{})) * float64(packed.CeilDiv(count, planeWords)) * float64(c.Length*c.Width)
}

func newSliced(c *packed.Codec, set *impls.Set) layout {
	s := &sliced{length: c.Length, width: c.Width, planes: make([]plane, 0, packed.CeilDiv(set.Len(), planeWords)*c.Length*c.Width)}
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

// block returns the planes of the block that holds a rank.
func (s *sliced) block(rank int) []plane {
	size := s.length * s.width
	return s.planes[rank/planeWords*size:][:size]
}

func (s *sliced) scan(query impls.Word, best candidate, from, to int) candidate {
	for ; from < to && newCandidate(0, from) < best; from += planeWords {
		var digits [distanceDigits]plane
		block, shown := s.block(from), uint(0)
		for position, symbol := range query {
			if symbol != impls.Erased {
				shown++
				increment(digits[:bits.Len(shown)], differing(block[position*s.width:][:s.width], symbol))
			}
		}
		distance, closest := least(digits[:bits.Len(shown)])
		best = min(best, newCandidate(distance, from+closest.first()))
	}
	return best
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
	for i, digit := range digits {
		digits[i], words = digit.xor(words), digit.and(words)
	}
}

// least returns the least distance, and the words that have it.
func least(digits []plane) (distance int, words plane) {
	words = filled(^uint64(0))
	for i := len(digits) - 1; i >= 0; i-- {
		if farther := words.and(digits[i]); farther == words {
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

func (s *sliced) bytes() int { return int(unsafe.Sizeof(*s)) + heap.Of(s.planes) }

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
