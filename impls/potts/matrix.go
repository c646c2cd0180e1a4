package potts

import (
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// A matrix has an entry for each pair of neurons, in the rule's form. Entry (i, j) is at i·stride + j.
// The entries within a cluster, and those that pad a row to the stride, are 0.
type matrix interface {
	// addRows adds sign times the entries from each start on to sums. Starts and len(sums) are multiples of kernel.RowBand.
	addRows(sums []int32, from int, starts []int, sign int32)
	at(index int) int32
	bytes() int
}

type bitMatrix []uint64

func (m bitMatrix) addRows(sums []int32, from int, starts []int, sign int32) {
	kernel.AddBitRows(sums, m[from/64:], starts, sign)
}

func (m bitMatrix) at(index int) int32 { return int32(m[index/64] >> (index % 64) & 1) }
func (m bitMatrix) bytes() int         { return heap.Of(m) }

type numberMatrix[E kernel.Entry] []E

func (m numberMatrix[E]) addRows(sums []int32, from int, starts []int, sign int32) {
	kernel.AddRows(sums, m[from:], starts, sign)
}

func (m numberMatrix[E]) at(index int) int32 { return int32(m[index]) }
func (m numberMatrix[E]) bytes() int         { return heap.Of(m) }
