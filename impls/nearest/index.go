package nearest

import (
	"math/bits"
	"slices"
	"sync"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/packed"
)

// Index is multi-index hashing (Norouzi, Punjani and Fleet), and exact.
//
// A word is cut into chunks, and each chunk has a table from its value to the
// words. Once the buckets within d mismatches of a query's chunk are searched,
// every word not yet seen has d+1 mismatches there. The search widens, cheapest
// chunk first, until those add up to more than the best distance. A query that is
// far from everything falls back to the scan of [Bitpacked].
type Index struct {
	scanner *Bitpacked
	rows    []uint64
	chunks  []chunk
	symbols int // in a chunk
	keyBits int
	table   table // by chunk and key
}

// A chunk starts at a bit of a limb, and may run on into the next limb.
type chunk struct {
	limb, shift int
	probeCost   float64 // with the words that the probe is likely to find
}

const (
	maxChunks  = 64
	minIndexed = 1 << 12 // limbs: a smaller set is scanned as fast as a search is planned
)

// NewIndex stores set in tables. Its time and memory are linear in the set's size.
func NewIndex(set *impls.Set, options ...impls.Option) (*Index, error) {
	c, count := packed.NewCodec(set.Shape()), set.Len()
	x := &Index{keyBits: bits.Len(uint(count)) + 1}
	x.symbols = min(c.Length, max(1, x.keyBits/c.Width))
	x.keyBits = min(x.keyBits, x.symbols*c.Width)
	size, _ := chooseLayout(&c, set)
	if count*c.Limbs >= minIndexed && count >= maxChunks {
		x.chunks = make([]chunk, min(maxChunks, c.Length/x.symbols, maxRanks/count))
		size += 8*float64(count)*float64(c.Limbs) + tableBytes(len(x.chunks)<<x.keyBits, len(x.chunks)*count)
	}
	err := impls.NewLimits(options...).Admit("the index", size)
	if err != nil {
		return nil, err
	}
	x.scanner, err = NewBitpacked(set, options...)
	if err != nil {
		return nil, err
	}
	if x.chunks == nil {
		return x, nil
	}

	x.rows = c.Rows(set)
	x.table = newTable(len(x.chunks)<<x.keyBits, len(x.chunks)*count)
	ranks := make([]uint32, count)
	for i := range x.chunks {
		h, position := &x.chunks[i], i*(c.Length/len(x.chunks))
		h.limb, h.shift = position/c.PerLimb, position%c.PerLimb*c.Width
		key := func(rank int) uint64 { return x.key(h, c.Row(x.rows, rank)) }
		buckets := packed.CountBuckets(count, x.keyBits, key)
		buckets.Fill(count, key, func(place, rank int) { ranks[place] = uint32(rank) })
		h.probeCost = 1 + (buckets.Crowding()-1)*float64(candidateCost(&c))
		for key, end := range buckets[1:] {
			x.table.add(i<<x.keyBits|key, ranks[buckets[key]:end])
		}
	}
	x.table.trim()
	return x, nil
}

// candidateCost is the time to measure one word, in probes.
func candidateCost(c *packed.Codec) int { return packed.CeilDiv(c.Limbs, limbsMeasuredPerProbe) }

func (x *Index) key(h *chunk, row []uint64) uint64 {
	c := &x.scanner.codec
	next := row[min(h.limb+1, len(row)-1)] << 1 << ((c.PerLimb*c.Width - h.shift - 1) & 63)
	return (row[h.limb]>>(h.shift&63) | next) & (1<<(x.keyBits&63) - 1)
}

// Retrieve implements [impls.Memory].
func (x *Index) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if x.chunks == nil {
		return x.scanner.Retrieve(dst, query)
	}
	c := &x.scanner.codec
	s := searches.Get().(*search)
	defer searches.Put(s)
	q := &s.query
	q.Value, q.Known = slices.Grow(q.Value[:0], c.Limbs)[:c.Limbs], slices.Grow(q.Known[:0], c.Limbs)[:c.Limbs]
	if err := c.PackQuery(q, dst, query); err != nil {
		return 0, err
	}
	best, exact := s.run(x)
	if !exact {
		best = x.scanner.layout.scan(query, best, 0, x.scanner.count)
	}
	c.Unpack(dst, c.Row(x.rows, best.rank()))
	return impls.Found, nil
}

// Bytes implements [impls.Memory].
func (x *Index) Bytes() int {
	return int(unsafe.Sizeof(*x)) + x.scanner.Bytes() + heap.Of(x.rows) + x.table.bytes() + heap.Of(x.chunks)
}

var searches = sync.Pool{New: func() any { return new(search) }}
