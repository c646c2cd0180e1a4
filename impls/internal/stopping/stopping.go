// Package stopping is the rule by which the fast implementations of the networks end a retrieval.
package stopping

import (
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
)

// A Rule follows the states of one retrieval. It ends them at a fixed point, when
// a state returns after two steps, or at the cap on steps. It serves one goroutine.
type Rule[E comparable] struct {
	last, beforeLast []E
	taken, most      int
}

// New returns a Rule for states of a length, with a cap of 1 or more steps.
func New[E comparable](length, steps int) Rule[E] {
	return Rule[E]{last: heap.Scratch[E](length), beforeLast: heap.Scratch[E](length), most: steps}
}

// Start begins a retrieval.
func (r *Rule[E]) Start(state []E) {
	copy(r.last, state)
	r.taken = 0
}

// After takes the state after a step, and reports whether the retrieval has ended, and how.
func (r *Rule[E]) After(state []E) (outcome impls.Outcome, ended bool) {
	r.taken++
	switch {
	case slices.Equal(state, r.last):
		return impls.Found, true
	case r.taken > 1 && slices.Equal(state, r.beforeLast):
		return impls.Cycle, true
	}
	r.last, r.beforeLast = r.beforeLast, r.last
	copy(r.last, state)
	return impls.Capped, r.taken == r.most
}
