// Package packed stores words in 64-bit limbs, ⌈log₂A⌉ bits a symbol.
//
//	A = 26:  |0000|sym 11|sym 10| … |sym 1|sym 0|
//	          63                               0
//
// No symbol straddles two limbs, and spare bits are zero. The limbs of one word
// are its row.
package packed

import (
	"math/bits"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// A Codec packs and unpacks the words of one shape.
type Codec struct {
	impls.Shape
	kernel.Lanes
	Width      int    // bits a symbol
	PerLimb    int    // symbols a limb
	Limbs      int    // limbs a word
	Ones       uint64 // the lowest bit of each lane
	SymbolMask uint64 // the first lane
	bitLimbs   int    // limbs of a word that hold 64 binary symbols
	laneOfBit  [64]uint8
}

// NewCodec returns the codec of a valid shape.
func NewCodec(shape impls.Shape) Codec {
	width := shape.SymbolBits()
	c := Codec{Shape: shape, Width: width, PerLimb: 64 / width, SymbolMask: 1<<width - 1}
	c.Limbs = CeilDiv(shape.Length, c.PerLimb)
	for lane := range c.PerLimb {
		c.Ones |= 1 << (lane * width)
	}
	for bit := range c.laneOfBit {
		c.laneOfBit[bit] = uint8(bit / width)
	}
	if width == 1 {
		c.bitLimbs = shape.Length / 64
	}
	c.High = c.Ones << (width - 1)
	c.Low = c.High - c.Ones
	return c
}

// CeilDiv returns ⌈a/b⌉.
func CeilDiv(a, b int) int { return (a + b - 1) / b }

// FirstLane returns the lowest lane in which limb, which is not zero, has a bit.
func (c *Codec) FirstLane(limb uint64) int { return int(c.laneOfBit[bits.TrailingZeros64(limb)&63]) }

// Lane returns the symbol in a lane of limb.
func (c *Codec) Lane(limb uint64, lane int) uint64 {
	return limb >> (lane * c.Width & 63) & c.SymbolMask
}

// Compare orders one-limb words lexicographically.
func (c *Codec) Compare(a, b uint64) int {
	lane := c.FirstLane(a ^ b)
	return int(c.Lane(a, lane)) - int(c.Lane(b, lane))
}

// PackQuery is CheckQuery, and Pack into q, whose rows have Limbs limbs. Packing
// finds the largest symbol on its way, so most queries are read only once.
func (c *Codec) PackQuery(q *Query, dst, query impls.Word) error {
	if len(query) != c.Length || len(dst) != c.Length {
		return c.CheckQuery(dst, query)
	}
	var maxSuccessor int
	if c.bitLimbs == 0 {
		maxSuccessor = kernel.PackLanes(q.Value, q.Known, query, c.Width, c.PerLimb)
	} else {
		maxSuccessor = kernel.MaxSuccessor(query)
		c.Pack(q.Value, q.Known, query)
	}
	if maxSuccessor > c.Alphabet {
		return c.CheckQuery(dst, query) // which names the symbol
	}
	return nil
}

// Pack packs a word into rows of Limbs limbs. The lanes of symbols that are not
// erased are full of ones in known; the others are zero in both rows.
func (c *Codec) Pack(value, known []uint64, word impls.Word) {
	if c.bitLimbs > 0 {
		kernel.PackBits(value[:c.bitLimbs], known, word)
	}
	if c.bitLimbs < c.Limbs {
		kernel.PackLanes(value[c.bitLimbs:c.Limbs], known[c.bitLimbs:c.Limbs], word[64*c.bitLimbs:c.Length], c.Width, c.PerLimb)
	}
}

// Unpack fills dst from a row.
func (c *Codec) Unpack(dst impls.Word, row []uint64) {
	if c.bitLimbs > 0 {
		kernel.UnpackBits(dst, row[:c.bitLimbs])
	}
	if c.bitLimbs < c.Limbs {
		kernel.UnpackLanes(dst[64*c.bitLimbs:c.Length], row[c.bitLimbs:c.Limbs], c.Width, c.PerLimb)
	}
}

// Rows packs a set, row after row, with slack for the kernels.
func (c *Codec) Rows(set *impls.Set) []uint64 {
	rows, known := make([]uint64, set.Len()*c.Limbs, set.Len()*c.Limbs+kernel.MatchSlack), make([]uint64, c.Limbs)
	for rank := range set.Len() {
		c.Pack(c.Row(rows, rank), known, set.Word(rank))
	}
	return rows
}

// Row returns the row of a rank from the result of Rows.
func (c *Codec) Row(rows []uint64, rank int) []uint64 { return rows[rank*c.Limbs:][:c.Limbs] }
