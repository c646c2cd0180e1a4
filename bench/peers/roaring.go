// Package peers races this project's memories against what a user would
// otherwise pick. It is a module of its own, so that users never download a peer.
package peers

import (
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/mlam/mlam/impls"
)

// bitmaps is ml as an inverted index: for each position and symbol, the ranks that have it.
type bitmaps struct {
	set     *impls.Set
	ranks   []*roaring.Bitmap
	first   func(*bitmapScratch) (rank uint32, found bool)
	scratch sync.Pool
}

type bitmapScratch struct {
	shown     []*roaring.Bitmap
	iterators []roaring.IntIterator
}

// newRoaring intersects with FastAnd, as the library's documentation advises.
func newRoaring(set *impls.Set) (impls.Memory, error) { return newBitmaps(set, intersect), nil }

// newRoaringSeek leapfrogs iterators instead, which stops at the first match.
func newRoaringSeek(set *impls.Set) (impls.Memory, error) { return newBitmaps(set, leapfrog), nil }

func newBitmaps(set *impls.Set, first func(*bitmapScratch) (uint32, bool)) *bitmaps {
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
		bitmap.RunOptimize()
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
	s.shown = s.shown[:0]
	for position, symbol := range query {
		if symbol != impls.Erased {
			s.shown = append(s.shown, m.ranks[position*shape.Alphabet+int(symbol)])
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

func intersect(s *bitmapScratch) (uint32, bool) { return minimum(roaring.FastAnd(s.shown...)) }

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
