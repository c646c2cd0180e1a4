package modern

import (
	"math"
	"math/bits"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// floors are those of all words against one state, the anchor. They rise as positions are counted,
// the usually costliest first. They serve one goroutine.
type floors struct {
	*screen
	anchor impls.Word
	units  []uint16 // by rank
	marked []uint64 // a bit for each rank

	turns []uint16 // by position: the lowest are counted first
	due   []uint64 // a bit for each position whose turn has come
	next  int      // the limbs of due before this are 0
}

const (
	positionsAPass = 8 * kernel.LookupGroup // are counted between two looks at how many words are left
	turnsAtOnce    = 12                     // an order that is finer than this gains nothing
	noTurn         = math.MaxUint16         // of a position that is erased or counted
)

func (s *screen) newFloors() *floors {
	limbs := packed.CeilDiv(len(s.usualTurns), 64)
	f := &floors{
		screen: s,
		anchor: heap.Scratch[impls.Symbol](len(s.usualTurns)),
		units:  heap.Scratch[uint16](2 * s.columnBytes),
		marked: heap.Scratch[uint64](packed.CeilDiv(s.count, 64)),
		turns:  heap.Scratch[uint16](64 * limbs),
		due:    heap.Scratch[uint64](limbs),
	}
	for position := range f.turns {
		f.turns[position] = noTurn
	}
	return f
}

// reset makes state the anchor, with floors of 0.
func (f *floors) reset(state impls.Word) {
	clear(f.units)
	for rank := f.count; rank < 64*len(f.marked); rank++ {
		f.units[rank] = math.MaxUint16
	}
	turns, usual, scale := f.turns[:len(state)], f.usualTurns[:len(state)], f.scale
	for position, symbol := range state {
		turns[position] = uint16(usual[position][scale.wordBin(symbol)]) | onesIfErased(symbol)
	}
	copy(f.anchor, state)
	f.next = len(f.due)
}

// extend makes state the anchor, and keeps the floors. It must agree with the old anchor, and have no erasure.
// Only the positions that it fills in are left to count.
func (f *floors) extend(state impls.Word) {
	turns, usual, scale, anchor := f.turns[:len(state)], f.usualTurns[:len(state)], f.scale, f.anchor[:len(state)]
	for position, symbol := range state {
		turns[position] = uint16(usual[position][scale.wordBin(symbol)]) | ^onesIfErased(anchor[position])
	}
	copy(f.anchor, state)
	f.next = len(f.due)
}

// onesIfErased has no branch, which the CPU would often guess wrong.
func onesIfErased(symbol impls.Symbol) uint16 {
	return uint16((int32(impls.Erased-1) - int32(symbol)) >> 31)
}

// raise counts the next few positions, and reports whether there were any.
func (f *floors) raise() bool {
	var lookups [positionsAPass]kernel.Lookup
	var positions [positionsAPass]int
	turns, taken := f.turns, 0
	for taken < len(positions) && f.findDue() {
		due, first := f.due[f.next], 64*f.next
		for ; due != 0 && taken < len(positions); due &= due - 1 {
			positions[taken] = first + bits.TrailingZeros64(due)
			turns[positions[taken]] = noTurn
			taken++
		}
		f.due[f.next] = due
	}
	anchor, tables, scale, columnBytes := f.anchor, &f.tables, f.scale, f.columnBytes
	for i, position := range positions[:taken] {
		lookups[i].Offset = position * columnBytes
		lookups[i].Table = tables[scale.stateBin(anchor[position])]
	}
	kernel.AddLookups(f.units, f.nibbles, lookups[:packed.CeilDiv(taken, kernel.LookupGroup)*kernel.LookupGroup])
	return taken > 0
}

// findDue moves next to a limb that has a position to count, and reports whether there is one.
func (f *floors) findDue() bool {
	for {
		for ; f.next < len(f.due); f.next++ {
			if f.due[f.next] != 0 {
				return true
			}
		}
		first := kernel.Least(f.turns)
		if first == noTurn {
			return false
		}
		kernel.AtMost(f.due, f.turns, first+turnsAtOnce-1)
		f.next = 0
	}
}

// record takes the costs in a list, which are against the anchor, as the floors of its words.
func (f *floors) record(list *shortlist) {
	for i, rank := range list.ranks {
		f.units[rank] = max(f.units[rank], f.inUnits(list.costs[i]))
	}
}

func (f *floors) inUnits(cost int64) uint16 { return uint16(min(cost/f.unit, math.MaxUint16)) }

// lowest returns the first word with the lowest floor. It changes the marks.
func (f *floors) lowest() int32 {
	kernel.AtMost(f.marked, f.units, kernel.Least(f.units[:64*len(f.marked)]))
	j := 0
	for f.marked[j] == 0 {
		j++
	}
	return int32(64*j + bits.TrailingZeros64(f.marked[j]))
}

// mark marks the words that may cost bound or less, and counts them.
func (f *floors) mark(bound int64) (count int) {
	kernel.AtMost(f.marked, f.units, f.inUnits(bound))
	f.marked[len(f.marked)-1] &= math.MaxUint64 >> (64*len(f.marked) - f.count)
	for _, limb := range f.marked {
		count += bits.OnesCount64(limb)
	}
	return count
}

func (f *floors) listMarked(list *shortlist) {
	ranks := list.ranks[:0]
	for j, limb := range f.marked {
		for ; limb != 0; limb &= limb - 1 {
			ranks = append(ranks, int32(64*j+bits.TrailingZeros64(limb)))
		}
	}
	list.resize(len(ranks))
}
