package theory_test

import (
	"math"
	"math/bits"
	"testing"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/props/theory"
)

// A set is a mask over the 16 words of 4 bits. The best decoder is right once for each query that the set can make.
func TestWithFlipsAgainstEverySet(t *testing.T) {
	const length, words, count = 4, 16, 3
	for flipped, patterns := range []float64{1, 4, 6} {
		sets, success := 0.0, 0.0
		for set := range uint(1 << words) {
			if bits.OnesCount(set) != count {
				continue
			}
			queries := map[uint]bool{}
			for pair := range uint(words * words) {
				if word, query := pair/words, pair%words; set>>word&1 == 1 && bits.OnesCount(word^query) == flipped {
					queries[query] = true
				}
			}
			sets++
			success += float64(len(queries)) / (count * patterns)
		}
		e, err := theory.New(impls.Shape{Alphabet: 2, Length: length}, count, 0)
		if got, want := e.WithFlips(flipped).MLError().Float64(), 1-success/sets; err != nil || math.Abs(got-want) > 1e-12 {
			t.Errorf("%d flips: got %v, %v, want %v", flipped, got, err, want)
		}
	}
}
