// Package footprint bounds the size of a memory from below before its words are
// read, so that a job which cannot fit is refused at once. A builder still has the last word.
package footprint

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/hopfield"
)

// A Memory names an entry of the catalog.
type Memory struct{ Model, Impl string }

// Admit returns impls.ErrTooLarge if none of the memories can hold so many words within the budget.
func Admit(memories []Memory, shape impls.Shape, count int, budget int64) error {
	if len(memories) == 0 {
		return nil
	}
	bySize := func(a, b Memory) int { return cmp.Compare(a.leastBytes(shape, count), b.leastBytes(shape, count)) }
	smallest := slices.MinFunc(memories, bySize)
	what := fmt.Sprintf("at the least, %s (%s)", smallest.Model, smallest.Impl)
	if err := (impls.Limits{Budget: budget}).Admit(what, smallest.leastBytes(shape, count)); err != nil {
		return fmt.Errorf("--memory cannot hold %d words of length %d: %w", count, shape.Length, err)
	}
	return nil
}

// leastBytes is never more than the builder asks of its budget. It is 0 for a model that it does not know.
func (m Memory) leastBytes(shape impls.Shape, count int) float64 {
	model, _ := catalog.Parse(m.Model)
	words, length, alphabet := float64(count), float64(shape.Length), float64(shape.Alphabet)
	wordBits := length * float64(shape.SymbolBits())
	switch model.Name {
	case "ml", "nearest":
		switch m.Impl {
		case catalog.Reference, "trie", "tba": // these keep the set, at 2 bytes a symbol
			return 2 * words * length
		case "compact":
			return words * (wordBits - math.Log2(words)) / 8
		}
		return words * wordBits / 8
	case "hopfield":
		return m.hopfieldBytes(model.Hopfield.Rule, words, wordBits)
	case "gbnn":
		edges := length * (length - 1) * alphabet * alphabet
		if m.Impl == catalog.Reference {
			return edges
		}
		return edges / 8
	}
	return 0
}

func (m Memory) hopfieldBytes(rule hopfield.Rule, words, neurons float64) float64 {
	weights := neurons * neurons
	packedPatterns := 2 * words * neurons / 8 // a bit a neuron, by pattern and again by neuron
	switch {
	case rule == hopfield.Storkey, rule == hopfield.Projection:
		return 8 * weights
	case rule == hopfield.Dense && m.Impl == catalog.Reference:
		return words * neurons
	case rule == hopfield.Dense:
		return packedPatterns
	case m.Impl == catalog.Reference:
		return 4 * weights
	}
	return min(packedPatterns, 2*weights)
}
