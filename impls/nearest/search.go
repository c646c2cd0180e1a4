package nearest

import (
	"math"
	"math/bits"
	"runtime"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/packed"
)

// A search is the working space of one retrieval from an Index. It goes in
// rounds, each of which lists keys, then the ranks under them, then measures
// those words: in such plain loops the cache misses overlap.
type search struct {
	query  packed.Query
	fronts [maxChunks]front
	keys   []int
	ranks  []uint32
}

// A front is how far the search has gone in one chunk.
type front struct {
	key, erased uint64
	radius      int     // the number of mismatches to try next
	cost        float64 // of trying it, in probes
}

// A search may spend a quarter of a scan's time before it gives way to one. Probes
// of a large set miss the cache, and cost four times as much.
const (
	limbsPerProbe = 16 // that a scan covers in the time of one probe
	cachedProbes  = 500
)

// run returns the best word that it saw, and whether no other can be better.
func (s *search) run(x *Index, query impls.Word) (best candidate, exact bool) {
	s.start(x, query)
	fronts := s.fronts[:len(x.chunks)]
	scan := float64(len(x.rows)) / limbsPerProbe
	budget := min(scan/4, cachedProbes+scan/16)
	best = nobody
	for unseen := 0; unseen <= best.distance(); { // no word not yet seen has fewer mismatches
		cheapest := math.Inf(1)
		for i := range fronts {
			cheapest = min(cheapest, fronts[i].cost)
		}
		if cheapest > budget {
			return best, false
		}
		s.keys = s.keys[:0]
		for i := 0; i < len(fronts) && unseen <= best.distance(); i++ {
			if f := &fronts[i]; f.cost <= min(1.5*cheapest, budget) {
				budget -= f.cost
				s.advance(x, f, i)
				unseen++
			}
		}
		var complete bool
		if s.ranks, complete = x.table.gather(s.ranks, s.keys, int(scan)/candidateCost(&x.scanner.codec)); !complete {
			return best, false
		}
		best = s.measure(x, best)
	}
	return best, true
}

func (s *search) start(x *Index, query impls.Word) {
	c, q := &x.scanner.codec, &s.query
	q.Value, q.Known = slices.Grow(q.Value[:0], c.Limbs)[:c.Limbs], slices.Grow(q.Known[:0], c.Limbs)[:c.Limbs]
	c.Pack(q.Value, q.Known, query)
	for i := range x.chunks {
		h := &x.chunks[i]
		erased := x.key(h, q.Known) ^ (1<<x.keyBits - 1)
		s.fronts[i] = front{x.key(h, q.Value), erased, 0, float64(int(1)<<bits.OnesCount64(erased)) * h.probeCost}
	}
	for j := range q.Known {
		q.Known[j] &= c.High
	}
}

// advance lists the keys at exactly f.radius mismatches from chunk i, and widens f.
func (s *search) advance(x *Index, f *front, i int) {
	c := &x.scanner.codec
	shown := c.Ones &^ f.erased & (1<<x.keyBits - 1)
	changes := min(c.SymbolMask, 1<<x.keyBits-1)
	for fill := uint64(0); ; {
		s.vary(uint64(i)<<x.keyBits|f.key|fill, shown, changes, f.radius)
		if fill = packed.NextSubset(fill, f.erased); fill == 0 {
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
