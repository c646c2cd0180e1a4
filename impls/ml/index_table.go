package ml

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// A cell is half a key: a few bits of a packed word, from one symbol on.
type cell struct {
	limb, shift uint32
	mask        uint64 // after the shift
}

// A table groups the words into buckets by two cells.
//
// If the table is far larger than the cache, and its buckets are even, they are
// also spaced out so that each starts at or just after key·pitch. A lookup can
// then read a window of entries from there, without waiting for the directory.
// The gaps repeat a neighbouring entry, which changes no answer.
// With A = 256, n = 8, r = 4 and m = 10⁶, spacing took a query from 173 ns to 133.
type table struct {
	lead, second cell
	keyBits      int
	keyRow       [maxExcerptLimbs]uint64 // the bits of a row that the key has
	keyMask      uint64                  // the bits of an entry that the key fixes
	pitch        uint64                  // in 1/pitchUnit entries; 0 if the buckets are not spaced out
	windowSize   int                     // nearly every word lies within so many entries of key·pitch
	crowding     float64
	buckets      packed.Buckets
	entries      []uint64 // each word, or its sketch
	ranks        []uint32 // of the entries, if they do not show their own order
}

// How buckets are spaced out.
const (
	minSpaced   = 1 << 16 // words
	pitchUnit   = 256
	spacing     = 1.1 // entries for each word
	maxSpacing  = 1.125
	windowSpan  = 1.5      // mean buckets, before rounding up to what the kernel reads anyway
	maxOutliers = 1.0 / 16 // the share of the words that may lie outside their windows
)

// How keys are chosen.
const (
	minIndexed    = 1024 // words: a smaller set is scanned as fast as a table is chosen
	bucketBits    = 2    // a key has so many bits fewer than the count of words, for a few words a bucket
	extraLeadBits = 2    // that the lead may take from the second cell: the more, the fewer words to read when only it is shown
	maxCells      = 12
	cycleCells    = 3
	allPairsMax   = 5 // cells
)

// layOutTables chooses the cells and pairs them up. Few cells form all their
// pairs. More are split into threes, of which each forms a cycle of pairs. A query
// that shows more cells than there are groups then shows a whole key, and
// nearly every cell leads a key, so that its words lie together.
func layOutTables(c *packed.Codec, count int) (tables []table) {
	if count < minIndexed {
		return nil
	}
	wanted := (bits.Len(uint(count)) - bucketBits) / 2
	cellBits := min(wanted, max(1, (wanted+1)/c.Width)*c.Width)
	symbols := packed.CeilDiv(cellBits, c.Width)
	leadBits := min(symbols*c.Width, cellBits+extraLeadBits)
	var cells []cell
	for position := 0; position+symbols <= c.Length; position++ {
		if lane := position % c.PerLimb; lane%symbols == 0 && lane+symbols <= c.PerLimb {
			cells = append(cells, cell{limb: uint32(position / c.PerLimb), shift: uint32(lane * c.Width)})
		}
	}
	kept := min(len(cells), maxCells)
	pair := func(lead, second int) {
		t := table{lead: cells[lead*len(cells)/kept], second: cells[second*len(cells)/kept], keyBits: 2 * cellBits}
		t.lead.mask, t.second.mask = 1<<leadBits-1, 1<<(t.keyBits-leadBits)-1
		tables = append(tables, t)
	}
	for first, size := 0, cycleCells; first < kept; first += size {
		if left := kept - first; left <= cycleCells+1 || kept <= allPairsMax {
			size = left
		}
		for gap := 1; 2*gap <= size; gap++ {
			for i := 0; i < size && (2*gap < size || i < gap); i++ {
				pair(first+i, first+(i+gap)%size)
			}
		}
	}
	return tables
}

func (t *table) plannedBytes(count int, withRanks bool) float64 {
	entry := 8.0
	if withRanks {
		entry += 4
	}
	return entry*spacing*float64(count) + float64(int(4)<<t.keyBits)
}

func (t *table) store(c *excerpt, rows, entries []uint64, withRanks bool) {
	count, key := len(entries), func(rank int) uint64 { return t.key(c.Row(rows, rank)) }
	t.keyRow[t.lead.limb] |= t.lead.mask << t.lead.shift
	t.keyRow[t.second.limb] |= t.second.mask << t.second.shift
	keySymbols := make(impls.Word, c.Length)
	c.Unpack(keySymbols, t.keyRow[:])
	t.keyMask, _ = c.sketch(keySymbols)
	t.buckets = packed.CountBuckets(count, t.keyBits, key)
	t.crowding = t.buckets.Crowding()
	if count >= minSpaced && c.Limbs == 1 {
		t.spaceOut(float64(count) / float64(len(t.buckets)-1))
	}
	size := t.buckets.Places()
	t.entries = make([]uint64, size, size+kernel.MatchSlack)
	heap.PreferHugePages(t.entries)
	if withRanks {
		t.ranks = make([]uint32, size)
	}
	put := func(place, rank int) {
		t.entries[place] = entries[rank]
		if withRanks {
			t.ranks[place] = uint32(rank)
		}
	}
	t.fillGaps(t.buckets.Fill(count, key, put))
}

// spaceOut moves each bucket up to key·pitch, unless too many would lie outside their windows.
func (t *table) spaceOut(mean float64) {
	pitch, window := uint64(spacing*mean*pitchUnit), kernel.MatchSlack*int(math.Ceil(windowSpan*mean/kernel.MatchSlack))
	spaced, outside := make(packed.Buckets, len(t.buckets)), 0
	for key := range uint64(len(spaced) - 1) {
		size := t.buckets[key+1] - t.buckets[key]
		end := int(spaced[key]) + int(size)
		outside += min(int(size), max(0, end-int(key*pitch/pitchUnit)-window))
		spaced[key+1] = uint32(max(end, int((key+1)*pitch/pitchUnit)))
	}
	count, canFillGaps := float64(t.buckets.Places()), t.buckets[1] > 0 // a gap repeats the entry before it
	if canFillGaps && float64(outside) <= maxOutliers*count && float64(spaced.Places()) <= maxSpacing*count {
		t.buckets, t.pitch, t.windowSize = spaced, pitch, window
	}
}

func (t *table) fillGaps(ends []uint32) {
	for key, next := range t.buckets[1:] {
		for place := ends[key]; place < next; place++ {
			t.entries[place] = t.entries[place-1]
			if t.ranks != nil {
				t.ranks[place] = t.ranks[place-1]
			}
		}
	}
}

// isEven reports whether a word's bucket is seldom much fuller than the mean.
func (t *table) isEven(count int) bool {
	const negligible = 16 // entries
	return t.crowding <= negligible+2*float64(count)/float64(len(t.buckets))
}

// maxWindow entries are read sooner than a plan could choose a smaller bucket.
const maxWindow = 512

// window returns the places to read first for a key: its bucket or, rarely, only the start of it.
// They may take in other buckets, none of whose words fit a query that shows the key.
func (t *table) window(key uint64) (from, to int) {
	if t.pitch == 0 {
		from = int(t.buckets[key])
		return from, min(int(t.buckets[key+1]), from+maxWindow)
	}
	from = int(key * t.pitch / pitchUnit)
	return from, min(from+t.windowSize, len(t.entries))
}

func (t *table) bytes() int { return heap.Of(t.buckets) + heap.Of(t.entries) + heap.Of(t.ranks) }

// key returns the key of a row.
func (t *table) key(row []uint64) uint64 { return t.keyOf(row[t.lead.limb], row[t.second.limb]) }

func (t *table) keyOf(leadLimb, secondLimb uint64) uint64 {
	return leadLimb>>(t.lead.shift&63)&t.lead.mask*(t.second.mask+1) + secondLimb>>(t.second.shift&63)&t.second.mask
}

// erasedBits returns the bits of the key that l does not show.
func (t *table) erasedBits(l *lookup) uint64 {
	return t.keyOf(^l.rowKnown[t.lead.limb], ^l.rowKnown[t.second.limb])
}

// compare orders the words at two places by rank.
func (t *table) compare(c *packed.Codec, a, b int) int {
	switch {
	case t.ranks != nil:
		return cmp.Compare(t.ranks[a], t.ranks[b])
	case c.Limbs > 1:
		return cmp.Compare(t.entries[a], t.entries[b])
	}
	return c.Compare(t.entries[a], t.entries[b])
}
