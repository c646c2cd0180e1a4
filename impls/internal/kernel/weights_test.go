package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func drawnShorts(rng *rand.Rand, count, largest int) []int16 {
	return drawn(count, func() int16 { return int16(rng.IntN(2*largest+1) - largest) })
}

func TestAddWeights(t *testing.T) {
	trials(t, func(rng *rand.Rand) bool {
		width, rows := WeightBand*(1+rng.IntN(3)), 1+rng.IntN(5)
		weights := drawnShorts(rng, rows*width, 32767)
		multiples := drawn(rng.IntN(8), func() Multiple { return Multiple{Row: rng.Int32N(int32(rows)), Factor: int16(rng.IntN(5) - 2)} })
		got := drawn(width, func() int32 { return rng.Int32N(1<<20) - 1<<19 })
		want := slices.Clone(got)
		for _, m := range multiples {
			for j := range want {
				want[j] += int32(m.Factor) * int32(weights[int(m.Row)*width+j])
			}
		}
		AddWeights(got, weights, multiples)
		return slices.Equal(got, want)
	})
}

func TestAddAndDot(t *testing.T) {
	const kinds = 4
	trials(t, func(rng *rand.Rand) bool {
		width, rows := WeightGroup*(1+rng.IntN(4)), DotGroup*(1+rng.IntN(3))
		weights, changes, state := drawnShorts(rng, rows*width, 32765), drawnShorts(rng, kinds*width, 2), drawnShorts(rng, width, 1)
		picks := drawn(rows, func() uint8 { return uint8(rng.IntN(kinds)) })
		dots, wantDots, wantWeights := drawn(rows, rng.Int32), make([]int32, rows), slices.Clone(weights)
		for k := range wantWeights {
			i, j := k/width, k%width
			wantWeights[k] += changes[int(picks[i])*width+j]
			wantDots[i] += int32(wantWeights[k]) * int32(state[j])
		}
		AddAndDot(dots, weights, changes, picks, state)
		return slices.Equal(dots, wantDots) && slices.Equal(weights, wantWeights)
	})
}
