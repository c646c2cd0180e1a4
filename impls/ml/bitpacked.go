package ml

import (
	"slices"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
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
	codec     packed.Codec
	heaviest  impls.Word // the first word, if it is long: to test it is cheaper than to pack a query
	count     int
	columns   []uint64 // nil for a tiny set
	stride    int      // limbs a column
	group     int      // columns that it takes to rule out most stretches
	depth     int      // columns that a scan reads at most; rows settle the rest
	selective []uint64 // a row that marks the positions whose columns rule out the most
	rows      []uint64 // nil for short words
}

const (
	shortWord  = 16 // symbols: a longer word is also kept as a row
	longRow    = 8  // limbs: past that, the heaviest word is tested before a query is packed
	tinySet    = 64 // words: so few are kept only as rows
	filterBits = 15 // so many bits leave under one word in a stretch
	maxTerms   = 32 // columns that any scan reads
	depthBits  = 32 // of a word, that a scan reads from columns if rows can settle the rest
	minDepth   = 8  // columns
)

// NewBitpacked stores set in columns.
func NewBitpacked(set *impls.Set, options ...impls.Option) (*Bitpacked, error) {
	m := layOutBitpacked(set)
	withRows := m.codec.Limbs > 1 || m.codec.Length > shortWord || m.count <= tinySet
	if err := impls.NewLimits(options...).Admit("the packed set", m.plannedBytes(withRows)); err != nil {
		return nil, err
	}
	m.store(set, withRows)
	return m, nil
}

func layOutBitpacked(set *impls.Set) *Bitpacked {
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
		limbs += float64(m.count+1) * float64(m.codec.Limbs)
	}
	return 8*limbs + 2*float64(m.codec.Length)
}

func (m *Bitpacked) store(set *impls.Set, withRows bool) {
	c := &m.codec
	m.depth = maxTerms
	if withRows {
		m.rows, m.depth = c.Rows(set), max(minDepth, depthBits/c.Width)
	}
	if c.Width > 1 && c.Limbs > longRow {
		m.heaviest = slices.Clone(set.Word(0))
	}
	if m.stride == 0 {
		return
	}
	m.columns = make([]uint64, m.stride*c.Length+kernel.MatchSlack)
	m.selective = selectivePositions(c, set)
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
	if m.heaviest != nil && kernel.Fits(m.heaviest, query) {
		copy(dst, m.heaviest)
		return impls.Found, nil
	}
	return m.answer(dst, query, m.first(query, 0, m.count))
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
	return int(unsafe.Sizeof(*m)) + heap.Of(m.columns) + heap.Of(m.rows) + heap.Of(m.selective) + heap.Of(m.heaviest)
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
