package nearest

import (
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// plain is the layout of a set as it came, for very few words. On two long ones it is twice as fast as columns.
type plain struct{ set *impls.Set }

// mostPlainWords returns how many words are compared with a query in the time that it takes to pack it and unpack the answer.
func mostPlainWords(c *packed.Codec) int {
	const portableWords, vectorWords, binarySpeedUp = 12, 4, 4
	words := portableWords
	if kernel.Vectorised() {
		words = vectorWords
	}
	if c.Width == 1 && c.Length >= 64 { // whole limbs of bits are packed faster
		return words / binarySpeedUp
	}
	return words
}

func newPlain(_ *packed.Codec, set *impls.Set) layout { return plain{set: set} }

func (p plain) scan(query impls.Word, best candidate, from, to int) candidate {
	if p.set.Len() == 1 {
		return newCandidate(0, 0) // all words agree at every position
	}
	for rank := from; rank < to && newCandidate(0, rank) < best; rank++ {
		best = min(best, newCandidate(kernel.Mismatches(p.set.Word(rank), query), rank))
	}
	return best
}

func (p plain) read(dst impls.Word, rank int) { copy(dst, p.set.Word(rank)) }

func (p plain) blockWords() int { return 1 }

func (p plain) bytes() int { return p.set.Bytes() }
