package ml

import (
	"fmt"
	"math"

	"github.com/mlam/mlam/impls"
)

// NewTBA is the paper's Algorithm 1, the trie-based algorithm: it stores set
// under each of the n! orderings of the positions.
func NewTBA(set *impls.Set, options ...impls.Option) (*Trie, error) {
	return newTrie(set, permutations(set.Shape().Length), impls.NewLimits(options...))
}

// permutations are all the orderings of so many positions, in lexicographic order.
type permutations int

func (n permutations) String() string { return fmt.Sprintf("each of %d! orderings", int(n)) }
func (n permutations) count() float64 { return math.Round(math.Gamma(float64(n) + 1)) }
func (n permutations) bytes() float64 { return 0 }

func (n permutations) each(yield func(order []int32)) {
	order := make([]int32, 0, n)
	var extend func(used uint)
	extend = func(used uint) {
		if len(order) == int(n) {
			yield(order)
		}
		for position := range int32(n) {
			if used>>position&1 == 0 {
				order = append(order, position)
				extend(used | 1<<position)
				order = order[:len(order)-1]
			}
		}
	}
	extend(0)
}

// choose numbers the σ that has the known positions first and then the erased
// ones, both rising. In its Lehmer code, a known position's digit is the number
// of erased positions before it, and an erased position's is 0.
func (n permutations) choose(query impls.Word) (index int) {
	left, erased := int(n), 0
	for _, symbol := range query {
		if symbol == impls.Erased {
			erased++
		} else {
			index, left = index*left+erased, left-1
		}
	}
	for ; left > 1; left-- {
		index *= left
	}
	return index
}
