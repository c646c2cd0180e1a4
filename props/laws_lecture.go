package props

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/hopfield"
)

// ninePixelSets hold the one pattern of exercise 1.
var ninePixelSets = family{work: usualWork, narrow: func(r recipe) recipe {
	r.shape, r.count = impls.Shape{Alphabet: 2, Length: 9}, 1
	return r
}}

func exercise1(t *trial) {
	pattern := t.words[0]
	inverse := damage(t.rng, t.shape, pattern, 0, 9)
	for wrong := range 10 {
		query := damage(t.rng, t.shape, pattern, 0, wrong)
		switch {
		case !t.model.Hopfield.Self && (wrong == 4 || wrong == 5): // a tie decides
		case wrong <= 4:
			t.wantWord(query, pattern)
		default:
			t.wantWord(query, inverse)
		}
	}
}

// exercise2 draws a₂ and ϑ as small multiples of ¼, so the sums are exact.
func exercise2(t *trial) {
	a2, theta := float64(1+t.rng.IntN(8))/4, float64(1+t.rng.IntN(8))/4
	learned := must(hopfield.Covariance(a2, theta).Learn(t.set, 2*theta, 0.5))
	weights := t.weights()
	for i := range weights.SymmetricDim() {
		for j := range weights.SymmetricDim() {
			if want := 0.5 * a2 * theta * theta * weights.At(i, j); i != j && learned.At(i, j) != want {
				t.failf("with a₂=%v and ϑ=%v the rate rule learns %v at (%d, %d), but the weight there scales to %v",
					a2, theta, learned.At(i, j), i, j, want)
			}
		}
	}
	t.wantRestUnder(learned)
}

// orthogonalSets hold patterns that are orthogonal within each quarter, so that
// spoiling whole quarters of one leaves its overlap with the others at zero.
var orthogonalSets = family{
	work: usualWork, stride: 2,
	narrow: func(r recipe) recipe {
		r.shape = impls.Shape{Alphabet: 2, Length: 4 << min(4, bits.Len(uint(r.shape.Length-1)))}
		r.count = min(r.count, r.shape.Length/4)
		return r
	},
	make: func(r recipe, rng *rand.Rand) *impls.Set {
		mask := must(fixtures.Uniform(r.shape, 1, rng.Uint64())).Word(0)
		words := wordsOf(must(fixtures.Orthogonal(r.shape.Length/4, min(r.count, r.shape.Length/4))))
		for rank, quarter := range words {
			words[rank] = slices.Repeat(quarter, 4)
			for i := range mask {
				words[rank][i] ^= mask[i]
			}
		}
		return must(impls.NewSet(r.shape, words, nil))
	},
}

func exercise3(t *trial) {
	oneStep := func(query, pattern impls.Word) {
		t.wantWord(query, pattern)
		if steps := t.states(query); len(steps) > 1 && !slices.Equal(steps[1].Word, pattern) {
			t.failf("the first step of Trace lands on %v, want %v", steps[1].Word, pattern)
		}
	}
	quarter := t.shape.Length / 4
	for _, pattern := range t.someWords() {
		erased, inverted := slices.Clone(pattern), slices.Clone(pattern)
		erase(erased[quarter*(1+t.rng.IntN(3)):])
		oneStep(erased, pattern)
		for i := range quarter {
			inverted[i] ^= 1
		}
		if t.reachable(inverted, pattern) {
			oneStep(inverted, pattern)
		}
	}
}
