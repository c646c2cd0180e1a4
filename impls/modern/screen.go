package modern

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// A screen is a coarse copy of the words, from which each gets a floor: a cost that it cannot be below.
// It keeps only which of 16 bins each symbol is in, and a column for each position, so that a search
// can read just the positions that tell the most, 64 words at a time.
type screen struct {
	count   int
	stride  int     // the count, in whole blocks
	nibbles []uint8 // the columns
	scale   int     // turns a symbol into its state bin
	unit    int64   // the cost that a floor of 1 stands for

	tables [stateBins][wordBins]uint8 // the least cost between two bins, in units, rounded down
	usual  [][wordBins]uint8          // by position and by the state's word bin, the mean of that over the words
}

// The state's symbols go in finer bins than the words'.
const (
	wordBins  = 16
	finer     = 4
	stateBins = finer * wordBins
	scaleBits = 16
)

// screenFrom is the number of words from which a screen saves more than it costs to order the positions.
const screenFrom = 192

func screenStride(count int) int {
	return packed.CeilDiv(count, kernel.NibbleBlock) * kernel.NibbleBlock
}

func screenBytes(count, length int) float64 {
	return float64(length) * float64(screenStride(count)/2+wordBins)
}

func newScreen(set *impls.Set, metric kernel.Metric) *screen {
	shape := set.Shape()
	s := &screen{count: set.Len(), stride: screenStride(set.Len()), scale: stateBins << scaleBits / shape.Alphabet}
	s.fillTables(metric, shape.Alphabet-1)
	s.nibbles, s.usual = make([]uint8, shape.Length*s.stride/2), make([][wordBins]uint8, shape.Length)

	// A cache line of each word is read at a time.
	const band = 32
	for first := 0; first < shape.Length; first += band {
		var counts [band][wordBins]int64
		end := min(first+band, shape.Length)
		for rank := range s.count {
			offset, shift := kernel.NibbleAt(rank)
			for i, symbol := range set.Word(rank)[first:end] {
				bin := s.stateBin(symbol) / finer
				s.nibbles[s.column(first+i)+offset] |= uint8(bin << shift)
				counts[i][bin]++
			}
		}
		for position := first; position < end; position++ {
			s.usual[position] = s.meanCosts(&counts[position-first])
		}
	}
	return s
}

func (s *screen) bytes() int { return int(unsafe.Sizeof(*s)) + heap.Of(s.nibbles) + heap.Of(s.usual) }

func (s *screen) column(position int) int { return position * (s.stride / 2) }
func (s *screen) stateBin(symbol impls.Symbol) uint {
	return uint(symbol) * uint(s.scale) >> scaleBits % stateBins
}

// firstIn returns the lowest symbol that is in a state bin or past it.
func (s *screen) firstIn(bin int) int { return packed.CeilDiv(bin<<scaleBits, s.scale) }

// fillTables relies on this: over a state bin and a word bin, each metric is least at the ends of
// the bins, where the two symbols are equal, or where the state is at the middle of the alphabet.
func (s *screen) fillTables(metric kernel.Metric, top int) {
	cost := func(level, symbol int) int64 {
		return kernel.Cost(metric, []uint16{uint16(level)}, []uint16{uint16(symbol)}, top)
	}
	s.unit = (cost(0, top) + kernel.MaxEntry - 1) / kernel.MaxEntry
	for stateBin := range s.tables {
		first, last := s.firstIn(stateBin), min(s.firstIn(stateBin+1)-1, top)
		for wordBin := 0; wordBin < wordBins && first <= last; wordBin++ {
			low, high := min(s.firstIn(finer*wordBin), top), min(s.firstIn(finer*(wordBin+1))-1, top)
			least := int64(math.MaxInt64)
			for _, symbol := range []int{first, last, clamp(top/2, first, last), clamp(top/2+1, first, last)} {
				least = min(least, cost(low, symbol), cost(high, symbol), cost(clamp(symbol, low, high), symbol))
			}
			s.tables[stateBin][wordBin] = uint8(least / s.unit)
		}
	}
}

func clamp(x, low, high int) int { return max(low, min(x, high)) }

// meanCosts takes how many words are in each bin at a position.
func (s *screen) meanCosts(counts *[wordBins]int64) (means [wordBins]uint8) {
	for bin := range means {
		sum := int64(0)
		for wordBin, entry := range &s.tables[s.stateBin(impls.Symbol(s.firstIn(finer*bin)))] {
			sum += counts[wordBin] * int64(entry)
		}
		means[bin] = uint8(sum / int64(s.count))
	}
	return means
}

// floors are those of all words against one state, the anchor. They serve one goroutine.
type floors struct {
	*screen
	anchor  impls.Word
	units   []uint16 // by rank
	marked  []uint64 // a bit for each rank
	pending []int32  // the shown positions that are not counted yet, the usually costliest first

	shown []shownPosition // room to sort the positions from
	order []int32         // and into
}

type shownPosition struct {
	position int32
	usual    uint8
}

// positionsAPass are counted between two looks at how many words are left.
const positionsAPass = 8 * kernel.LookupGroup

func (s *screen) newFloors() *floors {
	return &floors{
		screen: s,
		anchor: heap.Scratch[impls.Symbol](len(s.usual)),
		units:  heap.Scratch[uint16](s.stride),
		marked: heap.Scratch[uint64](s.stride / 64),
		shown:  heap.Scratch[shownPosition](len(s.usual)),
		order:  heap.Scratch[int32](len(s.usual)),
	}
}

// reset makes state the anchor, with floors of 0.
func (f *floors) reset(state impls.Word) {
	copy(f.anchor, state)
	clear(f.units)
	for rank := f.count; rank < f.stride; rank++ {
		f.units[rank] = math.MaxUint16
	}
	f.orderPositions()
}

// orderPositions is a counting sort. It has no branch on erasures, which the CPU could not guess.
func (f *floors) orderPositions() {
	var next [kernel.MaxEntry + 1]int32
	anchor, usual, shown, count := f.anchor, f.usual, f.shown, 0
	for position, symbol := range anchor {
		shown[count] = shownPosition{position: int32(position), usual: usual[position][f.stateBin(symbol)/finer]}
		count += oneIfAtMost(int64(symbol), int64(impls.Erased-1))
	}
	for _, s := range shown[:count] {
		next[s.usual]++
	}
	before := int32(0)
	for cost := kernel.MaxEntry; cost >= 0; cost-- {
		next[cost], before = before, before+next[cost]
	}
	order := f.order[:count]
	for _, s := range shown[:count] {
		order[next[s.usual]] = s.position
		next[s.usual]++
	}
	f.pending = order
}

// raise counts the next few positions.
func (f *floors) raise() {
	var lookups [positionsAPass]kernel.Lookup
	taken := min(len(f.pending), positionsAPass)
	for i, position := range f.pending[:taken] {
		lookups[i].Offset, lookups[i].Table = f.column(int(position)), f.tables[f.stateBin(f.anchor[position])]
	}
	f.pending = f.pending[taken:]
	kernel.AddLookups(f.units, f.nibbles, lookups[:packed.CeilDiv(taken, kernel.LookupGroup)*kernel.LookupGroup])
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
	kernel.AtMost(f.marked, f.units, kernel.Least(f.units))
	j := 0
	for f.marked[j] == 0 {
		j++
	}
	return int32(64*j + bits.TrailingZeros64(f.marked[j]))
}

// mark marks the words that may cost bound or less, and counts them.
func (f *floors) mark(bound int64) (count int) {
	kernel.AtMost(f.marked, f.units, f.inUnits(bound))
	f.marked[len(f.marked)-1] &= math.MaxUint64 >> (f.stride - f.count)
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
