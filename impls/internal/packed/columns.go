package packed

import "github.com/mlam/mlam/impls/internal/kernel"

// Columns holds rows limb by limb: the first limbs of all, then the second
// limbs, and so on. It is the layout in which distances are measured.
type Columns struct {
	Limbs  []uint64
	Stride int // the number of rows, in whole blocks
}

// ColumnBytes returns the size of the Columns for count rows.
func ColumnBytes(count, limbs int) float64 { return 8 * float64(stride(count)) * float64(limbs) }

func stride(count int) int { return CeilDiv(count, kernel.Block) * kernel.Block }

// NewColumns stores the count rows that row returns. The last block is filled up
// with copies of the last row, so nothing in the filling is closer to a query.
func NewColumns(count, limbs int, row func(rank int) []uint64) Columns {
	c := Columns{Limbs: make([]uint64, stride(count)*limbs), Stride: stride(count)}
	for rank := range c.Stride {
		for j, limb := range row(min(rank, count-1)) {
			c.Limbs[j*c.Stride+rank] = limb
		}
	}
	return c
}

// FirstCloser is [kernel.FirstCloser] on c.
func (c *Columns) FirstCloser(distances *kernel.Distances, value, counted []uint64, low uint64, bound, from, to int) int {
	return kernel.FirstCloser(distances, c.Limbs, c.Stride, value, counted, low, bound, from, to)
}
