package ml

import (
	"context"
	"math/bits"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// This file is the Index's short way to a word of one limb. It takes few
// instructions and no branch that is hard to predict, so the CPU starts on the next
// query while this one waits for memory. When it finds nothing, search decides.

// routes give, for each pattern of erasures of a short word, the least crowded
// table whose key it shows. Patterns are hashed, so a route is only a hint.
type routes struct {
	tables []uint8
	shift  uint8
}

const maxRouted = 12 // symbols

func newRoutes(c *packed.Codec, tables []table) routes {
	if c.Limbs > 1 || c.Length > maxRouted || tables == nil {
		return routes{}
	}
	r := routes{make([]uint8, 4<<c.Length), uint8(62 - c.Length)}
	for shown := c.Ones >> (c.Width * (c.PerLimb - c.Length)); shown != 0; shown = (shown - 1) & c.Ones {
		known, best := shown*c.SymbolMask, -1
		for i := range tables {
			if tables[i].keyMask&^known == 0 && (best < 0 || tables[i].crowding < 0.9*tables[best].crowding) {
				best = i
			}
		}
		if best >= 0 {
			*r.slot(known) = uint8(best)
		}
	}
	return r
}

func (r *routes) slot(known uint64) *uint8 {
	return &r.tables[known*0x9E37_79B9_7F4A_7C15>>(r.shift&63)]
}

// maxNear entries are scanned sooner than search could choose a smaller bucket.
const maxNear = 512

// near returns entries whose first match with a query, if they have one, is the
// answer. If they are complete and have none, no word fits.
func (x *Index) near(value, known uint64) (entries []uint64, complete bool) {
	if x.routes.tables != nil {
		if t := &x.tables[*x.routes.slot(known)]; t.keyMask&^known == 0 {
			key := t.keyOf(value, value)
			if t.pitch == 0 {
				entries = t.entries[t.buckets[key]:t.buckets[key+1]]
				return entries[:min(len(entries), maxNear)], len(entries) <= maxNear
			}
			home := int(key * t.pitch / pitchUnit)
			return t.entries[home:min(home+t.window, len(t.entries))], false
		}
	}
	// The byte path comes here before validation, so the symbol may be past the alphabet.
	if c := &x.scanner.codec; x.spans != nil && bits.OnesCount64(known) == c.Width && c.Lane(value, c.FirstLane(known)) < uint64(c.Alphabet) {
		return x.scanner.rows[x.spanOf(0, value, known).from:][:1], true
	}
	return nil, false
}

func (x *Index) finish(dst, query impls.Word, near []uint64, complete bool, value, known uint64) impls.Outcome {
	i := 0
	if len(near) > 1 {
		i = kernel.FirstMasked(near, value, known)
	}
	switch {
	case i < len(near) && near[i]&known == value:
		x.scanner.codec.UnpackLimb(dst, near[i])
		return impls.Found
	case complete || len(near) > 0 && x.reachesPast(near, value, known):
		copy(dst, query)
		return impls.NoMatch
	}
	return x.search(dst, query)
}

// reachesPast reports whether a window of a spaced table has all of the query's bucket.
func (x *Index) reachesPast(window []uint64, value, known uint64) bool {
	t, last := &x.tables[*x.routes.slot(known)], window[len(window)-1]
	return t.keyOf(last, last) > t.keyOf(value, value)
}

// RetrieveBatch implements [impls.Batcher]. It reads ahead for a group of
// queries at once, so that their cache misses overlap.
func (x *Index) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	var lookups [64]struct {
		value, known uint64
		near         []uint64
		complete     bool
	}
	c := &x.scanner.codec
	return packed.InGroups(ctx, c.Shape, dst, queries, len(lookups), func(first, end int) {
		group := lookups[:end-first]
		for i := 0; i < len(group) && c.Limbs == 1; i++ {
			l := &group[i]
			l.value, l.known = c.PackLimb(queries[first+i])
			l.near, l.complete = x.near(l.value, l.known)
			if len(l.near) > 1 {
				kernel.Prefetch(l.near)
			}
		}
		for i := range group {
			l := &group[i]
			outcomes[first+i] = x.finish(dst[first+i], queries[first+i], l.near, l.complete, l.value, l.known)
		}
	})
}
