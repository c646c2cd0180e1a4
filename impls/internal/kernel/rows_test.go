package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// addsRows reports whether add adds the rows that entry describes. It draws up to mostRows of them.
func addsRows(rng *rand.Rand, entries, mostRows int, entry func(int) int32, add func([]int32, []int, int32)) bool {
	got := drawn(RowBand*(1+rng.IntN(3)), func() int32 { return int32(rng.Uint32()) })
	starts := drawn(rng.IntN(mostRows), func() int { return RowBand * rng.IntN(1+(entries-len(got))/RowBand) })
	sign, want := 2*rng.Int32N(2)-1, slices.Clone(got)
	for _, start := range starts {
		for i := range want {
			want[i] += sign * entry(start+i)
		}
	}
	add(got, starts, sign)
	return slices.Equal(got, want)
}

func addsNumberRows[E Entry](rng *rand.Rand) bool {
	matrix := drawn(8*RowBand, func() E { return E(rng.Uint32()) })
	entry := func(i int) int32 { return int32(matrix[i]) }
	return addsRows(rng, len(matrix), 20, entry, func(sums []int32, starts []int, sign int32) { AddRows(sums, matrix, starts, sign) })
}

func TestAddRows(t *testing.T) {
	trials(t, addsNumberRows[uint8])
	trials(t, addsNumberRows[uint16])
	trials(t, addsNumberRows[int32])
}

func TestAddBitRows(t *testing.T) {
	trials(t, func(rng *rand.Rand) bool {
		matrix := drawn(4, func() uint64 { return rng.Uint64() | rng.Uint64() })
		entry := func(i int) int32 { return int32(matrix[i/64] >> (i % 64) & 1) }
		add := func(sums []int32, starts []int, sign int32) { AddBitRows(sums, matrix, starts, sign) }
		return addsRows(rng, 64*len(matrix), 400, entry, add)
	})
}
