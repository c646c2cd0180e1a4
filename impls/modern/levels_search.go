package modern

import (
	"math"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// A levelSearcher rules a word out once it is known to cost more than the bound, which is the reach above some word's
// whole cost. First floors rule out most words, then the costs of the others are added up a slab at a time. While the
// state stays close to the one that the floors are for, they serve later steps too.
type levelSearcher[L kernel.Level] struct {
	*levels[L]
	state  impls.Word // filled up with erasures to whole slabs
	shown  []int      // the slabs to read: of several, those in which the state shows something
	sums   []uint64
	floors *floors // nil without a screen

	bound    int64
	measured int32 // the last word whose whole cost went into the bound
}

func (l *levels[L]) newSearcher() searcher {
	s := &levelSearcher[L]{
		levels: l,
		state:  heap.Scratch[impls.Symbol](l.slabs * l.width),
		shown:  heap.Scratch[int](l.slabs),
		sums:   heap.Scratch[uint64](l.width),
	}
	for i := range s.state {
		s.state[i] = impls.Erased
	}
	if l.screen != nil {
		s.floors = l.screen.newFloors()
	}
	return s
}

func (s *levelSearcher[L]) search(list *shortlist, state impls.Word, first bool) {
	s.start(state)
	if s.floors == nil {
		list.fill(s.count)
		s.measure(list)
		return
	}
	reused, anchored := false, true
	if !first {
		s.tighten(list.best)
		reused, anchored = s.reuseFloors(state)
	}
	if !reused {
		s.floors.reset(state)
		s.raiseFloors()
	}
	s.floors.listMarked(list)
	s.measure(list)
	if (anchored || !reused) && len(list.ranks) < s.count/2 { // with more, the floors will not be reused
		s.floors.record(list)
	}
}

// reuseFloors marks words by the floors of an earlier step, and reports whether they
// are few enough. If the state has only filled in the anchor's erasures, it becomes the anchor.
func (s *levelSearcher[L]) reuseFloors(state impls.Word) (few, anchored bool) {
	moved := int64(0)
	if len(state) < 4 || !kernel.Fits(state, s.floors.anchor) {
		moved = kernel.Cost(s.similarity.moveMetric, state, s.floors.anchor, s.top)
	}
	left := s.floors.mark(s.similarity.costBefore(s.bound, moved, int64(s.top)))
	if moved > 0 || s.passesToMeasure(left) <= passesToHalve {
		return s.passesToMeasure(left) <= passesToScreen, false
	}
	s.floors.extend(state)
	return s.passesToMeasure(s.raiseFloors()) <= passesToScreen, true
}

func (s *levelSearcher[L]) start(state impls.Word) {
	copy(s.state, state)
	s.bound, s.measured, s.shown = math.MaxInt64, -1, s.shown[:0]
	for slab := range s.slabs {
		if s.slabs == 1 || kernel.MaxSuccessor(s.part(s.state, slab)) > 0 {
			s.shown = append(s.shown, slab)
		}
	}
}

// tighten lowers the bound, if a word's whole cost allows.
func (s *levelSearcher[L]) tighten(rank int32) {
	if rank == s.measured {
		return
	}
	ranks, costs := [kernel.RowGroup]int32{rank}, [kernel.RowGroup]int64{}
	for _, slab := range s.shown {
		s.addCosts(costs[:1], ranks[:1], slab)
	}
	s.bound, s.measured = min(s.bound, costs[0]+s.reach), rank
}

func (s *levelSearcher[L]) addCosts(costs []int64, ranks []int32, slab int) {
	kernel.AddCosts(s.similarity.metric, costs, ranks, s.rows(slab), s.part(s.state, slab), s.top)
}

// raiseFloors goes on until the words that are left are quicker to measure. It marks those, and counts them.
func (s *levelSearcher[L]) raiseFloors() (left int) {
	for s.floors.raise() {
		s.tighten(s.floors.lowest())
		left = s.floors.mark(s.bound)
		hopeless := s.bound/s.floors.unit >= min(math.MaxUint16, kernel.MaxEntry*int64(len(s.floors.anchor)))
		if hopeless || s.passesToMeasure(left) <= passesToHalve {
			return left
		}
	}
	return s.floors.mark(s.bound)
}

// Work is counted in passes of the floors over all words.
const (
	passesToScreen = 4 // in all, as a rule
	passesToHalve  = 2 // twice those that halve the words left, late in a screening
)

// passesToMeasure returns the work of measuring so many words.
func (s *levelSearcher[L]) passesToMeasure(words int) float64 {
	return float64(words) * float64(len(s.shown)) * s.passesASlab
}

// measure works out the costs of a list, and drops words on the way.
func (s *levelSearcher[L]) measure(list *shortlist) {
	clear(list.costs)
	for i := 0; i < len(s.shown) && len(list.ranks) > 1; i++ {
		s.addCosts(list.costs, list.ranks, s.shown[i])
		if i < len(s.shown)-1 {
			cheapest, _ := list.cheapest()
			s.tighten(cheapest)
			list.keep(s.bound)
		}
	}
}
