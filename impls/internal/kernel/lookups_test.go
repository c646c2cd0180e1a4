package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAddLookups(t *testing.T) {
	trials(t, func(rng *rand.Rand) bool {
		nibbles := drawn(300, func() uint8 { return uint8(rng.Uint32()) })
		lookups := drawn(LookupGroup*rng.IntN(4), func() Lookup {
			return Lookup{Offset: rng.IntN(100), Table: [16]uint8(drawn(16, func() uint8 { return uint8(rng.IntN(MaxEntry + 1)) }))}
		})
		sums := drawn(LookupBlock*rng.IntN(4), func() uint16 { return uint16(rng.IntN(2000) - 1000) })
		want := slices.Clone(sums)
		for word := range want {
			offset, shift := NibbleAt(word)
			for _, lookup := range lookups {
				want[word] += min(uint16(lookup.Table[nibbles[lookup.Offset+offset]>>shift&15]), math.MaxUint16-want[word])
			}
		}
		AddLookups(sums, nibbles, lookups)
		return slices.Equal(sums, want)
	})
}

func TestLeastAndAtMost(t *testing.T) {
	trials(t, func(rng *rand.Rand) bool {
		limbs := drawn(1+rng.IntN(4), rng.Uint64)
		values := drawn(64*len(limbs), func() uint16 { return uint16(rng.Uint32()) })
		limit, want := values[rng.IntN(len(values))], make([]uint64, len(limbs))
		for i, value := range values {
			if value <= limit {
				want[i/64] |= 1 << (i % 64)
			}
		}
		AtMost(limbs, values, limit)
		return slices.Equal(limbs, want) && Least(values) == slices.Min(values)
	})
}
