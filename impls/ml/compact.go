package ml

import (
	"cmp"
	"slices"
	"sort"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/packed"
)

// Compact holds the set in Elias-Fano codes, close to its entropy H, and
// searches them as they are.
//
// A code has its words in numeric order, which is rank order only among equal
// weights. So the set is cut into tiers of ranks, each with its own code, and a
// search ends with the first tier that has a match. A tier has words of one
// weight, or else no more words than come before it. Equal weights make one tier.
type Compact struct {
	codec packed.Codec
	tiers []tier
}

// firstTier is how many words of unequal weights a search may have to see, however early its match.
const firstTier = 32

// NewCompact stores set in Elias-Fano codes.
func NewCompact(set *impls.Set, options ...impls.Option) (*Compact, error) {
	m, size := &Compact{codec: packed.NewCodec(set.Shape())}, 0.0
	for from := 0; from < set.Len(); {
		left := set.Len() - from
		equal := sort.Search(left, func(i int) bool { return set.Weight(from+i) != set.Weight(from) })
		t := layOutTier(&m.codec, set, from, max(equal, min(left, max(firstTier, from))))
		m.tiers, size, from = append(m.tiers, t), size+t.plannedBytes(), from+t.count
	}
	if err := impls.NewLimits(options...).Admit("the Elias-Fano code", size); err != nil {
		return nil, err
	}
	for i := range m.tiers {
		m.tiers[i].store(&m.codec, set)
	}
	return m, nil
}

// Retrieve implements [impls.Memory].
func (m *Compact) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.codec.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	q := m.newQuery(query)
	for i := range m.tiers {
		t, best := &m.tiers[i], match{class: none}
		t.search(&q, func(found match) (classes uint64) {
			best = found
			return found.class
		})
		if best.class != none {
			t.read(dst, &q, best)
			return impls.Found, nil
		}
	}
	return noMatch(dst, query)
}

// Matches implements [impls.Lister].
func (m *Compact) Matches(query impls.Word) (matches []impls.Word, err error) {
	if err := m.codec.CheckQuery(query, query); err != nil {
		return nil, err
	}
	q := m.newQuery(query)
	for i := range m.tiers {
		var all []match
		m.tiers[i].search(&q, func(found match) (classes uint64) {
			all = append(all, found)
			return none
		})
		slices.SortStableFunc(all, func(a, b match) int { return cmp.Compare(a.class, b.class) })
		for _, found := range all {
			word := make(impls.Word, len(query))
			m.tiers[i].read(word, &q, found)
			matches = append(matches, word)
		}
	}
	return matches, nil
}

// Bytes implements [impls.Memory].
func (m *Compact) Bytes() int {
	bytes := int(unsafe.Sizeof(*m)) + heap.Of(m.tiers)
	for i := range m.tiers {
		bytes += m.tiers[i].bytes()
	}
	return bytes
}

// A compactQuery is a valid query, cut as the words are: into a number and a rest.
type compactQuery struct {
	codec               *packed.Codec
	number, numberKnown uint64
	rest                impls.Word
	lastClash           int // the position in rest at which a word last failed
}

func (m *Compact) newQuery(query impls.Word) compactQuery {
	number, known := leadingNumber(&m.codec, query)
	return compactQuery{codec: &m.codec, number: number, numberKnown: known, rest: query[min(len(query), m.codec.PerLimb):]}
}

// leadingNumber reads the symbols of a word's first limb as the digits of a number, and marks in known the bits that are not erased.
func leadingNumber(c *packed.Codec, word impls.Word) (number, known uint64) {
	base := c.SymbolMask + 1
	for _, symbol := range word[:min(len(word), c.PerLimb)] {
		shown := ((uint64(symbol)+1)>>16 - 1) & c.SymbolMask
		number, known = number*base+uint64(symbol)&shown, known*base+shown
	}
	return number, known
}
