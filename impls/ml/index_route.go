package ml

import (
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/packed"
)

// routes are plans made in advance, for excerpts of few symbols. For each pattern of
// erasures they give the least crowded table whose whole key it shows.
type routes struct {
	tables []uint8 // by a hash of the pattern; nil for other excerpts
	shift  uint8
}

const (
	maxRouted   = 12                    // symbols: there are 2ⁿ patterns
	spareBits   = 2                     // four slots for each pattern, so that few collide
	goldenRatio = 0x9E37_79B9_7F4A_7C15 // 2⁶⁴/φ, the factor of Fibonacci hashing
	lessCrowded = 0.9                   // a later table must beat this share, so that even tables leave the first few in the cache
)

func newRoutes(e *excerpt, tables []table) routes {
	if e.Length > maxRouted || tables == nil {
		return routes{}
	}
	r := routes{tables: make([]uint8, 1<<(e.Length+spareBits)), shift: uint8(64 - e.Length - spareBits)}
	c := packed.NewCodec(impls.Shape{Alphabet: 1 << e.sketchWidth, Length: e.Length}) // of an entry
	for shown := c.Ones >> (c.Width * (c.PerLimb - c.Length)); shown != 0; shown = (shown - 1) & c.Ones {
		known, best := shown*c.SymbolMask, -1
		for i := range tables {
			if tables[i].keyMask&^known == 0 && (best < 0 || tables[i].crowding < lessCrowded*tables[best].crowding) {
				best = i
			}
		}
		if best >= 0 {
			r.tables[r.slot(known)] = uint8(best)
		}
	}
	return r
}

func (r *routes) slot(known uint64) uint64 { return known * goldenRatio >> (r.shift & 63) }

// find returns a table whose whole key is in known, or nil if there is no route to one.
func (r *routes) find(tables []table, known uint64) *table {
	if t := &tables[r.tables[r.slot(known)]]; t.keyMask&^known == 0 {
		return t
	}
	return nil
}
