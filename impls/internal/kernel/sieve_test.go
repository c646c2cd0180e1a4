package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSieve(t *testing.T) {
	const span = 64 * StretchLimbs
	trials(t, func(rng *rand.Rand) bool {
		planes, open := drawn(2*span, rng.Uint64), rng.Uint64()&rng.Uint64()>>rng.IntN(64)
		terms := drawn(rng.IntN(20), func() Term { return Term{Offset: rng.IntN(span), Pattern: -rng.Uint64N(2)} })
		var got, want Stretch
		stretch := Sieve(&got, planes, terms, open)
		for at := range 64 {
			for i := range want {
				want[i] = -(open >> at & 1)
				for _, term := range terms {
					want[i] &^= planes[term.Offset+at*StretchLimbs+i] ^ term.Pattern
				}
			}
			if want != (Stretch{}) {
				return stretch == at && got == want
			}
		}
		return stretch == 64
	})
}

// wordAndQuery returns a word, a query with any share of erasures and up to two changes, and their first clash.
func wordAndQuery(rng *rand.Rand, length, width int) (word, query []uint16, clash int) {
	symbol := func() uint16 { return uint16(rng.IntN(min(1<<width, 0xFFFF))) }
	word = drawn(length, symbol)
	query = slices.Clone(word)
	for range rng.IntN(3 * length) {
		query[rng.IntN(length)] = 0xFFFF
	}
	for range rng.IntN(3) {
		query[rng.IntN(length)] = symbol()
	}
	for clash < length && (query[clash] == 0xFFFF || query[clash] == word[clash]) {
		clash++
	}
	return word, query, clash
}

func TestStripedRows(t *testing.T) {
	trials(t, func(rng *rand.Rand) bool {
		length, width, stripe := ShortStripe+rng.IntN(1+rng.IntN(300)), 1+rng.IntN(16), LongStripe
		if length < LongStripe {
			stripe = ShortStripe
		}
		word, query, clash := wordAndQuery(rng, length, width)
		fields, row, got := 16/width, make([]uint64, length), slices.Clone(query)
		for i := 0; i*stripe < length; i++ {
			for lane, symbol := range word[min(i*stripe, length-stripe):][:stripe] {
				row[(i/fields*stripe+lane)/4] |= uint64(symbol) << (lane%4*16 + i%fields*width)
			}
		}
		Unstripe(got, row, width, fields)
		return slices.Equal(got, word) && FirstClash(row, query, width, fields) == clash
	})
}

func TestDenseStrings(t *testing.T) {
	trials(t, func(rng *rand.Rand) bool {
		length, width, start := 1+rng.IntN(50), 1+rng.IntN(16), rng.IntN(100)
		word, query, clash := wordAndQuery(rng, length, width)
		dense, got := drawn((start+length*width)/64+2, rng.Uint64), slices.Clone(query)
		for bit := range length * width {
			at := start + bit
			dense[at/64] = dense[at/64]&^(1<<(at%64)) | uint64(word[bit/width]>>(bit%width)&1)<<(at%64)
		}
		UnpackDense(got, dense, start, width)
		return slices.Equal(got, word) && FirstDenseClash(dense, start, query, width) == clash
	})
}

func TestShown(t *testing.T) {
	trials(t, func(rng *rand.Rand) bool {
		_, query, _ := wordAndQuery(rng, 1+rng.IntN(100), 16)
		var all []int32
		for position, symbol := range query {
			if symbol != 0xFFFF {
				all = append(all, int32(position))
			}
		}
		want := 1 + rng.IntN(40)
		positions := make([]int32, want+3)
		count := Shown(positions, query, want)
		return count >= min(want, len(all)) && count <= len(all) && slices.Equal(positions[:count], all[:count])
	})
}

func TestMaxSuccessorOfSymbolsThatAreClose(t *testing.T) {
	trials(t, func(rng *rand.Rand) bool {
		around := []int{2, 255, 0x7FFD, 0x7FFE, 0x7FFF, 0x8000, 0xFFFD}[rng.IntN(7)]
		symbols := drawn(1+rng.IntN(100), func() uint16 { return []uint16{0xFFFF, 0, uint16(around)}[rng.IntN(3)] })
		symbols[rng.IntN(len(symbols))] = uint16(around + 1)
		return MaxSuccessor(symbols) == around+2
	})
}
