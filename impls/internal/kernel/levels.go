package kernel

import "unsafe"

// A Level is a stored symbol that is read as a number.
type Level interface{ ~uint8 | ~uint16 }

// HasVectorCode reports whether AddCosts and SumRows run vector code on rows of so many L.
func HasVectorCode[L Level](width int) bool {
	return useAVX2 && unsafe.Sizeof(L(0)) == 1 && width%LevelGroup == 0
}

// A Metric is what a level s costs against a symbol t of a state. Both lie between 0 and top.
type Metric uint8

// The metrics. None is ever negative, so a part of a row never costs more than the whole.
const (
	Squared  Metric = iota // (s - t)²
	Absolute               // |s - t|
	Product                // by how much s·(2t - top) falls short of the most that any level gives
)

// The layout of the rows that AddCosts and SumRows read.
const (
	LevelGroup = 16      // levels that vector code takes at a time
	MaxWidth   = 1 << 15 // of a row, so that the cost of a row of bytes fits 32 bits
	RowGroup   = 4       // rows that AddCosts measures at a time
)

const erased = 0xFFFF

// AddCosts adds to costs[i] the Cost of row ranks[i], where rows are as wide as state. It may go on past
// the end of both slices to a multiple of RowGroup, so their capacity must reach that far, with valid ranks.
func AddCosts[L Level, S ~uint16](metric Metric, costs []int64, ranks []int32, rows []L, state []S, top int) {
	if useAVX2 && HasVectorCode[L](len(state)) { // where useAVX2 is constant, it keeps the arguments on the stack
		switch metric {
		case Squared:
			addSquaredAVX2(costs, ranks, plainBytes(rows), plain(state), int32(top))
		case Absolute:
			addAbsoluteAVX2(costs, ranks, plainBytes(rows), plain(state), int32(top))
		default:
			addProductAVX2(costs, ranks, plainBytes(rows), plain(state), int32(top))
		}
		return
	}
	addCosts(metric, costs, ranks, rows, state, top)
}

func addCosts[L Level, S ~uint16](metric Metric, costs []int64, ranks []int32, rows []L, state []S, top int) {
	for i, rank := range ranks {
		costs[i] += Cost(metric, rows[int(rank)*len(state):], state, top)
	}
}

// Cost sums a metric over the symbols of state that are not erased.
func Cost[L Level, S ~uint16](metric Metric, row []L, state []S, top int) (cost int64) {
	row = row[:len(state)]
	switch metric {
	case Squared:
		for i, t := range state {
			difference := int64(row[i]) - int64(t)
			cost += difference * difference & shownMask(t)
		}
	case Absolute:
		for i, t := range state {
			difference := int64(row[i]) - int64(t)
			cost += max(difference, -difference) & shownMask(t)
		}
	case Product:
		for i, t := range state {
			factor := 2*int64(t) - int64(top)
			cost += (max(factor, 0)*int64(top) - factor*int64(row[i])) & shownMask(t)
		}
	}
	return cost
}

// shownMask is 0 for an erasure, and all ones for another symbol.
func shownMask[S ~uint16](symbol S) int64 { return (int64(symbol) - erased) >> 63 }

// SumRows adds to sums each row ranks[i], times weights[i]. Rows are as wide as sums.
func SumRows[L Level](sums []uint64, ranks []int32, weights []uint32, rows []L) {
	if HasVectorCode[L](len(sums)) {
		sumRowsAVX2(sums, ranks, weights[:len(ranks)], plainBytes(rows))
		return
	}
	sumRows(sums, ranks, weights, rows)
}

func sumRows[L Level](sums []uint64, ranks []int32, weights []uint32, rows []L) {
	for i, rank := range ranks {
		weight := uint64(weights[i])
		for j, level := range rows[int(rank)*len(sums):][:len(sums)] {
			sums[j] += weight * uint64(level)
		}
	}
}

// plainBytes is for an L of one byte.
func plainBytes[L Level](rows []L) []uint8 { return *(*[]uint8)(unsafe.Pointer(&rows)) }
