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
	bulk       int    // limbs that the kernels can take at once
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
	if c.Limbs > 2 || c.Limbs == 2 && width != 8 { // bytes are quick enough in Go
		c.bulk = (shape.Length - (4-c.PerLimb%4)%4) / c.PerLimb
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

// Less reports whether one-limb word a comes before b in lexicographic order.
func (c *Codec) Less(a, b uint64) bool {
	lane := c.FirstLane(a ^ b)
	return c.Lane(a, lane) < c.Lane(b, lane)
}

// PackLimb is Pack for a word of one limb.
func (c *Codec) PackLimb(word impls.Word) (value, known uint64) {
	switch {
	case c.Width == 8 && len(word) == 8:
		value, known, _ = PackBytes(word)
	case len(word) == 64:
		var v, k [1]uint64
		kernel.PackBits(v[:], k[:], word)
		value, known = v[0], k[0]
	default:
		value, known = kernel.PackLimb(word, c.Width)
	}
	return value, known
}

// PackBytes is PackLimb for eight symbols of eight bits. It is lossless unless one has more.
func PackBytes(symbols impls.Word) (value, known uint64, lossless bool) {
	a, b := kernel.LoadFour(symbols), kernel.LoadFour(symbols[4:])
	value, erased := lowBytes(a)|lowBytes(b)<<32, lowBytes(a>>8)|lowBytes(b>>8)<<32
	return value &^ erased, ^erased, erased == erased&value&0x0101_0101_0101_0101*0xFF && erased&^value == 0
}

// UnpackBytes is UnpackLimb for eight symbols of eight bits.
func UnpackBytes(dst impls.Word, limb uint64) {
	kernel.StoreFour(dst, widenBytes(limb&0xFFFF_FFFF))
	kernel.StoreFour(dst[4:], widenBytes(limb>>32))
}

func lowBytes(four uint64) uint64 {
	four &= 0xFF * kernel.EachOfFour
	four = (four | four>>8) & kernel.EvenOfFour
	return uint64(uint32(four | four>>16))
}

func widenBytes(four uint64) uint64 {
	four = (four | four<<16) & kernel.EvenOfFour
	return (four | four<<8) & (0xFF * kernel.EachOfFour)
}

// UnpackLimb is Unpack for a word of one limb.
func (c *Codec) UnpackLimb(dst impls.Word, limb uint64) {
	switch {
	case c.Width == 8 && len(dst) == 8:
		UnpackBytes(dst, limb)
	case len(dst) == 64:
		kernel.UnpackBits(dst, []uint64{limb})
	default:
		kernel.UnpackLimb(dst, limb, c.Width)
	}
}

// Pack packs a word into rows of Limbs limbs. The lanes of symbols that are not
// erased are full of ones in known; the others are zero in both rows.
func (c *Codec) Pack(value, known []uint64, word impls.Word) {
	if c.bulk > 0 && c.Width == 1 {
		kernel.PackBits(value[:c.bulk], known, word)
	} else if c.bulk > 0 {
		kernel.PackLanes(value[:c.bulk], known, word, c.Width, c.PerLimb)
	}
	for j := c.bulk; j < c.Limbs; j++ {
		value[j], known[j] = c.PackLimb(word[j*c.PerLimb : min(len(word), (j+1)*c.PerLimb)])
	}
}

// Unpack fills dst from a row.
func (c *Codec) Unpack(dst impls.Word, row []uint64) {
	if c.bulk > 0 && c.Width == 1 {
		kernel.UnpackBits(dst, row[:c.bulk])
	} else if c.bulk > 0 {
		kernel.UnpackLanes(dst, row[:c.bulk], c.Width, c.PerLimb)
	}
	for j := c.bulk; j < c.Limbs; j++ {
		c.UnpackLimb(dst[j*c.PerLimb:min(len(dst), (j+1)*c.PerLimb)], row[j])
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
