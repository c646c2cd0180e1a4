package modern

import (
	"math"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// A screen is a coarse copy of the words, from which each gets a floor: a cost that it cannot be below.
// It keeps only which of 16 bins each symbol is in, and a column for each position, so that a search
// can read just the positions that tell the most, many words at a time.
type screen struct {
	count       int
	columnBytes int     // for the count, in whole blocks
	nibbles     []uint8 // the columns
	scale       scale
	unit        int64 // the cost that a floor of 1 stands for

	tables [stateBins][wordBins]uint8 // the least cost between two bins, in units, rounded down

	// usualTurns has, by position and by the state's word bin, how far the words' mean entry is below the highest possible.
	usualTurns [][wordBins]uint8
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

func columnBytes(count int) int {
	return packed.CeilDiv(count, kernel.LookupBlock) * (kernel.LookupBlock / 2)
}

func screenBytes(count, length int) float64 {
	return float64(length) * float64(columnBytes(count)+wordBins)
}

func newScreen(set *impls.Set, metric kernel.Metric) *screen {
	shape := set.Shape()
	s := &screen{count: set.Len(), columnBytes: columnBytes(set.Len()), scale: scale(stateBins << scaleBits / shape.Alphabet)}
	s.fillTables(metric, shape.Alphabet-1)
	s.nibbles, s.usualTurns = make([]uint8, shape.Length*s.columnBytes), make([][wordBins]uint8, shape.Length)

	// A cache line of each word is read at a time.
	const band = 32
	for first := 0; first < shape.Length; first += band {
		var counts [band][wordBins]int64
		end := min(first+band, shape.Length)
		for rank := range s.count {
			offset, shift := kernel.NibbleAt(rank)
			for i, symbol := range set.Word(rank)[first:end] {
				bin := s.scale.wordBin(symbol)
				s.nibbles[(first+i)*s.columnBytes+offset] |= uint8(bin << shift)
				counts[i][bin]++
			}
		}
		for position := first; position < end; position++ {
			s.usualTurns[position] = s.turnsAt(&counts[position-first])
		}
	}
	return s
}

func (s *screen) bytes() int {
	return int(unsafe.Sizeof(*s)) + heap.Of(s.nibbles) + heap.Of(s.usualTurns)
}

// A scale is the factor that turns a symbol into its state bin, with scaleBits after the point.
type scale uint

func (s scale) stateBin(symbol impls.Symbol) uint {
	return uint(symbol) * uint(s) >> scaleBits % stateBins
}
func (s scale) wordBin(symbol impls.Symbol) uint {
	return uint(symbol) * uint(s) / (finer << scaleBits) % wordBins
}

// firstIn returns the lowest symbol that is in a state bin or past it.
func (s scale) firstIn(bin int) int { return packed.CeilDiv(bin<<scaleBits, int(s)) }

// fillTables relies on this: over a state bin and a word bin, each metric is least at the ends of
// the bins, where the two symbols are equal, or where the state is at the middle of the alphabet.
func (s *screen) fillTables(metric kernel.Metric, top int) {
	cost := func(level, symbol int) int64 {
		return kernel.Cost(metric, []uint16{uint16(level)}, []uint16{uint16(symbol)}, top)
	}
	s.unit = (cost(0, top) + kernel.MaxEntry - 1) / kernel.MaxEntry
	for stateBin := range s.tables {
		first, last := s.scale.firstIn(stateBin), min(s.scale.firstIn(stateBin+1)-1, top)
		for wordBin := 0; wordBin < wordBins && first <= last; wordBin++ {
			low, high := min(s.scale.firstIn(finer*wordBin), top), min(s.scale.firstIn(finer*(wordBin+1))-1, top)
			least := int64(math.MaxInt64)
			for _, symbol := range []int{first, last, clamp(top/2, first, last), clamp(top/2+1, first, last)} {
				least = min(least, cost(low, symbol), cost(high, symbol), cost(clamp(symbol, low, high), symbol))
			}
			s.tables[stateBin][wordBin] = uint8(least / s.unit)
		}
	}
}

func clamp(x, low, high int) int { return max(low, min(x, high)) }

// turnsAt takes how many words are in each bin at a position.
func (s *screen) turnsAt(counts *[wordBins]int64) (turns [wordBins]uint8) {
	for bin := range turns {
		sum := int64(0)
		for wordBin, entry := range &s.tables[s.scale.stateBin(impls.Symbol(s.scale.firstIn(finer*bin)))] {
			sum += counts[wordBin] * int64(entry)
		}
		turns[bin] = kernel.MaxEntry - uint8(sum/int64(s.count))
	}
	return turns
}
