package ml

import (
	"context"
	"math"
	"math/bits"
	"runtime"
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
	tables   []table
	keyMasks []uint64 // of the tables, if they are even
	even     bool     // no table has buckets so uneven that choosing between them pays
	spans    []span   // by position and symbol; nil if that would outweigh the set
	entropy  float64  // log₂A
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
	withRanks, withSpans := c.Limbs > 1 || !set.EqualWeights(), x.tables != nil && 4*shape.Alphabet <= set.Len()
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
	for i := range x.tables {
		x.even = x.tables[i].store(c, scanner.rows, withRanks) && x.even
	}
	for i := 0; i < len(x.tables) && x.even; i++ {
		x.keyMasks = append(x.keyMasks, x.tables[i].keyMask)
	}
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
	c := &x.scanner.codec
	if err := c.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	var l lookup
	x.begin(&l, query)
	return x.finish(&l, dst, query), nil
}

// RetrieveBatch implements [impls.Batcher]. It reads ahead for a group of
// queries at once, so that their cache misses overlap.
func (x *Index) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	var group [32]lookup
	return packed.InGroups(ctx, x.scanner.codec.Shape, dst, queries, len(group), func(first, end int) {
		lookups := group[:end-first]
		for i := range lookups {
			x.begin(&lookups[i], queries[first+i])
		}
		var sum uint64
		for i := range lookups {
			if near := lookups[i].near; len(near) > 0 {
				last := min(len(near), kernel.MatchSlack) - 1
				sum += near[0] + near[last/4] + near[last/2] + near[3*last/4] + near[last]
			}
		}
		runtime.KeepAlive(sum)
		for i := range lookups {
			outcomes[first+i] = x.finish(&lookups[i], dst[first+i], queries[first+i])
		}
	})
}

// A lookup is the short way to a one-limb word: a few entries whose first match,
// if they have one, is the answer. It has no branch that is hard to predict, so the
// CPU starts on the next query while this one waits for memory.
type lookup struct {
	value, known uint64
	near         []uint64
}

func (x *Index) begin(l *lookup, query impls.Word) {
	c := &x.scanner.codec
	if l.near = nil; c.Limbs > 1 {
		return
	}
	l.value, l.known = c.PackLimb(query)
	if shown := l.known & c.Ones; shown&(shown-1) == 0 && shown != 0 && x.spans != nil {
		lane := c.FirstLane(shown)
		l.near = x.scanner.rows[x.spans[lane*c.Alphabet+int(query[lane])].from:][:1]
		return
	}
	covering := -1
	for i, keyMask := range x.keyMasks {
		if keyMask&^l.known == 0 {
			covering = i
		}
	}
	if covering >= 0 {
		l.near = x.tables[covering].near(l.value)
	}
}

func (x *Index) finish(l *lookup, dst, query impls.Word) impls.Outcome {
	if len(l.near) > 0 {
		if i := kernel.FirstMasked(l.near, l.value, l.known); i < len(l.near) {
			x.scanner.codec.UnpackLimb(dst, l.near[i])
			return impls.Found
		}
	}
	return x.search(dst, query)
}

// search is the way for any query.
func (x *Index) search(dst, query impls.Word) impls.Outcome {
	var room packed.Room
	defer room.Release()
	q := room.Pack(&x.scanner.codec, query)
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
	bytes := int(unsafe.Sizeof(*x)) + x.scanner.Bytes() + 8*len(x.spans) + cap(x.tables)*int(unsafe.Sizeof(table{}))
	for i := range x.tables {
		bytes += x.tables[i].bytes()
	}
	return bytes
}

// find returns the row of the first word that fits q, or nil.
func (x *Index) find(q *packed.Query) []uint64 {
	if t := x.cheapestTable(q); t != nil {
		if row, done := x.probe(t, q); done {
			return row
		}
	}
	from, to := x.span(q)
	if rank := x.scanner.scan(q, from, to); rank != none {
		return x.scanner.codec.Row(x.scanner.rows, rank)
	}
	return nil
}

// cheapestTable returns the table to probe for q, or nil if a scan looks cheaper.
func (x *Index) cheapestTable(q *packed.Query) (cheapest *table) {
	shown, count := 0, float64(x.scanner.count)
	for _, known := range q.Known {
		shown += bits.OnesCount64(known & x.scanner.codec.Ones)
	}
	if shown < 2 && x.spans != nil {
		return nil
	}
	matches := count / float64(uint64(1)<<int(min(60, float64(shown)*x.entropy)))
	least := scanCost*count/(1+matches) + 2*probeCost
	for i := range x.tables {
		t := &x.tables[i]
		erased, cost := t.erasedBits(q), 0.0
		switch key := t.key(q.Value); {
		case erased == 0 && x.even:
			return t
		case erased == 0:
			cost = float64(t.buckets[key+1]-t.buckets[key]) / (1 + matches)
		default:
			probes := 1 << bits.OnesCount64(erased&(erased+1))
			entries := x.scanner.count >> (2*int(t.cellBits) - bits.OnesCount64(erased))
			cost = float64(probeCost*probes+entries) + matchCost*matches
		}
		if cost < least {
			cheapest, least = t, cost
		}
	}
	return cheapest
}

// probe searches every bucket of t that q allows. It is not done if it has
// spent what a scan would cost.
func (x *Index) probe(t *table, q *packed.Query) (row []uint64, done bool) {
	c, erased := &x.scanner.codec, t.erasedBits(q)
	value, known := q.Value[t.lead.limb], q.Known[t.lead.limb]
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
	return x.scanner.codec.Row(x.scanner.rows, int(t.ranks[place]))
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
