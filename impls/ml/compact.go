package ml

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/packed"
)

// Compact holds the set in an Elias-Fano code, close to its entropy H, and
// searches the code as it is.
//
// A word is read as a number of n·⌈log₂A⌉ bits, and the numbers are sorted. Their
// first log₂m bits or so, the head, are kept in unary, at about two bits a word.
// The rest, the tail, is kept as it is. A search visits the runs of heads that
// fit the query and scans their tails. Unequal weights add a class to each word.
type Compact struct {
	shape              impls.Shape
	headBits, tailBits int
	classBits          int
	heads              unary
	tails              bitString
	classes            bitString // how many heavier weights there are than each word's
}

// runBits is how many last bits of a head a search leaves to the scan, since
// finding a run costs as much as scanning dozens of tails.
const runBits = 5

// NewCompact stores set in an Elias-Fano code.
func NewCompact(set *impls.Set, options ...impls.Option) (*Compact, error) {
	count, wordBits := set.Len(), set.Shape().Length*set.Shape().SymbolBits()
	opensClass := func(rank int) bool { return rank > 0 && set.Weight(rank) != set.Weight(rank-1) }
	lastClass := 0
	for rank := range count {
		if opensClass(rank) {
			lastClass++
		}
	}
	m := &Compact{shape: set.Shape(), headBits: bits.Len(uint(count - 1)), classBits: bits.Len(uint(lastClass))}
	m.tailBits = wordBits - m.headBits
	size := (float64(count)*float64(m.tailBits+m.classBits+1) + math.Ldexp(1, m.headBits)) / 8
	if err := impls.NewLimits(options...).Admit("the Elias-Fano code", size); err != nil {
		return nil, err
	}

	type member struct{ rank, class int32 }
	var members []member // in numeric order; with equal weights, the ranks are
	if lastClass > 0 {
		members = make([]member, count)
		for rank := 1; rank < count; rank++ {
			members[rank] = member{rank: int32(rank), class: members[rank-1].class}
			if opensClass(rank) {
				members[rank].class++
			}
		}
		slices.SortFunc(members, func(a, b member) int { return slices.Compare(set.Word(int(a.rank)), set.Word(int(b.rank))) })
	}
	m.tails, m.classes = newBitString(count*m.tailBits), newBitString(count*m.classBits)
	number, known := newBitString(wordBits), newBitString(wordBits)
	m.heads = newUnary(count, 1<<m.headBits, func(i int) int {
		word := member{rank: int32(i)}
		if members != nil {
			word = members[i]
		}
		m.encode(number, known, set.Word(int(word.rank)))
		m.tails.copyFrom(i*m.tailBits, number, m.headBits, m.tailBits)
		m.classes.put(i*m.classBits, m.classBits, uint64(word.class))
		return int(number.get(0, m.headBits))
	})
	return m, nil
}

// encode writes word as a number, and marks in known the bits that are not erased.
func (m *Compact) encode(number, known bitString, word impls.Word) {
	clear(number)
	clear(known)
	width := m.shape.SymbolBits()
	for position, symbol := range word {
		if symbol != impls.Erased {
			number.put(position*width, width, uint64(symbol))
			known.put(position*width, width, 1<<width-1)
		}
	}
}

// A match is a stored word: its place in numeric order, its head and its class.
type match struct {
	place       int
	head, class uint64
}

// Retrieve implements [impls.Memory].
func (m *Compact) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.shape.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	best := match{class: none}
	m.search(query, func(found match) bool {
		if found.class < best.class {
			best = found
		}
		return best.class > 0
	})
	if best.class == none {
		return noMatch(dst, query)
	}
	m.read(dst, best)
	return impls.Found, nil
}

// Matches implements [impls.Lister].
func (m *Compact) Matches(query impls.Word) (matches []impls.Word, err error) {
	if err := m.shape.CheckQuery(query, query); err != nil {
		return nil, err
	}
	var all []match
	m.search(query, func(found match) bool {
		all = append(all, found)
		return true
	})
	slices.SortStableFunc(all, func(a, b match) int { return cmp.Compare(a.class, b.class) })
	for _, found := range all {
		word := make(impls.Word, len(query))
		m.read(word, found)
		matches = append(matches, word)
	}
	return matches, nil
}

// Bytes implements [impls.Memory].
func (m *Compact) Bytes() int {
	return int(unsafe.Sizeof(*m)) + m.heads.bytes() + heap.Of(m.tails) + heap.Of(m.classes)
}

// search yields the words that fit query, in numeric order, until yield returns false.
func (m *Compact) search(query impls.Word, yield func(match) bool) {
	var room packed.Room
	defer room.Release()
	var value, known bitString
	value, known = room.Rows(bitStringLimbs(m.headBits + m.tailBits))
	m.encode(value, known, query)
	head, headKnown := value.get(0, m.headBits), known.get(0, m.headBits)
	width := min(64, m.tailBits) // so much of a tail is the filter
	tail, tailKnown := value.get(m.headBits, width), known.get(m.headBits, width)

	runLength := uint64(1) << min(m.headBits, bits.TrailingZeros64(headKnown>>runBits<<runBits))
	free := (1<<m.headBits - runLength) &^ headKnown
	var cursor unaryCursor
	for choice := uint64(0); ; {
		first := head&^(runLength-1) | choice
		cursor = m.heads.seek(cursor, int(first))
		end := m.heads.seek(cursor, int(first+runLength))
		for place := cursor.place; place < end.place; place++ {
			if m.tails.get(place*m.tailBits, width)&tailKnown != tail || !m.restFits(place, value, known) {
				continue
			}
			cursor = m.heads.pass(cursor, place)
			if uint64(cursor.value)&headKnown != head {
				continue
			}
			more := yield(match{place: place, head: uint64(cursor.value), class: m.classes.get(place*m.classBits, m.classBits)})
			if !more {
				return
			}
		}
		cursor, choice = end, packed.NextSubset(choice, free)
		if choice == 0 {
			return
		}
	}
}

// restFits compares a tail with the query, past the filter.
func (m *Compact) restFits(place int, value, known bitString) bool {
	for at := 64; at < m.tailBits; at += 64 {
		width := min(64, m.tailBits-at)
		if m.tails.get(place*m.tailBits+at, width)&known.get(m.headBits+at, width) != value.get(m.headBits+at, width) {
			return false
		}
	}
	return true
}

func (m *Compact) read(dst impls.Word, found match) {
	var room packed.Room
	defer room.Release()
	var number bitString
	number, _ = room.Rows(bitStringLimbs(m.headBits + m.tailBits))
	clear(number)
	number.put(0, m.headBits, found.head)
	number.copyFrom(m.headBits, m.tails, found.place*m.tailBits, m.tailBits)
	width := m.shape.SymbolBits()
	for position := range dst {
		dst[position] = impls.Symbol(number.get(position*width, width))
	}
}
