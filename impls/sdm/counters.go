package sdm

import (
	"math"

	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// counters are a row for each location, with a counter for each bit of a packed word.
type counters interface {
	write(locations []int32, word []uint64)
	newReader() reader
	bytes() int
}

// A reader sums rows of counters. It serves one goroutine.
type reader interface {
	// read sets each bit of signs to whether its sum over some locations is 0 or more.
	read(signs []uint64, locations []int32)
	// sum returns a bit's sum in the last read.
	sum(bit int) int64
}

// The sizes of a counter.
const shortBytes, longBytes = 2, 4

// counterBytes is shortBytes if every counter is sure to fit 16 bits, and every sum 32.
func counterBytes(words, locations float64) float64 {
	if words <= math.MaxInt16 && words*locations <= math.MaxInt32 {
		return shortBytes
	}
	return longBytes
}

type table[C int16 | int32] struct {
	rows  []C
	width int
	limbs int
}

// rowWidth returns the counters that cover a packed word up to its last bit, in whole vectors.
func rowWidth(c *packed.Codec) int {
	const vector = 8
	whole := c.Limbs - 1
	return 64*whole + packed.CeilDiv((c.Length-whole*c.PerLimb)*c.Width, vector)*vector
}

func newTable[C int16 | int32](locations int, c *packed.Codec) table[C] {
	return table[C]{rows: make([]C, locations*rowWidth(c)), width: rowWidth(c), limbs: c.Limbs}
}

func (t table[C]) row(location int32) []C { return t.rows[int(location)*t.width:][:t.width] }
func (t table[C]) bytes() int             { return heap.Of(t.rows) }

func (t table[C]) write(locations []int32, word []uint64) {
	for j, limb := range word {
		var values [64]C
		for bit := range values {
			values[bit] = C(limb>>bit&1)*2 - 1
		}
		for _, location := range locations {
			row := t.row(location)[64*j:]
			for bit := range min(len(row), len(values)) {
				row[bit] += values[bit]
			}
		}
	}
}

// shortCounters have vector code.
type shortCounters struct{ table[int16] }

type shortReader struct {
	shortCounters
	sums []int32
}

func (c shortCounters) newReader() reader {
	return &shortReader{shortCounters: c, sums: heap.Scratch[int32](64 * c.limbs)}
}

func (r *shortReader) sum(bit int) int64 { return int64(r.sums[bit]) }

func (r *shortReader) read(signs []uint64, locations []int32) {
	clear(r.sums)
	for _, location := range locations {
		kernel.AddScaled(r.sums[:r.width], r.row(location), 1)
	}
	kernel.AtLeast(signs, r.sums, 0)
}

// longCounters are enough for any set.
type longCounters struct{ table[int32] }

type longReader struct {
	longCounters
	sums []int64
}

func (c longCounters) newReader() reader {
	return &longReader{longCounters: c, sums: heap.Scratch[int64](c.width)}
}

func (r *longReader) sum(bit int) int64 { return r.sums[bit] }

func (r *longReader) read(signs []uint64, locations []int32) {
	clear(r.sums)
	for _, location := range locations {
		for bit, counter := range r.row(location) {
			r.sums[bit] += int64(counter)
		}
	}
	clear(signs)
	for bit, sum := range r.sums {
		signs[bit/64] |= ^uint64(sum) >> 63 << (bit % 64)
	}
}
