package packed

import (
	"math/bits"

	"github.com/mlam/mlam/impls/internal/kernel"
)

// MaxTerms is how many bits a Sieve can require of all words.
const MaxTerms = 64

// A Sieve finds, in rank order, the words of some Planes that have certain bits. Declare it as a local variable, and set Planes.
type Sieve struct {
	Planes *Planes
	count  int // of terms
	terms  [MaxTerms]kernel.Term

	survivors  kernel.Stretch // of the stretch that was sieved last
	stretchEnd int            // the rank after it
	open       uint64         // which of 64 stretches the summaries leave
	openEnd    int            // the stretch after those
}

// Require asks that a word's bit in a plane be the lowest bit of value. It must come before Next, at most MaxTerms times.
func (s *Sieve) Require(plane int, value uint64) {
	s.terms[s.count] = kernel.Term{Offset: plane * s.Planes.stride, Pattern: -(value & 1)}
	s.count++
}

// RequireAll is Require for each of the first 64 planes that known has.
func (s *Sieve) RequireAll(value, known uint64) {
	count, stride := s.count, s.Planes.stride
	for ; known != 0; known &= known - 1 {
		plane := bits.TrailingZeros64(known)
		s.terms[count] = kernel.Term{Offset: plane * stride, Pattern: -(value >> plane & 1)}
		count++
	}
	s.count = count
}

// Tighten is Require after Next has found a word. Past MaxTerms, it holds only for the words near that one.
func (s *Sieve) Tighten(plane int, value uint64) {
	if s.count < MaxTerms {
		s.Require(plane, value)
	}
	for i, limb := range s.Planes.limbs[plane*s.Planes.stride+(s.stretchEnd-StretchWords)/64:][:kernel.StretchLimbs] {
		s.survivors[i] &^= limb ^ -(value & 1)
	}
}

// Next returns the first rank in [from, to) whose word has the required bits, or else to.
// From one call to the next, from must not fall and to must not change.
func (s *Sieve) Next(from, to int) int {
	for from < to {
		if from >= s.stretchEnd {
			s.advance(from/StretchWords, (to-1)/StretchWords)
			from = max(from, s.stretchEnd-StretchWords)
		}
		if rest := s.survivors[uint(from)/64%kernel.StretchLimbs] >> (from & 63); rest != 0 {
			return min(to, from+bits.TrailingZeros64(rest))
		}
		from = (from | 63) + 1
	}
	return to
}

// advance moves to the first stretch from first to last that has survivors, or else past last.
func (s *Sieve) advance(first, last int) {
	for ; first <= last; first = s.openEnd {
		if first >= s.openEnd {
			s.open, s.openEnd = s.openStretches(first/64), (first|63)+1
		}
		open := s.open >> (first & 63) & (2<<min(63, last-first) - 1)
		found := kernel.Sieve(&s.survivors, s.Planes.limbs[first*kernel.StretchLimbs:], s.terms[:s.count], open)
		if found < 64 {
			s.stretchEnd = (first + found + 1) * StretchWords
			return
		}
	}
	s.stretchEnd = (last + 2) * StretchWords
}

// openStretches reads one limb of the summaries.
func (s *Sieve) openStretches(limb int) uint64 {
	p, closed := s.Planes, uint64(0)
	if p.summaryLimbs > 0 {
		summaries := p.limbs[p.wordLimbs+limb:]
		for _, term := range s.terms[:s.count] {
			closed |= summaries[term.Offset+p.summaryLimbs&int(term.Pattern)] ^ term.Pattern
		}
	}
	return ^closed
}
