package ml

import (
	"slices"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// Bitpacked is brute force on columns. Each position has a column with the
// symbols of all the words, ⌈log₂A⌉ bits each:
//
//	position 0:  |word 0|word 1|word 2| … |word m-1|
//	position 1:  |word 0|word 1|word 2| … |word m-1|
//
// A scan reads only columns that the query shows, hundreds of words at a time,
// and most stretches of words fail within the first two bytes' worth of them.
// Long words are also kept as rows, where one word is cheap to check and to read.
type Bitpacked struct {
	codec    packed.Codec
	heaviest impls.Word // the first word, if it is long: to test it is cheaper than to pack a query
	count    int
	columns  []uint64 // nil for a tiny set
	stride   int      // limbs a column
	group    int      // columns that it takes to rule out most stretches
	depth    int      // columns that a scan reads at most; rows settle the rest
	rows     []uint64 // nil for short words
}

const (
	shortWord  = 16 // symbols
	longRow    = 8  // limbs
	tinySet    = 64 // words
	filterBits = 15 // so many bits leave under one word in a stretch
	maxTerms   = 32
)

// NewBitpacked stores set in columns.
func NewBitpacked(set *impls.Set, options ...impls.Option) (*Bitpacked, error) {
	m := planBitpacked(set)
	withRows := m.codec.Limbs > 1 || m.codec.Length > shortWord || m.count <= tinySet
	if err := impls.NewLimits(options...).Admit("the packed set", m.plannedBytes(withRows)); err != nil {
		return nil, err
	}
	m.store(set, withRows)
	return m, nil
}

func planBitpacked(set *impls.Set) *Bitpacked {
	m := &Bitpacked{codec: packed.NewCodec(set.Shape()), count: set.Len()}
	m.group = packed.CeilDiv(filterBits, m.codec.Width)
	if m.count > tinySet {
		m.stride = packed.CeilDiv(m.count, m.codec.PerLimb)
	}
	return m
}

func (m *Bitpacked) plannedBytes(withRows bool) float64 {
	limbs := float64(m.stride) * float64(m.codec.Length)
	if withRows {
		limbs += float64(m.count) * float64(m.codec.Limbs)
	}
	return 8 * limbs
}

func (m *Bitpacked) store(set *impls.Set, withRows bool) {
	c := &m.codec
	if m.depth = maxTerms; withRows {
		m.rows, m.depth = c.Rows(set), max(8, maxTerms/c.Width)
	}
	if c.Width > 1 && c.Limbs > longRow {
		m.heaviest = slices.Clone(set.Word(0))
	}
	if m.stride == 0 {
		return
	}
	m.columns = make([]uint64, m.stride*c.Length+kernel.MatchSlack)
	across := make([]uint64, c.Length)
	for limb := range m.stride {
		clear(across)
		for lane := range min(c.PerLimb, m.count-limb*c.PerLimb) {
			for position, symbol := range set.Word(limb*c.PerLimb + lane) {
				across[position] |= uint64(symbol) << (lane * c.Width & 63)
			}
		}
		for position, symbols := range across {
			m.columns[position*m.stride+limb] = symbols
		}
	}
}

// Retrieve implements [impls.Memory].
func (m *Bitpacked) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.codec.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	if m.tryHeaviest(dst, query) {
		return impls.Found, nil
	}
	return m.answer(dst, query, m.first(query, 0, m.count))
}

func (m *Bitpacked) tryHeaviest(dst, query impls.Word) bool {
	return m.heaviest != nil && kernel.Fits(m.heaviest, query) && copy(dst, m.heaviest) > 0
}

// Matches implements [impls.Lister].
func (m *Bitpacked) Matches(query impls.Word) (matches []impls.Word, err error) {
	if err := m.codec.CheckQuery(query, query); err != nil {
		return nil, err
	}
	var room packed.Room
	defer room.Release()
	var q packed.Query
	q.Value, q.Known = room.Pack(&m.codec, query)
	for rank := m.scan(&q, 0, m.count); rank != none; rank = m.scan(&q, rank+1, m.count) {
		word := make(impls.Word, len(query))
		m.read(word, rank)
		matches = append(matches, word)
	}
	return matches, nil
}

// Bytes implements [impls.Memory].
func (m *Bitpacked) Bytes() int {
	return int(unsafe.Sizeof(*m)) + 8*(cap(m.columns)+cap(m.rows)) + 2*cap(m.heaviest)
}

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
	var room [maxTerms]kernel.Term
	terms := m.terms(room[:0:m.depth], q)
	if len(terms) == 0 {
		return from
	}
	end := packed.CeilDiv(to, c.PerLimb)
	for limb := from / c.PerLimb; ; limb++ {
		var lanes uint64
		if limb, lanes = kernel.FirstMatch(m.columns, terms, m.group, c.Lanes, limb, end); limb >= end {
			return none
		}
		for ; lanes != 0; lanes &= lanes - 1 {
			rank := limb*c.PerLimb + c.FirstLane(lanes)
			if rank >= from && rank < to && (len(terms) < m.depth || q.Fits(c.Row(m.rows, rank))) {
				return rank
			}
		}
	}
}

// scanRows looks at the first few words from from on, up to end. It returns end or more if none fits.
func (m *Bitpacked) scanRows(q *packed.Query, from, to int) (rank, end int) {
	c := &m.codec
	if c.Limbs == 1 && from < to {
		end = min(to, from+4*tinySet)
		return from + kernel.FirstMasked(m.rows[from:end], q.Value[0], q.Known[0]), end
	}
	end = min(to, from+tinySet)
	for rank = from; rank < end; rank++ {
		if m.rows[rank*c.Limbs]&q.Known[0] == q.Value[0] && q.Fits(c.Row(m.rows, rank)) {
			break
		}
	}
	return rank, end
}

// terms appends a term for each symbol that q shows, until terms is full.
func (m *Bitpacked) terms(terms []kernel.Term, q *packed.Query) []kernel.Term {
	c := &m.codec
	for j, known := range q.Known {
		for shown := known & c.Ones; shown != 0; shown &= shown - 1 {
			if len(terms) == cap(terms) {
				return terms
			}
			lane := c.FirstLane(shown)
			terms = append(terms, kernel.Term{Offset: (j*c.PerLimb + lane) * m.stride, Pattern: c.Lane(q.Value[j], lane) * c.Ones})
		}
	}
	return terms
}

func (m *Bitpacked) answer(dst, query impls.Word, rank int) (impls.Outcome, error) {
	if rank == none {
		return noMatch(dst, query)
	}
	m.read(dst, rank)
	return impls.Found, nil
}

// read writes the word of a rank into dst.
func (m *Bitpacked) read(dst impls.Word, rank int) {
	c := &m.codec
	if m.rows != nil {
		c.Unpack(dst, c.Row(m.rows, rank))
		return
	}
	limb, lane := rank/c.PerLimb, rank%c.PerLimb
	for position := range dst {
		dst[position] = impls.Symbol(c.Lane(m.columns[position*m.stride+limb], lane))
	}
}
