package nearest

import (
	"math/bits"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// columns is the usual layout. It measures sixteen packed words at a time by popcount,
// and leaves a block as soon as all its words are farther than the best so far.
type columns struct {
	packed.Columns
	codec   *packed.Codec
	count   int
	varying []uint64 // the top bit of each lane in which some words differ
}

func newColumns(codec *packed.Codec, set *impls.Set) layout {
	c := &columns{codec: codec, count: set.Len()}
	row, known := make([]uint64, codec.Limbs), make([]uint64, codec.Limbs)
	c.Columns = packed.NewColumns(c.count, codec.Limbs, func(rank int) []uint64 {
		codec.Pack(row, known, set.Word(rank))
		return row
	})
	c.varying = row // reused
	for j := range c.varying {
		column, differences := c.Limbs[j*c.Stride:][:c.count], uint64(0)
		for _, limb := range column {
			differences |= limb ^ column[0]
		}
		c.varying[j] = codec.NonZero(differences)
	}
	return c
}

func (c *columns) scan(query impls.Word, best candidate, from, to int) candidate {
	var room packed.Room
	defer room.Release()
	var q packed.Query
	q.Value, q.Known = c.pack(&room, query)
	return c.scanPacked(&q, best, from, to)
}

// A batch takes its queries in groups through tiles of the set that fit the first-level
// cache, so that the set comes from memory once for a whole group.
const (
	groupSize = 32
	tileLimbs = 1 << 12
)

// retrieveByTile answers up to groupSize queries.
func (c *columns) retrieveByTile(dst, queries []impls.Word) {
	var (
		rooms [groupSize]packed.Room
		group [groupSize]packed.Query
		best  [groupSize]candidate
	)
	for i, query := range queries {
		group[i].Value, group[i].Known = c.pack(&rooms[i], query)
		best[i] = noCandidate
	}
	tile := packed.CeilDiv(tileLimbs, c.codec.Limbs*kernel.Block) * kernel.Block
	for from := 0; from < c.count; from += tile {
		for i := range queries {
			best[i] = c.scanPacked(&group[i], best[i], from, min(from+tile, c.count))
		}
	}
	for i := range queries {
		rooms[i].Release()
		c.read(dst[i], best[i].rank())
	}
}

// pack returns a query's symbols, and the top bit of each lane that counts towards a distance.
func (c *columns) pack(room *packed.Room, query impls.Word) (value, counted []uint64) {
	value, counted = room.Pack(c.codec, query)
	for j, varying := range c.varying {
		counted[j] &= varying
	}
	return value, counted
}

// fewWords are measured faster one by one than as a block.
const fewWords = 7

// scanPacked is scan for a packed query.
func (c *columns) scanPacked(q *packed.Query, best candidate, from, to int) candidate {
	var distances kernel.Distances
	for ; to-from > fewWords; from += kernel.Block {
		bound := best.distance()
		if from < best.rank() {
			bound++ // a tie would win
		}
		if bound == 0 {
			return best
		}
		from = c.FirstCloser(&distances, q.Value, q.Known, c.codec.Low, bound, from, to)
		if from >= to {
			return best
		}
		for i, distance := range distances {
			best = min(best, newCandidate(int(distance), from+i))
		}
	}
	for ; from < to; from++ {
		best = min(best, newCandidate(distance(q, c.codec.Low, c.Limbs[from:], c.Stride), from))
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

func (c *columns) read(dst impls.Word, rank int) {
	var room packed.Room
	defer room.Release()
	row, _ := room.Rows(c.codec.Limbs)
	for j := range row {
		row[j] = c.Limbs[j*c.Stride+rank]
	}
	c.codec.Unpack(dst, row)
}

func (c *columns) blockWords() int { return kernel.Block }

func (c *columns) bytes() int { return int(unsafe.Sizeof(*c)) + heap.Of(c.Limbs) + heap.Of(c.varying) }
