package nearest

import (
	"math"
	"math/bits"
	"runtime"

	"github.com/mlam/mlam/impls/internal/packed"
)

// A search is the working space of one retrieval from an Index. It goes in
// rounds, each of which lists keys, then the ranks under them, then measures
// those words: in such plain loops the cache misses overlap.
type search struct {
	query  packed.Query
	chunks [maxChunks]progress
	keys   []int
	ranks  []uint32
}

// A progress is how far the search has gone in one chunk.
type progress struct {
	key, erased uint64
	radius      int     // the number of mismatches to try next
	cost        float64 // of trying it, in probes
}

// Costs, in the time of one probe that hits the cache.
const (
	limbsScannedPerProbe  = 16
	limbsMeasuredPerProbe = 4
	cachedProbes          = 500  // past so many, the set is large and probes miss the cache
	uncachedCost          = 4    // of such a probe
	scanShare             = 0.25 // of a scan's time, that a search may spend before it gives way to one
	roundSpread           = 1.5  // a round widens every chunk that costs at most so many times the cheapest
)

// run returns the best word that it saw for s.query, and whether no other can be better.
func (s *search) run(x *Index) (best candidate, exact bool) {
	s.start(x)
	chunks := s.chunks[:len(x.chunks)]
	scan := float64(len(x.rows)) / limbsScannedPerProbe
	budget := min(scan*scanShare, cachedProbes+scan*(scanShare/uncachedCost))
	best = noCandidate
	for unseen := 0; unseen <= best.distance(); { // no word not yet seen has fewer mismatches
		cheapest := math.Inf(1)
		for i := range chunks {
			cheapest = min(cheapest, chunks[i].cost)
		}
		if cheapest > budget {
			return best, false
		}
		s.keys = s.keys[:0]
		for i := 0; i < len(chunks) && unseen <= best.distance(); i++ {
			if f := &chunks[i]; f.cost <= min(roundSpread*cheapest, budget) {
				budget -= f.cost
				s.advance(x, f, i)
				unseen++
			}
		}
		var complete bool
		s.ranks, complete = x.table.gather(s.ranks, s.keys, int(scan)/candidateCost(&x.scanner.codec))
		if !complete {
			return best, false
		}
		best = s.measure(x, best)
	}
	return best, true
}

func (s *search) start(x *Index) {
	q := &s.query
	for i := range x.chunks {
		h := &x.chunks[i]
		erased := x.key(h, q.Known) ^ (1<<x.keyBits - 1)
		s.chunks[i] = progress{key: x.key(h, q.Value), erased: erased, cost: float64(int(1)<<bits.OnesCount64(erased)) * h.probeCost}
	}
	for j := range q.Known {
		q.Known[j] &= x.scanner.codec.High // a distance counts the top bit of each lane
	}
}

// advance lists the keys at exactly f.radius mismatches from chunk i, and widens f.
func (s *search) advance(x *Index, f *progress, i int) {
	c := &x.scanner.codec
	shown := c.Ones &^ f.erased & (1<<x.keyBits - 1)
	changes := min(c.SymbolMask, 1<<x.keyBits-1)
	for fill := uint64(0); ; {
		s.vary(uint64(i)<<x.keyBits|f.key|fill, shown, changes, f.radius)
		fill = packed.NextSubset(fill, f.erased)
		if fill == 0 {
			break
		}
	}
	left := bits.OnesCount64(shown) - f.radius
	f.radius++
	f.cost *= float64(left) * float64(changes) / float64(f.radius)
	if left == 0 {
		f.cost = math.Inf(1)
	}
}

// vary lists key with count of its symbols changed, among those whose lowest bits are in lanes.
func (s *search) vary(key, lanes, changes uint64, count int) {
	if count == 0 {
		s.keys = append(s.keys, int(key))
		return
	}
	for lanes != 0 {
		lane := lanes & -lanes
		lanes ^= lane
		for change := lane; change <= changes*lane; change += lane {
			if count == 1 {
				s.keys = append(s.keys, int(key^change))
			} else {
				s.vary(key^change, lanes, changes, count-1)
			}
		}
	}
}

// measure improves on best with the words in s.ranks.
func (s *search) measure(x *Index, best candidate) candidate {
	c := &x.scanner.codec
	var sum uint64
	for _, rank := range s.ranks {
		sum += x.rows[int(rank)*c.Limbs] // starts the cache misses all at once
	}
	runtime.KeepAlive(sum)
	for _, rank := range s.ranks {
		best = min(best, newCandidate(distance(&s.query, c.Low, x.rows[int(rank)*c.Limbs:], 1), int(rank)))
	}
	return best
}
