package ml

import (
	"math"
	"math/bits"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/packed"
)

// A plan says where to look for one query. The steps are taken in this order, and any
// of them may be empty. The first match that a step finds is the answer.
type plan struct {
	early    span   // 1. ranks to scan
	table    *table // 2. the table in which to search every bucket that the query allows
	fallback span   // 3. ranks to scan if that search overruns
}

// Costs, in the time it takes to test one entry of a bucket that is in the cache.
const (
	bucketCost    = 100     // to reach a bucket
	matchCost     = 60      // to check and rank an entry that matches
	scanCost      = 0.1     // to scan a word
	scanStartCost = 400     // to set up a scan. No bucket that costs less is worth improving on
	narrowCost    = 400     // a search that costs less is not worth narrowing a scan to compare it with
	uncachedCost  = 4       // to test an entry, if the set has more than cachedWords
	cachedWords   = 1 << 18 // at 8 bytes each, they fill a core's cache
)

// plan fills in p, which is zero, for l.
func (x *Index) plan(p *plan, l *lookup) {
	// With A = 256, n = 12, r = 4 and m = 40,000, a route takes a query from 127 ns to 86.
	if x.even && x.routes.tables != nil {
		p.table = x.routes.find(x.tables, l.known)
	}
	if p.table != nil {
		p.fallback = span{to: uint32(x.scanner.count)}
		return
	}
	shown := 0
	for _, known := range l.rowKnown {
		shown += bits.OnesCount64(known & x.excerpt.Ones)
	}
	if shown == 0 {
		p.early = span{to: uint32(x.scanner.count)}
		return
	}
	x.planByCost(p, l, shown)
}

// planByCost chooses between the cheapest table and a scan, for a query whose excerpt shows so many symbols.
func (x *Index) planByCost(p *plan, l *lookup, shown int) {
	matches := float64(x.scanner.count) / float64(uint64(1)<<int(min(63, float64(shown)*x.entropy))) // m/A^(n−r)
	t, cost := x.cheapestTable(l, matches)
	ranks := span{to: uint32(x.scanner.count)}
	if cost > narrowCost {
		ranks = x.narrow(l)
	}
	if cost >= x.costToScan(l, int(float64(ranks.len())/(1+matches))) {
		p.early = ranks
		return
	}
	p.table, p.fallback = t, ranks
	if !x.even && t.erasedBits(l) != 0 {
		// Where words are uneven the estimate is rough, and a match is often early. So scan for twice the cost first.
		p.fallback.from += uint32(min(ranks.len(), int(2*cost/scanCost)))
		p.early = span{from: ranks.from, to: p.fallback.from}
	}
}

// costToScan returns the likely cost to scan so many words for l. The scan skips stretches that are wrong in a sorted bit.
func (x *Index) costToScan(l *lookup, words int) float64 {
	return scanStartCost + scanCost*float64(min(words, x.scanner.count>>bits.OnesCount64(l.rowKnown[0]&x.sorted)))
}

// sortedBits returns Index.sorted: the most significant bits of a word, if rank order is lexicographic.
func sortedBits(e *excerpt, set *impls.Set) (sorted uint64) {
	if !set.EqualWeights() || e.start > 0 {
		return 0
	}
	for i := range bits.Len(uint(set.Len()/packed.StretchWords)) - 1 {
		sorted |= 1 << (i/e.Width*e.Width + e.Width - 1 - i%e.Width)
	}
	return sorted
}

// cheapestTable returns the table to search for l and the likely cost, given the number of words likely to fit.
func (x *Index) cheapestTable(l *lookup, matches float64) (cheapest *table, least float64) {
	count, entryCost := x.scanner.count, 1
	if count > cachedWords {
		entryCost = uncachedCost
	}
	least = math.Inf(1)
	candidates := x.tables
	if x.even && len(candidates) > 1 {
		candidates = x.tables[x.leastErased(l):][:1]
	}
	for i := range candidates {
		t := &candidates[i]
		erased := t.erasedBits(l)
		runs := 1 << bits.OnesCount64(erased&^trailingOnes(erased))
		entries := count >> (t.keyBits - bits.OnesCount64(erased))
		if erased == 0 && !x.even {
			key := t.key(l.row[:])
			entries = int(t.buckets[key+1] - t.buckets[key])
		}
		cost := float64(bucketCost*runs + entryCost*entries + matchCost*(entries>>bits.OnesCount64(l.known&^t.keyMask)))
		if erased == 0 { // one bucket is in rank order, so its first match ends the search
			cost /= 1 + matches
		}
		if erased == 0 && cost < scanStartCost {
			return t, cost
		}
		if cost < least {
			cheapest, least = t, cost
		}
	}
	return cheapest, least
}

// leastErased returns the table of whose key l shows the most. Among equals it prefers a shown lead, as the buckets then lie together.
func (x *Index) leastErased(l *lookup) int {
	const places = 1 << 8 // more than there are tables
	a, b, c, least := ^l.rowKnown[0], ^l.rowKnown[1], ^l.rowKnown[2], math.MaxInt
	for i := range x.tables {
		t := &x.tables[i]
		erased := bits.OnesCount64(a&t.keyRow[0]) + bits.OnesCount64(b&t.keyRow[1]) + bits.OnesCount64(c&t.keyRow[2])
		leadErased := int(^l.rowKnown[t.lead.limb] >> (t.lead.shift & 63) & 1)
		least = min(least, (2*erased+leadErased)*places+i)
	}
	return least % places
}

// A span is the ranks from from up to to.
type span struct{ from, to uint32 }

func (s span) len() int { return max(0, int(s.to)-int(s.from)) }

// findSpans returns, for each position of the excerpt and each symbol, the least span of all the words that have that symbol there.
func findSpans(e *excerpt, set *impls.Set) []span {
	spans := make([]span, e.Length*e.Alphabet)
	for rank := range set.Len() {
		for position, symbol := range e.of(set.Word(rank)) {
			s := &spans[position*e.Alphabet+int(symbol)]
			if s.to == 0 {
				s.from = uint32(rank)
			}
			s.to = uint32(rank + 1)
		}
	}
	return spans
}

// narrowingSymbols is how many of a query's symbols narrow a scan. Each may cost a cache miss.
const narrowingSymbols = 4

// narrow returns a span that has every word that fits l.
func (x *Index) narrow(l *lookup) span {
	c, left := &x.excerpt, narrowingSymbols
	ranks := span{to: uint32(x.scanner.count)}
	for j := 0; j < c.Limbs && left > 0 && x.spans != nil; j++ {
		for shown := l.rowKnown[j] & c.Ones; shown != 0 && left > 0; shown &= shown - 1 {
			lane := c.FirstLane(shown)
			s := x.spans[(j*c.PerLimb+lane)*c.Alphabet+int(c.Lane(l.row[j], lane))]
			ranks = span{from: max(ranks.from, s.from), to: min(ranks.to, s.to)}
			left--
		}
	}
	return ranks
}
