package ml

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/mlam/mlam/impls"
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

// Costs, in the time it takes to test one entry of a bucket.
const (
	probeCost = 100
	matchCost = 60
	scanCost  = 0.3 // a word
)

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

// search is the way for any query.
func (x *Index) search(dst, query impls.Word) impls.Outcome {
	if x.scanner.tryHeaviest(dst, query) {
		return impls.Found
	}
	var room packed.Room
	defer room.Release()
	var q packed.Query
	q.Value, q.Known = room.Pack(&x.scanner.codec, query)
	row := x.find(&q)
	if row == nil {
		copy(dst, query)
		return impls.NoMatch
	}
	x.scanner.codec.Unpack(dst, row)
	return impls.Found
}

// Matches implements [impls.Lister], by a scan.
func (x *Index) Matches(query impls.Word) ([]impls.Word, error) { return x.scanner.Matches(query) }

// Bytes implements [impls.Memory].
func (x *Index) Bytes() int {
	bytes := int(unsafe.Sizeof(*x)) + x.scanner.Bytes() + 8*len(x.spans) + len(x.routes.tables) + cap(x.tables)*int(unsafe.Sizeof(table{}))
	for i := range x.tables {
		bytes += x.tables[i].bytes()
	}
	return bytes
}

// find returns the row of the first word that fits q, or nil.
func (x *Index) find(q *packed.Query) []uint64 {
	c, shown := &x.scanner.codec, 0
	for _, known := range q.Known {
		shown += bits.OnesCount64(known & c.Ones)
	}
	if shown == 0 {
		return c.Row(x.scanner.rows, 0)
	}
	if shown == 1 && x.spans != nil {
		if from, to := x.span(q); from < to {
			return c.Row(x.scanner.rows, from)
		}
		return nil
	}
	scanned, known := 0, x.sketcher.sketch(c, q.Known)
	if t, cost := x.cheapestTable(q, shown, known); t != nil {
		// Where words are uneven, the estimate is rough and a match is often early.
		if !x.even && t.erasedBits(q) != 0 {
			scanned = min(x.scanner.count, int(2*cost/scanCost))
			if row := x.scan(q, 0, scanned); row != nil {
				return row
			}
		}
		if row, done := x.probe(t, q, known); done {
			return row
		}
	}
	from, to := x.span(q)
	return x.scan(q, max(from, scanned), to)
}

func (x *Index) scan(q *packed.Query, from, to int) []uint64 {
	if rank := x.scanner.scan(q, from, to); rank != none {
		return x.scanner.codec.Row(x.scanner.rows, rank)
	}
	return nil
}

// cheapestTable returns the table to probe for q and the likely cost, or nil if a
// scan looks cheaper. The query shows so many symbols, and the bits known of an entry.
func (x *Index) cheapestTable(q *packed.Query, shown int, known uint64) (cheapest *table, least float64) {
	count := x.scanner.count
	matches := float64(count) / float64(uint64(1)<<int(min(60, float64(shown)*x.entropy)))
	least = scanCost*float64(count)/(1+matches) + 2*probeCost
	for i := range x.tables {
		t := &x.tables[i]
		erased := t.erasedBits(q)
		probes, entries := 1<<bits.OnesCount64(erased&(erased+1)), count>>(2*int(t.cellBits)-bits.OnesCount64(erased))
		if erased == 0 && !x.even {
			key := t.key(q.Value)
			entries = int(t.buckets[key+1] - t.buckets[key])
		}
		cost := float64(probeCost*probes + entries + matchCost*(entries>>bits.OnesCount64(known&^t.keyMask)))
		if erased == 0 { // one bucket, in rank order
			if cost /= 1 + matches; cost < 2*probeCost {
				return t, cost
			}
		}
		if cost < least {
			cheapest, least = t, cost
		}
	}
	return cheapest, least
}

// probe searches every bucket of t that q allows. It is not done if it has
// spent what a scan would cost.
func (x *Index) probe(t *table, q *packed.Query, known uint64) (row []uint64, done bool) {
	c, erased := &x.scanner.codec, t.erasedBits(q)
	value := x.sketcher.sketch(c, q.Value)
	run := erased &^ (erased + 1) // erased bits that end the key make one run of buckets
	budget := x.scanner.count/4 + 32*matchCost
	best := -1
	for key, choice := t.key(q.Value), uint64(0); ; {
		place, end := int(t.buckets[key|choice]), int(t.buckets[key|choice+run+1])
		if budget -= end - place; budget < 0 {
			return nil, false
		}
		for ; place < end; place++ {
			if place += kernel.FirstMasked(t.entries[place:end], value, known); place >= end {
				break
			}
			if budget -= matchCost; budget < 0 {
				return nil, false
			}
			if c.Limbs > 1 && !q.Fits(x.row(t, place)) {
				continue
			}
			if best < 0 || t.before(c, place, best) {
				best = place
			}
			if run == 0 {
				break
			}
		}
		if choice = packed.NextSubset(choice, erased&^run); choice == 0 {
			break
		}
	}
	if best < 0 {
		return nil, true
	}
	return x.row(t, best), true
}

// row returns the row of the word at a place in t.
func (x *Index) row(t *table, place int) []uint64 {
	if x.scanner.codec.Limbs == 1 {
		return t.entries[place : place+1]
	}
	return x.scanner.codec.Row(x.scanner.rows, int(t.entries[place]>>x.sketcher.bits))
}

// span narrows the ranks that can fit q, by the first few symbols that it shows.
func (x *Index) span(q *packed.Query) (from, to int) {
	c, left := &x.scanner.codec, 4
	from, to = 0, x.scanner.count
	for j := 0; j < len(q.Known) && left > 0 && x.spans != nil; j++ {
		for shown := q.Known[j] & c.Ones; shown != 0 && left > 0; shown, left = shown&(shown-1), left-1 {
			lane := c.FirstLane(shown)
			s := x.spans[(j*c.PerLimb+lane)*c.Alphabet+int(c.Lane(q.Value[j], lane))]
			from, to = max(from, int(s.from)), min(to, int(s.to))
		}
	}
	return from, to
}
