package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// drawnFields have either sign and any magnitude below 2⁶², and often tie.
func drawnFields[F Field](rng *rand.Rand, count int) []F {
	values := drawn(1+rng.IntN(2*count), func() F { return F(int64(rng.Uint64()) >> 2) })
	return drawn(count, func() F { return values[rng.IntN(len(values))] })
}

func combines[F Field](rng *rand.Rand) bool {
	count, factors := 1+rng.IntN(40), drawnFields[F](rng, 2)
	x, y := drawnFields[F](rng, count), drawnFields[int32](rng, count)
	got, want := make([]F, count+1), make([]F, count+1)
	for i := range count {
		want[i] = factors[0]*x[i] + factors[1]*F(y[i])
	}
	Combine(got[:count], x, factors[0], y, factors[1])
	return slices.Equal(got, want)
}

func TestCombine(t *testing.T) {
	trials(t, combines[int32])
	trials(t, combines[int64])
}

func findsFirstHighest[F Field](rng *rand.Rand) bool {
	fields := drawnFields[F](rng, 1+rng.IntN(70))
	return FirstHighest(fields) == slices.Index(fields, slices.Max(fields))
}

func TestFirstHighest(t *testing.T) {
	trials(t, findsFirstHighest[int32])
	trials(t, findsFirstHighest[int64])
}

func findsExtremes[F Field](rng *rand.Rand) bool {
	fields := drawnFields[F](rng, RowBand*(1+rng.IntN(3)))
	least, most := Extremes(fields)
	slices.Sort(fields)
	return least == fields[0] && most == fields[len(fields)-1]
}

func TestExtremes(t *testing.T) {
	trials(t, findsExtremes[int32])
	trials(t, findsExtremes[int64])
}

func comparesFields[F Field](rng *rand.Rand) bool {
	fields := drawnFields[F](rng, 128)
	got, want := make([]uint64, 2), make([]uint64, 2)
	for i, field := range fields {
		if field >= fields[0] {
			want[i/64] |= 1 << (i % 64)
		}
	}
	FieldsAtLeast(got, fields, fields[0])
	return slices.Equal(got, want)
}

func TestFieldsAtLeast(t *testing.T) {
	trials(t, comparesFields[int32])
	trials(t, comparesFields[int64])
}
