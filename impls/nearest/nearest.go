// Package nearest is the closest-prototype memory of Gerstner's lecture.
//
// It answers with the stored word that has the fewest mismatches on the symbols
// that the query shows, ties by rank, and the outcome is always Found. So it
// equals ml whenever some word fits, and it also corrects wrong symbols.
package nearest

import "github.com/mlam/mlam/impls"

// A candidate is a word's distance above its rank, so that the least is the answer.
type candidate uint64

const rankBits = 32

// noCandidate is farther than any word.
const noCandidate = candidate(impls.MaxLength+1) << rankBits

func newCandidate(distance, rank int) candidate {
	return candidate(distance)<<rankBits | candidate(rank)
}

func (c candidate) distance() int { return int(c >> rankBits) }
func (c candidate) rank() int     { return int(uint32(c)) }
