package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func costOf(metric Metric, s, t, top int) int64 {
	return int64(map[Metric]int{
		Squared:  (s - t) * (s - t),
		Absolute: max(s-t, t-s),
		Product:  max(0, top*(2*t-top)) - s*(2*t-top),
	}[metric])
}

func TestAddCosts(t *testing.T) {
	const count = 7
	trials(t, func(rng *rand.Rand) bool {
		metric, width, top := Metric(rng.IntN(3)), LevelGroup*(1+rng.IntN(5)), []int{2, 6, 128, 255}[rng.IntN(4)]
		rows := drawn(count*width, func() uint8 { return uint8(rng.IntN(top + 1)) })
		state := drawn(width, func() uint16 { return uint16(rng.IntN(top+2) - 1) })
		ranks := drawn(3*RowGroup, func() int32 { return rng.Int32N(count) })[:rng.IntN(3*RowGroup)]
		start := drawn(3*RowGroup, func() int64 { return rng.Int64N(1 << 50) })
		want := slices.Clone(start[:len(ranks)])
		for i, rank := range ranks {
			for j, symbol := range state {
				if symbol != erased {
					want[i] += costOf(metric, int(rows[int(rank)*width+j]), int(symbol), top)
				}
			}
		}
		AddCosts(metric, start[:len(ranks)], ranks, rows, state, top)
		return slices.Equal(start[:len(ranks)], want)
	})
}

func TestTheWidestRowDoesNotOverflow(t *testing.T) {
	for _, metric := range []Metric{Squared, Absolute, Product} {
		costs := make([]int64, RowGroup)
		AddCosts(metric, costs, make([]int32, RowGroup), make([]uint8, MaxWidth), slices.Repeat([]uint16{255}, MaxWidth), 255)
		if want := MaxWidth * costOf(metric, 0, 255, 255); costs[0] != want {
			t.Errorf("metric %d: got %d, want %d", metric, costs[0], want)
		}
	}
}

func TestSumRows(t *testing.T) {
	const count = 7
	trials(t, func(rng *rand.Rand) bool {
		width := LevelGroup * (1 + rng.IntN(5))
		rows := drawn(count*width, func() uint8 { return uint8(rng.Uint32()) })
		ranks := drawn(rng.IntN(10), func() int32 { return rng.Int32N(count) })
		weights, want := drawn(len(ranks), rng.Uint32), drawn(width, rng.Uint64)
		got := slices.Clone(want)
		for i, rank := range ranks {
			for j := range want {
				want[j] += uint64(weights[i]) * uint64(rows[int(rank)*width+j])
			}
		}
		SumRows(got, ranks, weights, rows)
		return slices.Equal(got, want)
	})
}
