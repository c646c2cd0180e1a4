package impls

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/mlam/mlam/impls/internal/kernel"
)

// The limits on a set.
const (
	MaxAlphabet = 1<<16 - 1
	MaxLength   = 1 << 20
	MaxWords    = math.MaxInt32
)

// A Shape is the alphabet size A and the word length n.
type Shape struct{ Alphabet, Length int }

// Validate returns an error if the shape is outside the limits.
func (s Shape) Validate() error {
	if s.Alphabet < 2 || s.Alphabet > MaxAlphabet {
		return fmt.Errorf("alphabet size %d is outside 2 to %d", s.Alphabet, MaxAlphabet)
	}
	if s.Length < 1 || s.Length > MaxLength {
		return fmt.Errorf("word length %d is outside 1 to %d", s.Length, MaxLength)
	}
	return nil
}

// SymbolBits returns ⌈log₂A⌉.
func (s Shape) SymbolBits() int { return bits.Len(uint(s.Alphabet - 1)) }

// CheckQuery is the validation that every Retrieve begins with: both words
// have the shape's length, and each symbol of query is in the alphabet or Erased.
func (s Shape) CheckQuery(dst, query Word) error {
	if len(query) == s.Length && len(dst) == s.Length && kernel.MaxSuccessor(query) <= s.Alphabet {
		return nil
	}
	return s.queryError(dst, query)
}

func (s Shape) queryError(dst, query Word) error {
	if len(query) != s.Length {
		return fmt.Errorf("query has %d symbols, want %d", len(query), s.Length)
	}
	if len(dst) != s.Length {
		return fmt.Errorf("dst has room for %d symbols, want %d", len(dst), s.Length)
	}
	at := slices.IndexFunc(query, func(symbol Symbol) bool { return symbol != Erased && int(symbol) >= s.Alphabet })
	return fmt.Errorf("query has symbol %d at position %d, outside the alphabet of %d", query[at], at, s.Alphabet)
}
