package packed

import (
	"sync"

	"github.com/mlam/mlam/impls"
)

// A Query is a packed query: its symbols, and a mask of those that it shows.
type Query struct{ Value, Known []uint64 }

// Fits reports whether row agrees with every symbol that q shows.
func (q *Query) Fits(row []uint64) bool {
	known, value := q.Known[:len(row)], q.Value[:len(row)]
	for j, limb := range row {
		if limb&known[j] != value[j] {
			return false
		}
	}
	return true
}

// Room is working space for one call. Declare it as a local variable: short
// words then stay on the stack, and long ones borrow from a pool until Release.
type Room struct {
	inline   [8]uint64
	borrowed *[]uint64
}

var spare = sync.Pool{New: func() any { return new([]uint64) }}

// Query returns a query of so many limbs, with any content. A Room holds one.
func (r *Room) Query(limbs int) Query {
	space := r.inline[:]
	if 2*limbs > len(space) {
		space = r.borrow(2 * limbs)
	}
	return Query{space[:limbs], space[limbs : 2*limbs]}
}

// Pack returns query, packed into r.
func (r *Room) Pack(c *Codec, query impls.Word) Query {
	q := r.Query(c.Limbs)
	c.Pack(q.Value, q.Known, query)
	return q
}

func (r *Room) borrow(limbs int) []uint64 {
	borrowed := spare.Get().(*[]uint64)
	if len(*borrowed) < limbs {
		*borrowed = make([]uint64, limbs)
	}
	r.borrowed = borrowed
	return *borrowed
}

// Release ends the use of r and of its query.
func (r *Room) Release() {
	if r.borrowed != nil {
		spare.Put(r.borrowed)
	}
}
