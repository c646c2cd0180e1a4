package ml

import (
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// Bitpacked is brute force on planes. Each of the ⌈log₂A⌉ bits of each position
// has a plane with that bit of all the words:
//
//	position 0, bit 0:  |word 0|word 1|word 2| … |word m-1|
//	position 0, bit 1:  |word 0|word 1|word 2| … |word m-1|
//
// A scan reads only planes that the query shows, 512 words at a time, and most
// such stretches fail within 16 planes. The first words are also kept as rows,
// since an early match is not worth setting up a scan. A word is short if it fits
// one limb. Long words are all kept as rows, where one is cheap to check and to read.
type Bitpacked struct {
	codec   packed.Codec
	count   int
	planes  packed.Planes  // empty if a scan would not get past the rows
	rows    []uint64       // of the first short words
	stripes packed.Stripes // of long words
}

// How many words a scan tests as rows before it turns to the planes. The definition takes as long for them as that turn does.
const (
	shortRowsFirst = 256
	longRowsFirst  = 128
)

// NewBitpacked stores set in planes.
func NewBitpacked(set *impls.Set, options ...impls.Option) (*Bitpacked, error) {
	m, rows := layOutBitpacked(set), min(set.Len(), shortRowsFirst)
	if err := impls.NewLimits(options...).Admit("the packed set", m.plannedBytes(rows)); err != nil {
		return nil, err
	}
	m.store(set, rows)
	return m, nil
}

func layOutBitpacked(set *impls.Set) *Bitpacked {
	m := &Bitpacked{codec: packed.NewCodec(set.Shape()), count: set.Len()}
	rowsFirst := shortRowsFirst
	if m.isLong() {
		m.stripes, rowsFirst = packed.LayOutStripes(set.Shape()), longRowsFirst
	}
	if m.count > rowsFirst {
		m.planes = packed.LayOutPlanes(m.count, m.codec.Length*m.codec.Width)
	}
	return m
}

func (m *Bitpacked) isLong() bool { return m.codec.Limbs > 1 }

func (m *Bitpacked) plannedBytes(shortRows int) float64 {
	if m.isLong() {
		return m.planes.PlannedBytes() + m.stripes.PlannedBytes(m.count)
	}
	return m.planes.PlannedBytes() + 8*float64(shortRows)
}

// store keeps so many rows if the words are short.
func (m *Bitpacked) store(set *impls.Set, shortRows int) {
	c := &m.codec
	limb := func(rank, index int) uint64 {
		value, _ := kernel.PackValidLimb(set.Word(rank)[index*c.PerLimb:min(c.Length, (index+1)*c.PerLimb)], c.Width)
		return value
	}
	m.planes.Store(c.PerLimb*c.Width, limb)
	if m.isLong() {
		m.stripes.Store(set)
		return
	}
	m.rows = make([]uint64, shortRows, shortRows+kernel.MatchSlack)
	for rank := range m.rows {
		m.rows[rank] = limb(rank, 0)
	}
}

// Retrieve implements [impls.Memory].
func (m *Bitpacked) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	var q question
	if err := m.ask(&q, dst, query); err != nil {
		return 0, err
	}
	return m.answer(dst, &q, m.first(&q, 0, m.count))
}

// Matches implements [impls.Lister].
func (m *Bitpacked) Matches(query impls.Word) (matches []impls.Word, err error) {
	var q question
	if err := m.ask(&q, query, query); err != nil {
		return nil, err
	}
	for rank := m.first(&q, 0, m.count); rank != none; rank = m.first(&q, rank+1, m.count) {
		word := make(impls.Word, len(query))
		m.read(word, &q, rank)
		matches = append(matches, word)
	}
	return matches, nil
}

// Bytes implements [impls.Memory].
func (m *Bitpacked) Bytes() int {
	return int(unsafe.Sizeof(*m)) + m.planes.Bytes() + heap.Of(m.rows) + m.stripes.Bytes()
}

// A question is a valid query. A short one is also packed. A long one is not, since most words fail long before its end.
type question struct {
	query        impls.Word
	value, known uint64
}

// ask validates query and fills in q.
func (m *Bitpacked) ask(q *question, dst, query impls.Word) error {
	c := &m.codec
	q.query = query
	if m.isLong() || len(query) != c.Length || len(dst) != c.Length {
		return c.CheckQuery(dst, query)
	}
	var successor int
	q.value, q.known, successor = kernel.PackLimb(query, c.Width)
	if successor > c.Alphabet {
		return c.CheckQuery(dst, query) // which names the symbol
	}
	return nil
}

func (m *Bitpacked) answer(dst impls.Word, q *question, rank int) (impls.Outcome, error) {
	if rank == none {
		return noMatch(dst, q.query)
	}
	m.read(dst, q, rank)
	return impls.Found, nil
}

// read writes into dst the word of a rank, which fits q.
func (m *Bitpacked) read(dst impls.Word, q *question, rank int) {
	switch c := &m.codec; {
	case m.isLong():
		m.stripes.Read(dst, rank)
	case rank < len(m.rows):
		kernel.UnpackLimb(dst, m.rows[rank], c.Width)
	default:
		erased := (1<<(c.Length*c.Width) - 1) &^ q.known
		kernel.UnpackLimb(dst, q.value|m.planes.Gather(rank, erased), c.Width)
	}
}
