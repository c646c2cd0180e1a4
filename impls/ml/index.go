package ml

import (
	"context"
	"math"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// Index is the fastest exact memory here. It keeps a few copies of the packed
// words, each in a table bucketed by a different pair of positions:
//
//	key (w₀, w₁) → |bucket 0|bucket 1| …      each bucket in rank order
//	key (w₁, w₂) → |bucket 0|bucket 1| …
//
// A retrieval validates and packs the query, plans where to look, and probes there.
// Most queries show some table's whole key, and cost one bucket. For the others
// the plan takes what is cheaper: every bucket that a partly shown key allows, or
// a scan as in [Bitpacked]. Probing that overruns gives way to the scan, so no
// query is much slower than that. For short words, the plan "read one bucket" is
// looked up in routes and not worked out.
type Index struct {
	scanner  *Bitpacked
	sketcher sketcher
	routes   routes
	tables   []table // nil for a small set, which is only scanned
	even     bool    // no table has buckets so uneven that choosing between them pays
	spans    []span  // by position and symbol; nil if that would outweigh the set
	entropy  float64 // log₂A
}

// NewIndex stores set in tables. Its time and memory are linear in the set's size.
func NewIndex(set *impls.Set, options ...impls.Option) (*Index, error) {
	scanner, shape := layOutBitpacked(set), set.Shape()
	c := &scanner.codec
	x := &Index{scanner: scanner, tables: layOutTables(c, set.Len()), even: true, entropy: math.Log2(float64(shape.Alphabet))}
	withRanks := c.Limbs == 1 && !set.EqualWeights()
	withSpans := x.tables != nil && shape.Alphabet <= set.Len()
	size := scanner.plannedBytes(true)
	for i := range x.tables {
		size += x.tables[i].plannedBytes(set.Len(), withRanks)
	}
	if withSpans {
		size += float64(unsafe.Sizeof(span{})) * float64(shape.Length) * float64(shape.Alphabet)
	}
	if err := impls.NewLimits(options...).Admit("the index", size); err != nil {
		return nil, err
	}

	scanner.store(set, true)
	x.sketcher = newSketcher(c, set.Len())
	entries := x.sketcher.entries(c, scanner.rows)
	for i := range x.tables {
		t := &x.tables[i]
		t.store(c, &x.sketcher, scanner.rows, entries, withRanks)
		x.even = x.even && t.isEven(set.Len())
	}
	x.routes = newRoutes(c, x.tables)
	if withSpans {
		x.spans = findSpans(set)
	}
	return x, nil
}

// Retrieve implements [impls.Memory].
//
// Words that have routes are kept in registers, and reach their bucket in so few instructions that the CPU starts
// on the next query while this one waits for memory. With A = 256, n = 8 and r = 4 on an AMD EPYC, that took a query
// from 75 ns to 23 at m = 10⁴, and from 365 ns to 133 at m = 10⁶. What the bucket leaves open goes on to search.
func (x *Index) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if x.routes.tables == nil {
		return x.retrieveUnrouted(dst, query)
	}
	c := &x.scanner.codec
	if len(query) != c.Length || len(dst) != c.Length {
		return 0, c.CheckQuery(dst, query)
	}
	value, known, successor := kernel.PackLimb(query, c.Width)
	if successor > c.Alphabet {
		return 0, c.CheckQuery(dst, query)
	}
	if t := x.routes.find(x.tables, known); t != nil {
		key := t.keyOf(value, value)
		from, to := t.window(key)
		window := t.entries[from:to]
		if i := kernel.FirstMasked(window, value, known); i < len(window) {
			kernel.UnpackLimb(dst, window[i], c.Width)
			return impls.Found, nil
		}
		if int(t.buckets[key+1]) <= to {
			return noMatch(dst, query)
		}
	}
	var q packed.Query
	q.Value, q.Known = []uint64{value}, []uint64{known}
	return x.search(dst, query, &q)
}

// retrieveUnrouted is Retrieve for words of any length.
func (x *Index) retrieveUnrouted(dst, query impls.Word) (impls.Outcome, error) {
	if x.tables == nil {
		return x.scanner.Retrieve(dst, query)
	}
	var room packed.Room
	defer room.Release()
	var q packed.Query
	q.Value, q.Known = room.Rows(x.scanner.codec.Limbs)
	if err := x.scanner.codec.PackQuery(&q, dst, query); err != nil {
		return 0, err
	}
	return x.search(dst, query, &q)
}

// search answers a valid query, which q holds packed.
func (x *Index) search(dst, query impls.Word, q *packed.Query) (impls.Outcome, error) {
	var p plan
	x.plan(&p, q)
	row := x.probe(&p, q)
	if row == nil {
		return noMatch(dst, query)
	}
	x.scanner.codec.Unpack(dst, row)
	return impls.Found, nil
}

// groupSize is how many queries of a batch are prefetched together. To prefetch one at each step was 13% slower at m = 10⁶.
const groupSize = 64

// RetrieveBatch implements [impls.Batcher]. It is Retrieve for each query, with the cache misses of a group overlapping.
func (x *Index) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) (err error) {
	for first := 0; first < len(queries); first += groupSize {
		if err := ctx.Err(); err != nil {
			return err
		}
		end := min(first+groupSize, len(queries))
		for _, query := range queries[first:end] {
			x.prefetch(query)
		}
		for i := first; i < end; i++ {
			outcomes[i], err = x.Retrieve(dst[i], queries[i])
			if err != nil {
				return &impls.QueryError{Index: i, Err: err}
			}
		}
	}
	return nil
}

// prefetch starts to load the window that Retrieve will read for query, if there is one. It has no other effect.
func (x *Index) prefetch(query impls.Word) {
	if x.routes.tables == nil || len(query) != x.scanner.codec.Length {
		return
	}
	value, known, _ := kernel.PackLimb(query, x.scanner.codec.Width)
	if t := x.routes.find(x.tables, known); t != nil {
		from, to := t.window(t.keyOf(value, value))
		kernel.Prefetch(t.entries[from:to])
	}
}

// Matches implements [impls.Lister], by a scan.
func (x *Index) Matches(query impls.Word) ([]impls.Word, error) { return x.scanner.Matches(query) }

// Bytes implements [impls.Memory].
func (x *Index) Bytes() int {
	bytes := int(unsafe.Sizeof(*x)) + x.scanner.Bytes() + heap.Of(x.spans) + heap.Of(x.routes.tables) + heap.Of(x.tables)
	for i := range x.tables {
		bytes += x.tables[i].bytes()
	}
	return bytes
}
