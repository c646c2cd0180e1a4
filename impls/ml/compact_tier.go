package ml

import (
	"math"
	"math/bits"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// A tier is the Elias-Fano code of a run of ranks. Its words are in numeric order, each in three parts:
//
//	|head: log₂m bits or so|tail: to the end of the first limb|rest: any further limbs|
//
// The heads rise, so they are kept in unary, at about two bits a word. The tails are kept
// in planes, and the rests end to end. Unequal weights add a class to each word.
type tier struct {
	from, count                             int // ranks
	headBits, tailBits, restBits, classBits int
	heads                                   unary
	tails                                   packed.Planes
	rests                                   bitString
	classes                                 bitString // how many heavier weights the tier has than each word's
}

func layOutTier(c *packed.Codec, set *impls.Set, from, count int) tier {
	lastClass := 0
	for rank := from + 1; rank < from+count; rank++ {
		if set.Weight(rank) != set.Weight(rank-1) {
			lastClass++
		}
	}
	t := tier{from: from, count: count, headBits: bits.Len(uint(count - 1)), classBits: bits.Len(uint(lastClass))}
	t.tailBits = min(c.Length, c.PerLimb)*c.Width - t.headBits
	t.restBits = c.Length*c.Width - t.headBits - t.tailBits
	t.tails = packed.LayOutPlanes(count, t.tailBits)
	return t
}

func (t *tier) plannedBytes() float64 {
	return t.tails.PlannedBytes() + (float64(t.count)*float64(t.restBits+t.classBits+1)+math.Ldexp(1, t.headBits))/8
}

func (t *tier) bytes() int {
	return t.heads.bytes() + t.tails.Bytes() + heap.Of(t.rests) + heap.Of(t.classes)
}

func (t *tier) store(c *packed.Codec, set *impls.Set) {
	word := func(place int) impls.Word { return set.Word(t.from + place) }
	t.rests, t.classes = newBitString(t.count*t.restBits), newBitString(t.count*t.classBits)
	if t.classBits > 0 {
		ranks := t.storeClasses(set)
		word = func(place int) impls.Word { return set.Word(ranks[place]) }
	}
	number := func(place, _ int) uint64 {
		number, _ := leadingNumber(c, word(place))
		return number
	}
	t.heads = newUnary(t.count, 1<<t.headBits, func(place int) int { return int(number(place, 0) >> t.tailBits) })
	t.tails.Store(t.tailBits, number)
	row, known, full := make([]uint64, c.Limbs), make([]uint64, c.Limbs), c.PerLimb*c.Width
	for place := 0; place < t.count && t.restBits > 0; place++ {
		c.Pack(row, known, word(place))
		for j, limb := range row[1:] {
			t.rests.or(place*t.restBits+j*full, limb)
		}
	}
}

// storeClasses returns the ranks of the tier in numeric order.
func (t *tier) storeClasses(set *impls.Set) []int {
	ranks, classes := make([]int, t.count), make([]uint32, t.count)
	for i := range ranks {
		ranks[i] = t.from + i
		if i > 0 {
			classes[i] = classes[i-1]
		}
		if i > 0 && set.Weight(ranks[i]) != set.Weight(ranks[i-1]) {
			classes[i]++
		}
	}
	slices.SortFunc(ranks, func(a, b int) int { return slices.Compare(set.Word(a), set.Word(b)) })
	for place, rank := range ranks {
		t.classes.or(place*t.classBits, uint64(classes[rank-t.from]))
	}
	return ranks
}

// A match is a stored word: its place in its tier, its head and its class.
type match struct {
	place       int
	head, class uint64
}

// search yields words that fit q, in numeric order. Each time, yield returns the class below which it wants more.
// The tails and the heads take turns to skip to the next place that they allow.
func (t *tier) search(q *compactQuery, yield func(match) (classes uint64)) {
	head, headKnown := q.number>>t.tailBits, q.numberKnown>>t.tailBits
	lastHead := head | (1<<t.headBits-1)&^headKnown
	cursor, end := t.heads.seek(unaryCursor{}, int(head)), t.heads.bound(int(lastHead))
	var sieve packed.Sieve
	sieve.Planes = &t.tails
	sieve.RequireAll(q.number, q.numberKnown&(1<<t.tailBits-1))
	for from, classes := cursor.place, uint64(none); classes > 0; {
		place := sieve.Next(from, end)
		if place >= end {
			return
		}
		from = place + 1
		class := t.classes.from(place*t.classBits) & (1<<(t.classBits&63) - 1)
		if class >= classes || !t.restFits(q, place) {
			continue
		}
		cursor = t.heads.pass(cursor, place)
		if uint64(cursor.value)&headKnown == head {
			classes = yield(match{place: place, head: uint64(cursor.value), class: class})
			continue
		}
		next := nextFitting(uint64(cursor.value), head, headKnown)
		if next > lastHead {
			return
		}
		cursor = t.heads.seek(cursor, int(next))
		from = cursor.place
	}
}

// nextFitting returns the least number above one that does not fit, whose known bits are those of value.
func nextFitting(number, value, known uint64) uint64 {
	below := uint64(1)<<bits.Len64((number^value)&known) - 1 // the highest bit that is wrong, and all below it
	if number&known > value {
		number = (number | known | below) + 1
	}
	return number&^below&^known | value
}

// restFits starts with the position at which the last word failed.
func (t *tier) restFits(q *compactQuery, place int) bool {
	if len(q.rest) == 0 {
		return true
	}
	c, start := q.codec, place*t.restBits
	if symbol := q.rest[q.lastClash]; symbol != impls.Erased && uint64(symbol) != t.rests.from(start+q.lastClash*c.Width)&c.SymbolMask {
		return false
	}
	clash := kernel.FirstDenseClash(t.rests, start, q.rest, c.Width)
	if clash < len(q.rest) {
		q.lastClash = clash
	}
	return clash == len(q.rest)
}

// read writes a match into dst.
func (t *tier) read(dst impls.Word, q *compactQuery, found match) {
	c := q.codec
	number := found.head<<t.tailBits | q.number | t.tails.Gather(found.place, (1<<t.tailBits-1)&^q.numberKnown)
	for position := min(c.Length, c.PerLimb) - 1; position >= 0; position-- {
		dst[position], number = impls.Symbol(number&c.SymbolMask), number>>(c.Width&63)
	}
	kernel.UnpackDense(dst[len(dst)-len(q.rest):], t.rests, found.place*t.restBits, c.Width)
}
