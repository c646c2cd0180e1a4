package peers

import (
	"math/bits"

	"github.com/mlam/mlam/impls"
)

// popcountLoop is nearest for 256-bit words, as a Go programmer would first write it.
type popcountLoop [][4]uint64

var codeShape = impls.Shape{Alphabet: 2, Length: 256}

func newPopcountLoop(set *impls.Set) (impls.Memory, error) {
	if set.Shape() != codeShape {
		return nil, impls.ErrUnsupported
	}
	m := make(popcountLoop, set.Len())
	for rank := range m {
		m[rank] = packCode(set.Word(rank))
	}
	return m, nil
}

func packCode(word impls.Word) (code [4]uint64) {
	for i, symbol := range word {
		code[i/64] |= uint64(symbol&1) << (i % 64)
	}
	return code
}

// Retrieve knows nothing of erasures.
func (m popcountLoop) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := codeShape.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	q, best, least := packCode(query), 0, 257
	for rank := range m {
		code := &m[rank]
		distance := bits.OnesCount64(code[0]^q[0]) + bits.OnesCount64(code[1]^q[1]) +
			bits.OnesCount64(code[2]^q[2]) + bits.OnesCount64(code[3]^q[3])
		if distance < least {
			best, least = rank, distance
		}
	}
	for i := range dst {
		dst[i] = impls.Symbol(m[best][i/64] >> (i % 64) & 1)
	}
	return impls.Found, nil
}

func (m popcountLoop) Bytes() int { return 32 * len(m) }
