package ml

import (
	"math"
	"slices"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// Index is the fastest exact memory here. It keeps a few copies of the packed
// words, each in a table bucketed by a different pair of positions:
//
//	key (w₀, w₁) → |bucket 0|bucket 1| …      each bucket in rank order
//	key (w₁, w₂) → |bucket 0|bucket 1| …
//
// A retrieval validates and packs the query, plans where to look, and probes there.
// Most queries show some table's whole key, and cost one bucket. For the others
// the plan takes what is cheaper: every bucket that a partly shown key allows, or
// a scan as in [Bitpacked]. Probing that overruns gives way to the scan, so no
// query is much slower than that. For words of few symbols, the plan "read one bucket" is
// looked up in routes and not worked out. Of long words, tables know only an [excerpt].
type Index struct {
	scanner  *Bitpacked
	excerpt  excerpt
	heaviest []uint64 // the entries of the first words
	routes   routes
	tables   []table // nil for a small set, which is only scanned
	even     bool    // no table has buckets so uneven that choosing between them pays
	spans    []span  // by position in the excerpt and symbol; nil if that would outweigh the set
	entropy  float64 // the bits that a query shows for each symbol that its excerpt shows: log₂A, or more for a long word
	sorted   uint64  // the bits of the excerpt's first limb that rank order keeps equal over a stretch of a scan
}

// NewIndex stores set in tables. Its time and memory are linear in the set's size.
func NewIndex(set *impls.Set, options ...impls.Option) (*Index, error) {
	scanner, shape := layOutBitpacked(set), set.Shape()
	x := &Index{scanner: scanner, excerpt: newExcerpt(&scanner.codec, set)}
	e := &x.excerpt
	x.tables, x.sorted = layOutTables(&e.Codec, set.Len()), sortedBits(e, set)
	x.entropy = math.Log2(float64(shape.Alphabet)) * float64(shape.Length) / float64(e.Length)
	withRanks := !scanner.isLong() && !set.EqualWeights()
	withSpans := x.tables != nil && shape.Alphabet <= set.Len()
	size := scanner.plannedBytes(set.Len())
	for i := range x.tables {
		size += x.tables[i].plannedBytes(set.Len(), withRanks)
	}
	if withSpans {
		size += float64(unsafe.Sizeof(span{})) * float64(e.Length) * float64(shape.Alphabet)
	}
	if err := impls.NewLimits(options...).Admit("the index", size); err != nil {
		return nil, err
	}

	scanner.store(set, set.Len())
	rows, entries := scanner.rows, scanner.rows
	if scanner.isLong() {
		rows, entries = e.rowsAndEntries(set)
	}
	x.heaviest = append(make([]uint64, 0, heaviestWords+kernel.MatchSlack), entries[:min(len(entries), heaviestWords)]...)
	for i := range x.tables {
		x.tables[i].store(e, rows, entries, withRanks)
	}
	x.even = !slices.ContainsFunc(x.tables, func(t table) bool { return !t.isEven(set.Len()) })
	x.routes = newRoutes(e, x.tables)
	if withSpans {
		x.spans = findSpans(e, set)
	}
	return x, nil
}

// Retrieve implements [impls.Memory].
//
// Short words that have routes are kept in registers, and reach their bucket in so few instructions that the CPU starts
// on the next query while this one waits for memory. With A = 256, n = 8 and r = 4 on an AMD EPYC, that took a query
// from 75 ns to 23 at m = 10⁴, and from 365 ns to 133 at m = 10⁶. What the bucket leaves open goes on to search.
func (x *Index) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if !x.isDirect() {
		return x.retrieveAny(dst, query)
	}
	c := &x.scanner.codec
	if len(query) != c.Length || len(dst) != c.Length {
		return 0, c.CheckQuery(dst, query)
	}
	value, known, successor := kernel.PackLimb(query, c.Width)
	if successor > c.Alphabet {
		return 0, c.CheckQuery(dst, query)
	}
	if t := x.routes.find(x.tables, known); t != nil {
		key := t.keyOf(value, value)
		from, to := t.window(key)
		window := t.entries[from:to]
		if i := kernel.FirstMasked(window, value, known); i < len(window) {
			kernel.UnpackLimb(dst, window[i], c.Width)
			return impls.Found, nil
		}
		if int(t.buckets[key+1]) <= to {
			return noMatch(dst, query)
		}
	}
	var l lookup
	l.query, l.value, l.known = query, value, known
	return x.search(dst, &l)
}

// isDirect reports whether a route leads to the words themselves.
func (x *Index) isDirect() bool { return x.routes.tables != nil && !x.scanner.isLong() }

// retrieveAny is Retrieve for words of any length.
func (x *Index) retrieveAny(dst, query impls.Word) (impls.Outcome, error) {
	if x.tables == nil {
		return x.scanner.Retrieve(dst, query)
	}
	var l lookup
	if err := x.scanner.ask(&l.question, dst, query); err != nil {
		return 0, err
	}
	return x.search(dst, &l)
}

// A sketch of more than quickSketch symbols is worth a test of the first word before it. On the portable path, that takes
// a query with all of 79 bits erased from 110 ns to 58.
const quickSketch = 16

// search answers l, whose question is filled in.
func (x *Index) search(dst impls.Word, l *lookup) (impls.Outcome, error) {
	if x.scanner.isLong() && x.excerpt.sketchSymbols > quickSketch && x.fits(l, x.heaviest[0]) {
		return x.scanner.answer(dst, &l.question, 0)
	}
	x.excerpt.addSketch(l)
	if rank, ok := x.probeLoneSymbol(l); ok {
		return x.scanner.answer(dst, &l.question, rank)
	}
	if entry, ok := x.probeHeaviest(l); ok {
		x.read(dst, entry)
		return impls.Found, nil
	}
	x.excerpt.addRow(l)
	var p plan
	x.plan(&p, l)
	return x.probe(dst, &p, l)
}

// Matches implements [impls.Lister]. It searches a table, unless a scan is cheaper.
func (x *Index) Matches(query impls.Word) ([]impls.Word, error) {
	var l lookup
	if err := x.scanner.ask(&l.question, query, query); err != nil {
		return nil, err
	}
	x.excerpt.addSketch(&l)
	x.excerpt.addRow(&l)
	t, cost := x.cheapestTable(&l, 0)
	if cost >= x.costToScan(&l, x.scanner.count) {
		return x.scanner.Matches(query)
	}
	var places []int
	done := x.searchTable(t, &l, func(place int) (sameBucket bool) {
		places = append(places, place)
		return true
	})
	if !done {
		return x.scanner.Matches(query)
	}
	slices.SortFunc(places, func(a, b int) int { return t.compare(&x.excerpt.Codec, a, b) })
	places = slices.CompactFunc(places, func(a, b int) bool { return t.entries[a] == t.entries[b] }) // gaps repeat entries
	var matches []impls.Word
	for _, place := range places {
		word := make(impls.Word, len(query))
		x.read(word, t.entries[place])
		matches = append(matches, word)
	}
	return matches, nil
}

// Bytes implements [impls.Memory].
func (x *Index) Bytes() int {
	bytes := int(unsafe.Sizeof(*x)) + x.scanner.Bytes() + heap.Of(x.spans) + heap.Of(x.routes.tables) + heap.Of(x.tables)
	bytes += heap.Of(x.heaviest)
	for i := range x.tables {
		bytes += x.tables[i].bytes()
	}
	return bytes
}
