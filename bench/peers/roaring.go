// Package peers races this project's memories against what a user would
// otherwise pick. It is a module of its own, so that users never download a peer.
package peers

import (
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/mlam/mlam/impls"
)

// bitmaps is ml as an inverted index: for each position and symbol, the ranks that have it.
type bitmaps struct {
	set     *impls.Set
	ranks   []*roaring.Bitmap
	sizes   []uint64 // of ranks, if queries sort them
	first   func(*bitmapScratch) (rank uint32, found bool)
	scratch sync.Pool
}

type bitmapScratch struct {
	shown     []*roaring.Bitmap
	bySize    []uint64 // a size above an index into ranks
	iterators []roaring.IntIterator
}

// roaringBy returns a builder that finds the first common rank by first. If sorted,
// it puts the smallest bitmaps in front, which pays where symbols are skewed.
func roaringBy(first func(*bitmapScratch) (uint32, bool), sorted bool) impls.Builder {
	return func(set *impls.Set) (impls.Memory, error) { return newBitmaps(set, first, sorted), nil }
}

func newBitmaps(set *impls.Set, first func(*bitmapScratch) (uint32, bool), sorted bool) *bitmaps {
	shape := set.Shape()
	m := &bitmaps{set: set, ranks: make([]*roaring.Bitmap, shape.Length*shape.Alphabet), first: first}
	for i := range m.ranks {
		m.ranks[i] = roaring.New()
	}
	for rank := range set.Len() {
		for position, symbol := range set.Word(rank) {
			m.ranks[position*shape.Alphabet+int(symbol)].AddInt(rank)
		}
	}
	for _, bitmap := range m.ranks {
		if bitmap.RunOptimize(); sorted {
			m.sizes = append(m.sizes, bitmap.GetCardinality())
		}
	}
	return m
}

func (m *bitmaps) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	shape := m.set.Shape()
	if err := shape.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	s, _ := m.scratch.Get().(*bitmapScratch)
	if s == nil {
		s = &bitmapScratch{iterators: make([]roaring.IntIterator, shape.Length)}
	}
	s.shown, s.bySize = s.shown[:0], s.bySize[:0]
	for position, symbol := range query {
		if symbol == impls.Erased {
			continue
		}
		if i := position*shape.Alphabet + int(symbol); m.sizes == nil {
			s.shown = append(s.shown, m.ranks[i])
		} else {
			s.bySize = append(s.bySize, m.sizes[i]<<32|uint64(i))
		}
	}
	if m.sizes != nil {
		slices.Sort(s.bySize)
		for _, entry := range s.bySize {
			s.shown = append(s.shown, m.ranks[uint32(entry)])
		}
	}
	rank, found := uint32(0), true
	if len(s.shown) == 1 {
		rank, found = minimum(s.shown[0])
	} else if len(s.shown) > 1 {
		rank, found = m.first(s)
	}
	m.scratch.Put(s)
	if !found {
		copy(dst, query)
		return impls.NoMatch, nil
	}
	copy(dst, m.set.Word(int(rank)))
	return impls.Found, nil
}

func minimum(bitmap *roaring.Bitmap) (uint32, bool) {
	if bitmap.IsEmpty() {
		return 0, false
	}
	return bitmap.Minimum(), true
}

// intersect is the way that the library's documentation advises.
func intersect(s *bitmapScratch) (uint32, bool) { return minimum(roaring.FastAnd(s.shown...)) }

// leapfrog stops at the first match.
func leapfrog(s *bitmapScratch) (rank uint32, found bool) {
	started := 0
	for i := 0; i < len(s.shown); {
		iterator := &s.iterators[i]
		if i == started {
			iterator.Initialize(s.shown[i])
			started++
		}
		if iterator.AdvanceIfNeeded(rank); !iterator.HasNext() {
			return 0, false
		}
		if next := iterator.PeekNext(); next == rank || i == 0 {
			rank, i = next, i+1
		} else {
			rank, i = next, 0
		}
	}
	return rank, true
}

func (m *bitmaps) Bytes() int {
	bytes := m.set.Bytes()
	for _, bitmap := range m.ranks {
		bytes += int(bitmap.GetSizeInBytes())
	}
	return bytes
}
