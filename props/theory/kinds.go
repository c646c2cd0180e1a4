package theory

import (
	"context"
	"iter"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

// Entropy returns the fewest bits that can hold a set of a kind, if that is known. The set must exist.
func Entropy(kind fixtures.SetKind, shape impls.Shape, count int) (bits float64, known bool) {
	choices := kind.Choices(shape, count)
	if choices == nil {
		return 0, false
	}
	return Ensemble{shape: shape, count: int64(count), space: choices}.Entropy(), true
}

// PatternError is [SetError] for a channel that erases one of some lists of positions, each with equal chance.
func PatternError(ctx context.Context, set *impls.Set, patterns iter.Seq[[]int]) (float64, error) {
	return meanLoss(ctx, set, patterns, true)
}
