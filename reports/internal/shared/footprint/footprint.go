// Package footprint bounds the size of a memory from below before its words are
// read, so that a job which cannot fit is refused at once. A builder still has the last word.
package footprint

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/describe"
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

// leastBytes is 0 for an implementation that the catalog does not have.
func (m Memory) leastBytes(shape impls.Shape, count int) float64 {
	model, _ := catalog.Parse(m.Model)
	impl, err := model.Impl(m.Impl)
	if err != nil {
		return 0
	}
	return impl.Cost(describe.SizeOf(shape, count)).Bytes
}
