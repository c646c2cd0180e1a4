package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Each test compares a kernel, on every path that this machine has, with its contract written out plainly.

func trials(t *testing.T, trial func(rng *rand.Rand) (ok bool)) {
	t.Helper()
	defer use(current)
	for p := range bestPath + 1 {
		use(p)
		for seed := range uint64(500) {
			if !trial(rand.New(rand.NewPCG(seed, 0))) {
				t.Fatalf("seed %d: the %s kernel or its twin breaks the contract", seed, Path())
			}
		}
	}
}

func drawn[T any](count int, draw func() T) []T {
	values := make([]T, count)
	for i := range values {
		values[i] = draw()
	}
	return values
}

func lanesOf(width int) (lanes Lanes) {
	for at := 0; at+width <= 64; at += width {
		lanes.Low |= (1<<(width-1) - 1) << at
		lanes.High |= 1 << (at + width - 1)
	}
	return lanes
}

// differing returns the top bit of each lane in which a and b differ.
func differing(a, b uint64, width int) (tops uint64) {
	for at := 0; at+width <= 64; at += width {
		if (a^b)>>at&(1<<width-1) != 0 {
			tops |= 1 << (at + width - 1)
		}
	}
	return tops
}

func TestMaxSuccessor(t *testing.T) {
	trials(t, func(rng *rand.Rand) bool {
		symbols := drawn(1+rng.IntN(70), func() uint16 { return uint16(rng.IntN(4) - 1) })
		largest := uint16(3 + rng.IntN(0xFFFC))
		symbols[rng.IntN(len(symbols))] = largest
		return MaxSuccessor(symbols) == int(largest)+1 && maxSuccessor(symbols) == int(largest)+1
	})
}

func TestPackAndUnpackBits(t *testing.T) {
	trials(t, func(rng *rand.Rand) bool {
		limbs := rng.IntN(4)
		value, known := drawn(limbs, rng.Uint64), drawn(limbs, rng.Uint64)
		word, query := make([]uint16, 64*limbs), make([]uint16, 64*limbs)
		for i := range word {
			value[i/64] &= known[i/64]
			word[i] = uint16(value[i/64] >> (i % 64) & 1)
			query[i] = word[i] | (uint16(known[i/64]>>(i%64)&1) - 1)
		}
		packs := func(pack func(_, _ []uint64, _ []uint16), unpack func([]uint16, []uint64)) bool {
			gotValue, gotKnown, gotWord := make([]uint64, limbs), make([]uint64, limbs), slices.Clone(query)
			pack(gotValue, gotKnown, query)
			unpack(gotWord, value)
			return slices.Equal(gotValue, value) && slices.Equal(gotKnown, known) && slices.Equal(gotWord, word)
		}
		return packs(PackBits, UnpackBits) && packs(packBits, unpackBits)
	})
}

func TestFirstMasked(t *testing.T) {
	trials(t, func(rng *rand.Rand) bool {
		count, mask := rng.IntN(100), uint64(63)<<rng.IntN(60)
		limbs, value := drawn(count+MatchSlack, rng.Uint64)[:count], rng.Uint64()&mask
		want := slices.IndexFunc(append(limbs[:count:count], value), func(limb uint64) bool { return limb&mask == value })
		return min(FirstMasked(limbs, value, mask), count) == want && firstMasked(limbs, value, mask) == want
	})
}

func TestFirstCloser(t *testing.T) {
	trials(t, func(rng *rand.Rand) bool {
		width, limbs, to := 1+rng.IntN(2)*rng.IntN(16), 1+rng.IntN(20), Block*(1+rng.IntN(20))
		lanes, columns, value := lanesOf(width), drawn(limbs*to, rng.Uint64), drawn(limbs, rng.Uint64)
		counted := drawn(limbs, func() uint64 { return rng.Uint64() & lanes.High * min(1, rng.Uint64N(4)) })
		all := make([]uint64, to)
		for i, limb := range columns {
			for tops := differing(limb, value[i/to], width) & counted[i/to]; tops != 0; tops &= tops - 1 {
				all[i%to]++
			}
		}
		bound := slices.Min(all) + rng.Uint64N(3)
		want := slices.IndexFunc(append(all, 0), func(d uint64) bool { return d < max(bound, 1) }) / Block * Block
		for _, find := range []func(*Distances, []uint64, int, []uint64, []uint64, uint64, int, int, int) int{FirstCloser, firstCloser} {
			var got Distances
			at := find(&got, columns, to, value, counted, lanes.Low, int(max(bound, 1)), 0, to)
			if at != want || at < to && !slices.Equal(got[:], all[at:at+Block]) {
				return false
			}
		}
		return true
	})
}

func TestMismatches(t *testing.T) {
	trials(t, func(rng *rand.Rand) bool {
		symbols := []uint16{0, 1, 0x7FFF, 0x8000, 0xFFFE, 0xFFFF} // the last is an erasure
		word := drawn(rng.IntN(20), func() uint16 { return symbols[rng.IntN(len(symbols)-1)] })
		query := drawn(len(word), func() uint16 { return symbols[rng.IntN(len(symbols))] })
		want := 0
		for i, symbol := range query {
			if symbol != 0xFFFF && symbol != word[i] {
				want++
			}
		}
		return Mismatches(word, query) == want
	})
}

func TestSumTables(t *testing.T) {
	trials(t, func(rng *rand.Rand) bool {
		tables := drawn(1+rng.IntN(35), func() Table { return Table(drawn(8, rng.Int32)) })
		want, rows := make([]int32, CodeBand*(1+rng.IntN(3))), (len(tables)+CodeCount-1)/CodeCount
		codes := drawn(rows*len(want)+1, rng.Uint32)
		for i := range want {
			for t, table := range tables {
				want[i] += table[codes[(i/CodeBand*rows+t/CodeCount)*CodeBand+i%CodeBand]>>(t%CodeCount*4)&7]
			}
		}
		got, twin := drawn(len(want), rng.Int32), drawn(len(want), rng.Int32)
		SumTables(got, codes, tables)
		sumTables(twin, codes, tables)
		return slices.Equal(got, want) && slices.Equal(twin, want)
	})
}

func TestAddScaled(t *testing.T) {
	trials(t, func(rng *rand.Rand) bool {
		want, factor := drawn(8*rng.IntN(10), rng.Int32), rng.Int32N(5)-2
		got, twin, row := slices.Clone(want), slices.Clone(want), drawn(len(want), func() int16 { return int16(rng.Uint32()) })
		for i := range want {
			want[i] += factor * int32(row[i])
		}
		AddScaled(got, row, factor)
		addScaled(twin, row, factor)
		return slices.Equal(got, want) && slices.Equal(twin, want)
	})
}

func TestAtLeast(t *testing.T) {
	trials(t, func(rng *rand.Rand) bool {
		scale, limbs := int32(1)<<rng.IntN(30), 1+rng.IntN(3)
		draw := func() int32 { return (rng.Int32N(7) - 3) * scale }
		values, threshold := drawn(64*limbs, draw), draw()
		want, got, twin := make([]uint64, limbs), drawn(limbs, rng.Uint64), drawn(limbs, rng.Uint64)
		for i, value := range values {
			if value >= threshold {
				want[i/64] |= 1 << (i % 64)
			}
		}
		AtLeast(got, values, threshold)
		atLeast(twin, values, threshold)
		return slices.Equal(got, want) && slices.Equal(twin, want)
	})
}

func TestPackAndUnpackLanes(t *testing.T) {
	trials(t, func(rng *rand.Rand) bool {
		width := 1 + rng.IntN(16)
		perLimb := 64 / width
		word := drawn(1+rng.IntN(3*perLimb), func() uint16 { return uint16(rng.IntN(min(1<<width, 0xFFFF))) })
		query, limbs := slices.Clone(word), (len(word)+perLimb-1)/perLimb
		value, known := make([]uint64, limbs), make([]uint64, limbs)
		for i := range word {
			if rng.IntN(3) == 0 {
				word[i], query[i] = 0, 0xFFFF
				continue
			}
			value[i/perLimb] |= uint64(word[i]) << (i % perLimb * width)
			known[i/perLimb] |= (1<<width - 1) << (i % perLimb * width)
		}
		packs := func(pack func(_, _ []uint64, _ []uint16, _, _ int) int, unpack func([]uint16, []uint64, int, int)) bool {
			const untouched = 0xABCD
			gotValue, gotKnown, gotWord := drawn(limbs, rng.Uint64), drawn(limbs, rng.Uint64), append(slices.Clone(query), untouched)
			successor := pack(gotValue, gotKnown, query, width, perLimb)
			unpack(gotWord[:len(word)], value, width, perLimb)
			return successor == int(slices.Max(word))+1 && slices.Equal(gotValue, value) && slices.Equal(gotKnown, known) &&
				slices.Equal(gotWord, append(word, untouched))
		}
		packOne := func(value, known []uint64, symbols []uint16, width, _ int) (successor int) {
			value[0], known[0], successor = PackLimb(symbols, width)
			return successor
		}
		unpackOne := func(symbols []uint16, limbs []uint64, width, _ int) { UnpackLimb(symbols, limbs[0], width) }
		return (limbs > 1 || packs(packOne, unpackOne)) && packs(PackLanes, UnpackLanes) && packs(packLanes, unpackLanes)
	})
}
