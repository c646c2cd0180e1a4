package nearest

import (
	"math/bits"
	"slices"

	"github.com/mlam/mlam/impls/internal/heap"
)

// A table maps keys to ranks. Most keys have none and most others have one, so it
// keeps a bit for each key, which stays in the cache, and a head for each key in use.
type table struct {
	groups []group
	heads  []uint32 // a rank, or else listed + where in lists its length and ranks are
	lists  []uint32
}

// A group is groupKeys keys: which are in use, and the place of the first one's head.
type group struct{ used, first uint32 }

const (
	groupKeys = 32
	listedBit = 31
	listed    = 1 << listedBit
	maxRanks  = listed/2 - 1 // so that every place in lists, which also holds lengths, is below listed
)

// tableBytes returns the most that a table needs: a group for every few keys, and two numbers for each rank.
func tableBytes(keys, ranks int) float64 { return 8*float64(keys)/groupKeys + 8*float64(ranks) }

func newTable(keys, ranks int) table {
	return table{groups: make([]group, keys/groupKeys+1), heads: make([]uint32, 0, min(keys, ranks))}
}

// add stores the ranks of a key. Keys must come in rising order.
func (t *table) add(key int, ranks []uint32) {
	if len(ranks) == 0 {
		return
	}
	g := &t.groups[key/groupKeys]
	if g.used == 0 {
		g.first = uint32(len(t.heads))
	}
	g.used |= 1 << (key % groupKeys)
	if len(ranks) == 1 {
		t.heads = append(t.heads, ranks[0])
		return
	}
	t.heads = append(t.heads, listed+uint32(len(t.lists)))
	t.lists = append(append(t.lists, uint32(len(ranks))), ranks...)
}

// trim gives back spare capacity.
func (t *table) trim() { t.heads, t.lists = slices.Clone(t.heads), slices.Clone(t.lists) }

func (t *table) bytes() int { return heap.Of(t.groups) + heap.Of(t.heads) + heap.Of(t.lists) }

// gather overwrites ranks with those of keys, which it uses up. It is not complete
// if there are more than limit. Each loop is free of unpredictable branches until
// its loads are under way.
func (t *table) gather(ranks []uint32, keys []int, limit int) (_ []uint32, complete bool) {
	places := 0
	for _, key := range keys {
		g, bit := t.groups[uint(key)/groupKeys], uint(key)%groupKeys
		keys[places] = int(g.first) + bits.OnesCount32(g.used&(1<<bit-1))
		places += int(g.used >> bit & 1)
	}
	ranks = slices.Grow(ranks[:0], places)[:places]
	for i, place := range keys[:places] {
		ranks[i] = t.heads[place]
	}
	singles, lists := 0, 0
	for _, head := range ranks {
		ranks[singles], keys[lists] = head, int(head&^listed)
		singles, lists = singles+int(^head>>listedBit), lists+int(head>>listedBit)
	}
	total := singles
	for _, at := range keys[:lists] {
		total += int(t.lists[at])
	}
	ranks = ranks[:singles]
	if total > limit {
		return ranks, false
	}
	for _, at := range keys[:lists] {
		ranks = append(ranks, t.lists[at+1:][:t.lists[at]]...)
	}
	return ranks, true
}
