package nearest

import (
	"context"
	"math/bits"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// Bitpacked measures sixteen packed words at a time by popcount, and leaves a
// block as soon as all its words are farther than the best so far.
type Bitpacked struct {
	codec   packed.Codec
	count   int
	columns packed.Columns
}

// NewBitpacked stores set packed.
func NewBitpacked(set *impls.Set, options ...impls.Option) (*Bitpacked, error) {
	m := &Bitpacked{codec: packed.NewCodec(set.Shape()), count: set.Len()}
	if err := impls.NewLimits(options...).Admit("the packed set", packed.ColumnBytes(m.count, m.codec.Limbs)); err != nil {
		return nil, err
	}
	row, known := make([]uint64, m.codec.Limbs), make([]uint64, m.codec.Limbs)
	m.columns = packed.NewColumns(m.count, m.codec.Limbs, func(rank int) []uint64 {
		m.codec.Pack(row, known, set.Word(rank))
		return row
	})
	return m, nil
}

// Retrieve implements [impls.Memory].
func (m *Bitpacked) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.codec.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	var room packed.Room
	defer room.Release()
	if m.count == 1 { // nothing to compare
		row, _ := room.Rows(m.codec.Limbs)
		m.read(dst, row, newCandidate(0, 0))
		return impls.Found, nil
	}
	var q packed.Query
	q.Value, q.Known = m.pack(&room, query)
	m.read(dst, q.Value, m.scan(&q, noCandidate, 0, m.count))
	return impls.Found, nil
}

// A batch takes its queries in groups through tiles of the set that fit the first-level
// cache, so that the set comes from memory once for a whole group.
const (
	groupSize = 32
	tileLimbs = 1 << 12
)

// RetrieveBatch implements [impls.Batcher].
func (m *Bitpacked) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	for first := 0; first < len(queries); first += groupSize {
		if err := ctx.Err(); err != nil {
			return err
		}
		end := min(first+groupSize, len(queries))
		for i := first; i < end; i++ {
			if err := m.codec.CheckQuery(dst[i], queries[i]); err != nil {
				return &impls.QueryError{Index: i, Err: err}
			}
			outcomes[i] = impls.Found
		}
		m.retrieveGroup(dst[first:end], queries[first:end])
	}
	return nil
}

// retrieveGroup answers up to groupSize valid queries.
func (m *Bitpacked) retrieveGroup(dst, queries []impls.Word) {
	var (
		rooms [groupSize]packed.Room
		group [groupSize]packed.Query
		best  [groupSize]candidate
	)
	for i, query := range queries {
		group[i].Value, group[i].Known = m.pack(&rooms[i], query)
		best[i] = noCandidate
	}
	tile := m.wordsIn(tileLimbs)
	for from := 0; from < m.count; from += tile {
		for i := range queries {
			best[i] = m.scan(&group[i], best[i], from, min(from+tile, m.count))
		}
	}
	for i := range queries {
		m.read(dst[i], group[i].Value, best[i])
		rooms[i].Release()
	}
}

// wordsIn returns how many words fill so many limbs, rounded up to whole blocks.
func (m *Bitpacked) wordsIn(limbs int) int {
	return packed.CeilDiv(limbs, m.codec.Limbs*kernel.Block) * kernel.Block
}

// Bytes implements [impls.Memory].
func (m *Bitpacked) Bytes() int { return int(unsafe.Sizeof(*m)) + heap.Of(m.columns.Limbs) }

// pack packs a query for scan.
func (m *Bitpacked) pack(room *packed.Room, query impls.Word) (value, counted []uint64) {
	value, counted = room.Pack(&m.codec, query)
	m.keepTopBits(counted)
	return value, counted
}

// keepTopBits keeps only the top bit of each known lane, which is what a distance counts.
func (m *Bitpacked) keepTopBits(known []uint64) {
	for j := range known {
		known[j] &= m.codec.High
	}
}

// fewWords are measured faster one by one than as a block.
const fewWords = 7

// scan returns the least of best and the words in [from, to), which starts at a block.
func (m *Bitpacked) scan(q *packed.Query, best candidate, from, to int) candidate {
	var distances kernel.Distances
	for ; to-from > fewWords; from += kernel.Block {
		bound := best.distance()
		if from < best.rank() {
			bound++ // a tie would win
		}
		if bound == 0 {
			return best
		}
		from = m.columns.FirstCloser(&distances, q.Value, q.Known, m.codec.Low, bound, from, to)
		if from >= to {
			return best
		}
		for i, distance := range distances {
			best = min(best, newCandidate(int(distance), from+i))
		}
	}
	for ; from < to; from++ {
		best = min(best, newCandidate(distance(q, m.codec.Low, m.columns.Limbs[from:], m.columns.Stride), from))
	}
	return best
}

// distance counts the mismatches of the word whose limbs lie stride apart.
func distance(q *packed.Query, low uint64, limbs []uint64, stride int) (count int) {
	known := q.Known[:len(q.Value)]
	for j, value := range q.Value {
		count += bits.OnesCount64(kernel.Lanes{Low: low, High: known[j]}.NonZero(limbs[j*stride] ^ value))
	}
	return count
}

// read writes a candidate's word into dst, by way of row.
func (m *Bitpacked) read(dst impls.Word, row []uint64, c candidate) {
	for j := range row {
		row[j] = m.columns.Limbs[j*m.columns.Stride+c.rank()]
	}
	m.codec.Unpack(dst, row)
}
