package ml

import (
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
// Most queries show some table's whole key, and cost one bucket. For the others
// it estimates what is cheaper: to probe every bucket that a partly shown key
// allows, or to scan as [Bitpacked] does. Probing that overruns gives way to
// the scan, so no query is much slower than that.
type Index struct {
	scanner  *Bitpacked
	sketcher sketcher
	routes   routes
	tables   []table
	even     bool    // no table has buckets so uneven that choosing between them pays
	spans    []span  // by position and symbol; nil if that would outweigh the set
	entropy  float64 // log₂A
}

// A span holds the ranks of all the words that have some symbol at some position.
type span struct{ from, to uint32 }

// NewIndex stores set in tables. Its time and memory are linear in the set's size.
func NewIndex(set *impls.Set, options ...impls.Option) (*Index, error) {
	scanner, shape := planBitpacked(set), set.Shape()
	c := &scanner.codec
	x := &Index{scanner: scanner, tables: planTables(c, set.Len()), even: true, entropy: math.Log2(float64(shape.Alphabet))}
	withRanks, withSpans := c.Limbs == 1 && !set.EqualWeights(), x.tables != nil && shape.Alphabet <= set.Len()
	size := scanner.plannedBytes(true)
	for i := range x.tables {
		size += x.tables[i].plannedBytes(set.Len(), withRanks)
	}
	if withSpans {
		size += 8 * float64(shape.Length) * float64(shape.Alphabet)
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
		x.even = x.even && t.crowding <= 16+2*float64(set.Len())/float64(len(t.buckets))
	}
	x.routes = newRoutes(c, x.tables)
	if withSpans {
		x.spans = findSpans(set)
	}
	return x, nil
}

func findSpans(set *impls.Set) []span {
	alphabet := set.Shape().Alphabet
	spans := make([]span, set.Shape().Length*alphabet)
	for rank := range set.Len() {
		for position, symbol := range set.Word(rank) {
			s := &spans[position*alphabet+int(symbol)]
			if s.to == 0 {
				s.from = uint32(rank)
			}
			s.to = uint32(rank + 1)
		}
	}
	return spans
}

// Retrieve implements [impls.Memory].
func (x *Index) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if x.tables == nil {
		return x.scanner.Retrieve(dst, query)
	}
	c := &x.scanner.codec
	if c.Width == 8 && c.Length == 8 && len(query) == 8 && len(dst) == 8 {
		// A query that packs without loss and fits a stored word needs no other check.
		if value, known, lossless := packed.PackBytes(query); lossless {
			if near, _ := x.near(value, known); len(near) > 0 {
				if i := kernel.FirstMasked(near, value, known); i < len(near) {
					packed.UnpackBytes(dst, near[i])
					return impls.Found, nil
				}
			}
		}
	}
	if err := c.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	if c.Limbs > 1 {
		return x.search(dst, query), nil
	}
	value, known := c.PackLimb(query)
	near, complete := x.near(value, known)
	return x.finish(dst, query, near, complete, value, known), nil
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
