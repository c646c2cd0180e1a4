package ml

import (
	"math"
	"math/bits"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// Costs, in the time it takes to test one entry of a bucket that is in the cache.
const (
	probeCost    = 100
	matchCost    = 60
	scanCost     = 0.2 // a word
	uncachedCost = 4   // an entry, if the tables have more than cachedWords
	cachedWords  = 1 << 18
)

// search is the Index's way for any query.
func (x *Index) search(dst, query impls.Word) impls.Outcome {
	if x.scanner.tryHeaviest(dst, query) {
		return impls.Found
	}
	row, done := x.findByOneSymbol(query)
	if !done {
		var room packed.Room
		defer room.Release()
		var q packed.Query
		q.Value, q.Known = room.Pack(&x.scanner.codec, query)
		row = x.find(&q)
	}
	if row == nil {
		copy(dst, query)
		return impls.NoMatch
	}
	x.scanner.codec.Unpack(dst, row)
	return impls.Found
}

// findByOneSymbol is find for a short query that shows one symbol or none, and is not worth packing.
func (x *Index) findByOneSymbol(query impls.Word) (row []uint64, done bool) {
	c, only, shown := &x.scanner.codec, span{0, 1}, 0
	if len(query) > shortWord {
		return nil, false
	}
	for position, symbol := range query {
		if symbol != impls.Erased {
			if shown++; shown > 1 || x.spans == nil {
				return nil, false
			}
			only = x.spans[position*c.Alphabet+int(symbol)]
		}
	}
	if only.to == 0 {
		return nil, true
	}
	return c.Row(x.scanner.rows, int(only.from)), true
}

// find returns the row of the first word that fits q, or nil.
func (x *Index) find(q *packed.Query) []uint64 {
	c, shown := &x.scanner.codec, 0
	for _, known := range q.Known {
		shown += bits.OnesCount64(known & c.Ones)
	}
	if shown < 2 && (x.spans != nil || shown == 0) {
		from, to := x.span(q)
		return x.scan(q, from, to)
	}
	known := x.sketcher.sketch(c, q.Known)
	matches := float64(x.scanner.count) / float64(uint64(1)<<int(min(60, float64(shown)*x.entropy)))
	t, cost := x.cheapestTable(q, known, matches)
	from, to := 0, x.scanner.count
	if cost > 4*probeCost {
		from, to = x.span(q)
	}
	if cost < 2*probeCost+scanCost*float64(to-from)/(1+matches) {
		// Where words are uneven, the estimate is rough and a match is often early.
		if !x.even && t.erasedBits(q) != 0 {
			early := min(to, from+int(2*cost/scanCost))
			if row := x.scan(q, from, early); row != nil {
				return row
			}
			from = early
		}
		if row, done := x.probe(t, q, known); done {
			return row
		}
	}
	return x.scan(q, from, to)
}

func (x *Index) scan(q *packed.Query, from, to int) []uint64 {
	if rank := x.scanner.scan(q, from, to); rank != none {
		return x.scanner.codec.Row(x.scanner.rows, rank)
	}
	return nil
}

// cheapestTable returns the table to probe for q and the likely cost, given the
// bits of an entry that q shows and the number of words likely to fit.
func (x *Index) cheapestTable(q *packed.Query, known uint64, matches float64) (cheapest *table, least float64) {
	count, entryCost := x.scanner.count, 1
	if count > cachedWords {
		entryCost = uncachedCost
	}
	least = math.Inf(1)
	for i := range x.tables {
		t := &x.tables[i]
		erased := t.erasedBits(q)
		probes, entries := 1<<bits.OnesCount64(erased&(erased+1)), count>>(t.keyBits-bits.OnesCount64(erased))
		if erased == 0 && !x.even {
			key := t.key(q.Value)
			entries = int(t.buckets[key+1] - t.buckets[key])
		}
		cost := float64(probeCost*probes + entryCost*entries + matchCost*(entries>>bits.OnesCount64(known&^t.keyMask)))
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
			s := x.spanOf(j, q.Value[j], shown)
			from, to = max(from, int(s.from)), min(to, int(s.to))
		}
	}
	return from, to
}

// spanOf returns the span of the first symbol that is known in limb j of a query.
func (x *Index) spanOf(j int, value, known uint64) span {
	c := &x.scanner.codec
	lane := c.FirstLane(known)
	return x.spans[(j*c.PerLimb+lane)*c.Alphabet+int(c.Lane(value, lane))]
}
