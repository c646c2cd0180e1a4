package ml

import (
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// first is scan for a query that is not yet packed.
func (m *Bitpacked) first(query impls.Word, from, to int) int {
	var room packed.Room
	defer room.Release()
	var q packed.Query
	q.Value, q.Known = room.Pack(&m.codec, query)
	return m.scan(&q, from, to)
}

// scan returns the first rank in [from, to) whose word fits q, or none.
func (m *Bitpacked) scan(q *packed.Query, from, to int) int {
	c := &m.codec
	if m.rows != nil { // an early match is not worth setting up a scan
		rank, end := m.scanRows(q, from, to)
		if rank < end {
			return rank
		}
		from = end
	}
	if from >= to {
		return none
	}
	var buffer [maxTerms]kernel.Term
	terms := m.terms(buffer[:0:m.depth], q)
	if len(terms) == 0 {
		return from
	}
	for limbs := packed.CeilDiv(to, c.PerLimb); from < to; {
		start := from / c.PerLimb
		limb, lanes := kernel.FirstMatch(m.columns, terms, m.group, c.Lanes, start, limbs)
		for ; limb < limbs && lanes != 0; lanes &= lanes - 1 {
			rank := limb*c.PerLimb + c.FirstLane(lanes)
			if rank >= from && rank < to && (len(terms) < m.depth || q.Fits(c.Row(m.rows, rank))) {
				return rank
			}
		}
		from = (limb + 1) * c.PerLimb
		if limb == start && m.rows != nil { // the columns rule out little here
			rank, end := m.scanRows(q, from, to)
			if rank < end {
				return rank
			}
			from = end
		}
	}
	return none
}

// How many words scanRows looks at: the kernel takes those of one limb faster.
const (
	shortRowsAtOnce = 256
	longRowsAtOnce  = 64
)

// scanRows looks at the first few words from from on, up to end. It returns end or more if none fits.
func (m *Bitpacked) scanRows(q *packed.Query, from, to int) (rank, end int) {
	c := &m.codec
	if c.Limbs == 1 && from < to {
		end = min(to, from+shortRowsAtOnce)
		return from + kernel.FirstMasked(m.rows[from:end], q.Value[0], q.Known[0]), end
	}
	end = min(to, from+longRowsAtOnce)
	for rank = from; rank < end; rank++ {
		if m.rows[rank*c.Limbs]&q.Known[0] == q.Value[0] && q.Fits(c.Row(m.rows, rank)) {
			break
		}
	}
	return rank, end
}

// terms appends a term for each symbol that q shows, the selective ones first, until terms is full.
func (m *Bitpacked) terms(terms []kernel.Term, q *packed.Query) []kernel.Term {
	c := &m.codec
	for _, others := range [...]uint64{0, c.Ones} {
		for j, known := range q.Known {
			for shown := known & (m.selective[j] ^ others); shown != 0; shown &= shown - 1 {
				if len(terms) == cap(terms) {
					return terms
				}
				lane := c.FirstLane(shown)
				terms = append(terms, kernel.Term{Offset: (j*c.PerLimb + lane) * m.stride, Pattern: c.Lane(q.Value[j], lane) * c.Ones})
			}
		}
	}
	return terms
}

// selectivePositions marks, by the lowest bit of its lane, each position that has at
// least half the information of the best, to judge by a sample of pairs of words.
// That leaves out such things as a prefix that most words share.
func selectivePositions(c *packed.Codec, set *impls.Set) []uint64 {
	const pairs = 64
	apart := set.Len() * 5 / 13 // near 1/φ² of the set, so that no short period in it lines the pairs up
	agreements := make([]int32, c.Length)
	for pair := range pairs {
		rank := pair * set.Len() / pairs
		a, b := set.Word(rank), set.Word((rank+apart)%set.Len())
		for position := range agreements {
			if a[position] == b[position] {
				agreements[position]++
			}
		}
	}
	fewest, selective := max(1, slices.Min(agreements)), make([]uint64, c.Limbs)
	for position, count := range agreements {
		if count*count <= fewest*pairs {
			selective[position/c.PerLimb] |= 1 << (position % c.PerLimb * c.Width)
		}
	}
	return selective
}
