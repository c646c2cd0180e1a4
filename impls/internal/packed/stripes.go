package packed

import (
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// Stripes holds words of four symbols or more as the striped rows of package kernel. A query meets
// them as it is, so a long one that fails early is never read to its end.
type Stripes struct {
	rows          []uint64
	length, width int
	stripe        int // symbols
	fields        int // stripes a block
	limbs         int // a row
}

const laneBits, lanesPerLimb = 16, 4

// LayOutStripes returns Stripes for a shape, with no words yet.
func LayOutStripes(shape impls.Shape) Stripes {
	s := Stripes{length: shape.Length, width: shape.SymbolBits(), stripe: kernel.LongStripe, fields: laneBits / shape.SymbolBits()}
	if s.length < kernel.LongStripe {
		s.stripe = kernel.ShortStripe
	}
	s.limbs = CeilDiv(s.length, s.stripe*s.fields) * s.stripe / lanesPerLimb
	return s
}

// PlannedBytes returns what Store allocates for so many words.
func (s *Stripes) PlannedBytes(count int) float64 { return 8 * float64(s.limbs) * float64(count) }

// Bytes returns the heap that s holds.
func (s *Stripes) Bytes() int { return heap.Of(s.rows) }

// Store fills s with a set.
func (s *Stripes) Store(set *impls.Set) {
	s.rows = make([]uint64, set.Len()*s.limbs)
	fours := make([]four, CeilDiv(s.length, s.stripe)*s.stripe/lanesPerLimb)
	for i := range fours {
		fours[i] = s.fourOf(i*lanesPerLimb/s.stripe, i*lanesPerLimb%s.stripe)
	}
	for rank := range set.Len() {
		row, word := s.row(rank), set.Word(rank)
		for _, f := range fours {
			row[f.limb] |= kernel.LoadFour(word[f.start:]) << f.shift
		}
	}
}

// A four is where a row has the four symbols from start on.
type four struct {
	start, limb int
	shift       uint8
}

func (s *Stripes) stripeStart(stripe int) int { return min(stripe*s.stripe, s.length-s.stripe) }

// fourOf returns the four that has a lane of a stripe.
func (s *Stripes) fourOf(stripe, lane int) four {
	block := int(uint32(stripe) / uint32(s.fields))
	return four{
		start: s.stripeStart(stripe) + lane&^(lanesPerLimb-1),
		limb:  (block*s.stripe + lane) / lanesPerLimb,
		shift: uint8((stripe - block*s.fields) * s.width),
	}
}

// fourAt returns a four that has a position.
func (s *Stripes) fourAt(position int) four {
	stripe := position / kernel.LongStripe
	if s.stripe == kernel.ShortStripe {
		stripe = position / kernel.ShortStripe
	}
	return s.fourOf(stripe, position-s.stripeStart(stripe))
}

func (s *Stripes) row(rank int) []uint64 { return s.rows[rank*s.limbs:][:s.limbs] }

// Symbol returns one symbol of a word.
func (s *Stripes) Symbol(rank, position int) impls.Symbol {
	f := s.fourAt(position)
	return impls.Symbol(s.row(rank)[f.limb] >> f.shift >> (laneBits * (position - f.start)) & (1<<s.width - 1))
}

// Read writes a word into dst.
func (s *Stripes) Read(dst impls.Word, rank int) {
	kernel.Unstripe(dst, s.row(rank), s.width, s.fields)
}

// FirstClash returns the first position at which a word does not fit query, or len(query) if it fits.
func (s *Stripes) FirstClash(rank int, query impls.Word) int {
	return kernel.FirstClash(s.row(rank), query, s.width, s.fields)
}

// First returns the first rank in [from, to) whose word fits query, or else to.
// Where one word has failed, it tests the next ones first, which takes one load each.
func (s *Stripes) First(query impls.Word, from, to int) int {
	for from < to {
		clash := s.FirstClash(from, query)
		if clash == len(query) {
			break
		}
		f := s.fourAt(clash)
		value, known := kernel.ShownOfFour(query[f.start:], s.width)
		value, known = value<<(f.shift&63), known<<(f.shift&63)
		from++
		for at := from*s.limbs + f.limb; from < to && s.rows[at]&known != value; at += s.limbs {
			from++
		}
	}
	return from
}
