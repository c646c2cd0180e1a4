package packed

import (
	"sync"

	"github.com/mlam/mlam/impls"
)

// A Query is a packed query: its symbols, and a mask of those that it shows.
type Query struct{ Value, Known []uint64 }

// Room is working space for one call. Declare it as a local variable: short
// words then stay on the stack, and long ones borrow from a pool until Release.
type Room struct {
	inline   [16]uint64
	borrowed *[]uint64
}

var spare = sync.Pool{New: func() any { return new([]uint64) }}

// Rows returns two rows of so many limbs, with any content. A Room holds two.
func (r *Room) Rows(limbs int) (_, _ []uint64) {
	space := r.inline[:]
	if 2*limbs > len(space) {
		space = r.borrow(2 * limbs)
	}
	return space[:limbs], space[limbs : 2*limbs]
}

// Pack returns the rows of query, packed into r. They come back apart because
// copying a Query that was just written would stall the CPU.
func (r *Room) Pack(c *Codec, query impls.Word) (value, known []uint64) {
	value, known = r.Rows(c.Limbs)
	c.Pack(value, known, query)
	return value, known
}

func (r *Room) borrow(limbs int) []uint64 {
	borrowed := spare.Get().(*[]uint64)
	if len(*borrowed) < limbs {
		*borrowed = make([]uint64, limbs)
	}
	r.borrowed = borrowed
	return *borrowed
}

// Release ends the use of r and of its rows.
func (r *Room) Release() {
	if r.borrowed != nil {
		spare.Put(r.borrowed)
	}
}
