package ml

import (
	"math/bits"

	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// A cell is half a key: a few bits of a packed word, from one symbol on.
type cell struct{ limb, shift uint32 }

// A table groups the words into buckets by two cells.
type table struct {
	lead, second cell
	cellBits     uint32
	buckets      packed.Buckets
	entries      []uint64 // each word's limb that has the lead cell
	ranks        []uint32 // nil if an entry is a whole word and rank order is lexicographic
}

const (
	maxCells    = 12
	minIndexed  = 256 // words: a smaller set is scanned as fast as a table is chosen
	allPairsMax = 5   // cells
)

// planTables chooses the cells and pairs them up. Few cells form all their
// pairs. More are split into threes, of which each forms a cycle of pairs. A query
// that shows more cells than there are groups then shows a whole key, and
// nearly every cell leads a key, so that its words lie together.
func planTables(c *packed.Codec, count int) (tables []table) {
	if count < minIndexed {
		return nil
	}
	wanted := (bits.Len(uint(count)) - 2) / 2 // about eight words a bucket
	cellBits := min(wanted, max(1, (wanted+1)/c.Width)*c.Width)
	symbols := packed.CeilDiv(cellBits, c.Width)
	var cells []cell
	for position := 0; position+symbols <= c.Length; position++ {
		if lane := position % c.PerLimb; lane%symbols == 0 && lane+symbols <= c.PerLimb {
			cells = append(cells, cell{uint32(position / c.PerLimb), uint32(lane * c.Width)})
		}
	}
	kept := min(len(cells), maxCells)
	pair := func(lead, second int) {
		tables = append(tables, table{lead: cells[lead*len(cells)/kept], second: cells[second*len(cells)/kept], cellBits: uint32(cellBits)})
	}
	for first, size := 0, 3; first < kept; first += size {
		if left := kept - first; left < 3 || left == 4 || kept <= allPairsMax {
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
	return entry*float64(count) + float64(int(4)<<(2*t.cellBits))
}

func (t *table) store(c *packed.Codec, rows []uint64, withRanks bool) {
	count := len(rows) / c.Limbs
	t.entries = make([]uint64, count, count+kernel.MatchSlack)
	preferHugePages(t.entries)
	if withRanks {
		t.ranks = make([]uint32, count)
	}
	t.buckets = packed.NewBuckets(count, 2*int(t.cellBits),
		func(rank int) uint64 { return t.key(c.Row(rows, rank)) },
		func(place, rank int) {
			t.entries[place] = c.Row(rows, rank)[t.lead.limb]
			if withRanks {
				t.ranks[place] = uint32(rank)
			}
		})
}

func (t *table) bytes() int { return 4*cap(t.buckets) + 8*cap(t.entries) + 4*cap(t.ranks) }

// key returns the key of a row. Given a query's Known, it returns the key's known bits.
func (t *table) key(row []uint64) uint64 { return t.keyOf(row[t.lead.limb], row[t.second.limb]) }

func (t *table) keyOf(leadLimb, secondLimb uint64) uint64 {
	size := uint64(1) << (t.cellBits & 63)
	return leadLimb>>(t.lead.shift&63)&(size-1)*size + secondLimb>>(t.second.shift&63)&(size-1)
}

// erasedBits returns the bits of the key that q does not show.
func (t *table) erasedBits(q *packed.Query) uint64 {
	return t.keyOf(^q.Known[t.lead.limb], ^q.Known[t.second.limb])
}

// before reports whether the word at place a ranks before the one at place b.
func (t *table) before(c *packed.Codec, a, b int) bool {
	if t.ranks == nil {
		return c.Less(t.entries[a], t.entries[b])
	}
	return t.ranks[a] < t.ranks[b]
}
