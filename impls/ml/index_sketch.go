package ml

import (
	"math/bits"

	"github.com/mlam/mlam/impls/internal/packed"
)

// A sketcher makes the entries of tables. A word of one limb is its own entry. A
// longer one has its rank above a sketch, which rules out most words that do not
// fit: a few bits of each symbol or, if it is too long for that, its first bits.
type sketcher struct {
	bits      int // of a sketch
	perSymbol int // 0 for the first bits
}

const minBitsPerSymbol = 2

func newSketcher(c *packed.Codec, count int) sketcher {
	if c.Limbs == 1 {
		return sketcher{bits: 64}
	}
	s := sketcher{bits: 64 - bits.Len(uint(count))}
	if s.bits >= minBitsPerSymbol*c.Length {
		s.perSymbol = s.bits / c.Length
	}
	return s
}

// sketch returns the sketch of a row, or of a mask over one.
func (s *sketcher) sketch(c *packed.Codec, row []uint64) (sketch uint64) {
	if s.perSymbol == 0 {
		return row[0] & (1<<s.bits - 1)
	}
	size, width := uint64(1)<<s.perSymbol, uint(c.Width)&63
	for j, limb := range row {
		for range min(c.PerLimb, c.Length-j*c.PerLimb) {
			sketch, limb = sketch*size+limb&(size-1), limb>>width
		}
	}
	return sketch
}

func (s *sketcher) entries(c *packed.Codec, rows []uint64) []uint64 {
	if c.Limbs == 1 {
		return rows
	}
	entries := make([]uint64, len(rows)/c.Limbs)
	for rank := range entries {
		entries[rank] = uint64(rank)<<s.bits | s.sketch(c, c.Row(rows, rank))
	}
	return entries
}
