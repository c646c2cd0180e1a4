package ml

import (
	"math/bits"

	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// first returns the first rank in [from, to) whose word fits q, or none.
func (m *Bitpacked) first(q *question, from, to int) int {
	end := min(to, from+longRowsFirst)
	if !m.isLong() {
		end = min(to, from+shortRowsFirst, max(from, len(m.rows)))
	}
	if rank := m.firstInRows(q, from, end); rank != none || end >= to {
		return rank
	}
	return m.firstInPlanes(q, end, to)
}

// firstInRows is first, for words that are kept as rows.
func (m *Bitpacked) firstInRows(q *question, from, to int) (rank int) {
	switch {
	case from >= to:
		return none
	case m.isLong():
		rank = m.stripes.First(q.query, from, to)
	default:
		rank = from + kernel.FirstMasked(m.rows[from:to], q.value, q.known)
	}
	if rank >= to {
		return none
	}
	return rank
}

// firstInPlanes is first, for a set that has planes. The sieve takes all that a short query shows. Of a long one it
// takes a part, and then a bit for each word that passes but does not fit. So it comes to ask what tells these words apart.
func (m *Bitpacked) firstInPlanes(q *question, from, to int) int {
	var sieve packed.Sieve
	sieve.Planes = &m.planes
	if m.isLong() {
		m.requireSome(&sieve, q, to-from)
	} else {
		sieve.RequireAll(q.value, q.known)
	}
	for rank := sieve.Next(from, to); rank < to; rank = sieve.Next(rank+1, to) {
		if !m.isLong() {
			return rank
		}
		position := m.stripes.FirstClash(rank, q.query)
		if position == len(q.query) {
			return rank
		}
		symbol := q.query[position]
		bit := bits.TrailingZeros16(uint16(symbol ^ m.stripes.Symbol(rank, position)))
		sieve.Tighten(position*m.codec.Width+bit, uint64(symbol>>bit))
	}
	return none
}

// spareTerms more than log₂m leave few random words that pass a sieve and do not fit.
const spareTerms = 7

// requireSome gives sieve bits of the first symbols that q shows, for a scan of so many words. It takes one bit of each
// before a second, since similar words differ in few symbols, and neighbours start at different bits, since they may be
// copies of each other. It looks at no more symbols than there are words.
func (m *Bitpacked) requireSome(sieve *packed.Sieve, q *question, words int) {
	const lowBits = 4 // of a symbol, which vary the most
	var positions [packed.MaxTerms]int32
	width, left := m.codec.Width, bits.Len(uint(words))+spareTerms
	shown := kernel.Shown(positions[:], q.query[:min(len(q.query), words)], left)
	for round := 0; round < width && left > 0; round++ {
		for i, position := range positions[:min(shown, left)] {
			bit := round + min(i%lowBits, width-1)
			if bit >= width {
				bit -= width
			}
			sieve.Require(int(position)*width+bit, uint64(q.query[position]>>bit))
		}
		left -= shown
	}
}
