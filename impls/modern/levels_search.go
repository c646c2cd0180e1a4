package modern

import (
	"cmp"
	"math"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// A levelSearcher adds up costs a slab at a time, and drops a word once it is out of reach of some word's whole cost.
// What each word had cost by then is kept. While the state stays close, that rules most words out of later steps unread.
type levelSearcher[L kernel.Level] struct {
	*levels[L]
	state  impls.Word // filled up with erasures to whole slabs
	order  []slabCost // the slabs in which the state shows something
	sums   []uint64
	anchor impls.Word // the state of the last search among all words
	floors []int64    // by rank, no more than a word's cost against the anchor; nil if the words are few
}

type slabCost struct {
	slab int
	cost int64 // to a sample of words
}

const (
	fewWords   = 64 // are quicker to read again than to rule out
	sampleSize = 2 * kernel.RowGroup
	sampleFrom = 16 * sampleSize // words, where the sample is a small part of the work
	unbounded  = math.MaxInt64 / 2
)

func (l *levels[L]) newSearcher() searcher {
	s := &levelSearcher[L]{
		levels: l,
		state:  heap.Scratch[impls.Symbol](l.slabs * l.width),
		order:  heap.Scratch[slabCost](l.slabs),
		sums:   heap.Scratch[uint64](l.width),
	}
	for i := range s.state {
		s.state[i] = impls.Erased
	}
	if l.count > fewWords {
		s.anchor, s.floors = heap.Scratch[impls.Symbol](len(s.state)), heap.Scratch[int64](l.count)
	}
	return s
}

func (s *levelSearcher[L]) search(list *shortlist, state impls.Word, first bool) {
	copy(s.state, state)
	s.findShownSlabs()
	bound, measured := int64(unbounded), int32(-1)
	if !first {
		bound, measured = s.wholeCost(list.best)+s.reach, list.best
	}
	narrowed := !first && s.floors != nil && s.listByFloors(list, bound)
	if !narrowed {
		s.listAll(list)
	}
	clear(list.costs)
	if len(list.ranks) >= sampleFrom && len(s.order) > 1 {
		s.putCostliestSlabsFirst(list)
	}
	for i := 0; i < len(s.order) && len(list.ranks) > 1; i++ {
		s.addCosts(list.costs, list.ranks, s.order[i].slab)
		if !narrowed && s.floors != nil {
			s.raiseFloors(list)
		}
		if i == len(s.order)-1 {
			break
		}
		if cheapest, _ := list.cheapest(); cheapest != measured {
			bound, measured = min(bound, s.wholeCost(cheapest)+s.reach), cheapest
		}
		list.keep(bound)
	}
}

func (s *levelSearcher[L]) addCosts(costs []int64, ranks []int32, slab int) {
	kernel.AddCosts(s.similarity.metric, costs, ranks, s.rows(slab), s.part(s.state, slab), s.top)
}

func (s *levelSearcher[L]) wholeCost(rank int32) int64 {
	ranks, costs := [kernel.RowGroup]int32{rank}, [kernel.RowGroup]int64{}
	for _, next := range s.order {
		s.addCosts(costs[:1], ranks[:1], next.slab)
	}
	return costs[0]
}

func (s *levelSearcher[L]) findShownSlabs() {
	s.order = s.order[:0]
	for slab := range s.slabs {
		if kernel.MaxSuccessor(s.part(s.state, slab)) > 0 {
			s.order = append(s.order, slabCost{slab: slab})
		}
	}
}

// putCostliestSlabsFirst makes words drop out sooner: the margin of an image, for one, tells few apart.
func (s *levelSearcher[L]) putCostliestSlabsFirst(list *shortlist) {
	var sample [sampleSize]int32
	for i := range sample {
		sample[i] = list.ranks[len(list.ranks)/(2*sampleSize)*(2*i+1)]
	}
	for i := range s.order {
		var costs [sampleSize]int64
		s.addCosts(costs[:], sample[:], s.order[i].slab)
		for _, cost := range costs {
			s.order[i].cost += cost
		}
	}
	slices.SortFunc(s.order, func(a, b slabCost) int { return cmp.Compare(b.cost, a.cost) })
}

// listAll lists every word, and makes the state the anchor.
func (s *levelSearcher[L]) listAll(list *shortlist) {
	list.resize(s.count)
	for rank := range list.ranks {
		list.ranks[rank] = int32(rank)
	}
	copy(s.anchor, s.state)
	clear(s.floors)
}

func (s *levelSearcher[L]) raiseFloors(list *shortlist) {
	floors, costs := s.floors, list.costs[:len(list.ranks)]
	for i, rank := range list.ranks {
		floors[rank] = costs[i]
	}
}

// listByFloors lists the words that may cost bound or less, and reports whether that left out most.
func (s *levelSearcher[L]) listByFloors(list *shortlist, bound int64) bool {
	limit := s.similarity.costBefore(bound, s.anchor, s.state, s.top)
	ranks, listed := list.ranks[:s.count], 0
	for rank, floor := range s.floors {
		ranks[listed] = int32(rank)
		listed += oneIfAtMost(floor, limit)
	}
	list.resize(listed)
	return listed < s.count/2
}
