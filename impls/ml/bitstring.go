package ml

import (
	"math/bits"
	"slices"

	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// A bitString is a sequence of bits, the lowest of each limb first.
// It has a limb to spare, so that any field is read without a branch.
type bitString []uint64

func newBitString(length int) bitString { return make(bitString, length/64+2) }

// from returns the 64 bits from at on.
func (s bitString) from(at int) uint64 { return kernel.BitsFrom(s, at) }

// or sets the bits from at on that value has.
func (s bitString) or(at int, value uint64) {
	limb, shift := uint(at)/64, uint(at)%64
	s[limb] |= value << shift
	s[limb+1] |= value >> 1 >> (63 - shift)
}

// skip returns the position just after the count-th one from at on, or the
// count-th zero if invert is all ones. There must be so many.
func (s bitString) skip(at, count int, invert uint64) int {
	if count == 0 {
		return at
	}
	window := s.from(at) ^ invert
	for ones := bits.OnesCount64(window); ones < count; ones = bits.OnesCount64(window) {
		at, count = at+64, count-ones
		window = s.from(at) ^ invert
	}
	for half := 32; half > 0; half /= 2 {
		if ones := bits.OnesCount64(window << (64 - half)); ones < count {
			at, count, window = at+half, count-ones, window>>half
		}
	}
	return at + 1
}

// unary codes a rising list of values: a one for each member, and a zero for
// each step up in value.
type unary struct {
	code   bitString
	before []uint32 // how many members are below each multiple of sampleStep
}

const sampleStep = 512

// newUnary codes count values below limit. It calls value once for each, in order.
func newUnary(count, limit int, value func(place int) int) unary {
	u := unary{code: newBitString(count + limit), before: make([]uint32, limit/sampleStep+2)}
	for place := range count {
		v := value(place)
		u.code.or(place+v, 1)
		u.before[v/sampleStep+1]++
	}
	for i := 1; i < len(u.before); i++ {
		u.before[i] += u.before[i-1]
	}
	return u
}

func (u *unary) bytes() int { return heap.Of(u.code) + heap.Of(u.before) }

// bound returns a place before which lie all members up to value, and few others.
func (u *unary) bound(value int) int { return int(u.before[value/sampleStep+1]) }

// A unaryCursor has passed place ones and value zeros. It only moves forward.
type unaryCursor struct{ place, value int }

// seek moves to the first member that is value or more.
func (u *unary) seek(c unaryCursor, value int) unaryCursor {
	if sample := value / sampleStep; sample*sampleStep > c.value {
		c = unaryCursor{place: int(u.before[sample]), value: sample * sampleStep}
	}
	return unaryCursor{place: u.code.skip(c.place+c.value, value-c.value, ^uint64(0)) - value, value: value}
}

// pass moves just past the member at place, so that the cursor has its value.
func (u *unary) pass(c unaryCursor, place int) unaryCursor {
	if place >= u.bound(c.value) {
		next, _ := slices.BinarySearch(u.before, uint32(place+1))
		c = unaryCursor{place: int(u.before[next-1]), value: (next - 1) * sampleStep}
	}
	return unaryCursor{place: place + 1, value: u.code.skip(c.place+c.value, place+1-c.place, 0) - place - 1}
}
