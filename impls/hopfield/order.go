package hopfield

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/mlam/mlam/impls"
)

// orderBytesPerWord is what LearningOrder allocates: a rank and a sort key.
const orderBytesPerWord = 16

// LearningOrder returns the ranks of the words in the order in which Storkey's
// rule learns them. Unless o.RankOrder is set, that is a shuffle which depends
// only on o.Seed and on which words the set has.
//
// Every word has a part in every other's place. A shuffle of the ranks alone
// would give the lowest word the same place in every set of one size.
func LearningOrder(set *impls.Set, o Options) []int {
	order := make([]int, set.Len())
	for rank := range order {
		order[rank] = rank
	}
	if o.RankOrder {
		return order
	}
	keys, sum := make([]uint64, set.Len()), uint64(0)
	for rank := range keys {
		key := o.Seed
		for _, symbol := range set.Word(rank) {
			key = hashPair(key, uint64(symbol))
		}
		keys[rank] = key
		sum += key
	}
	for rank, key := range keys {
		keys[rank] = hashPair(key, sum)
	}
	slices.SortFunc(order, func(a, b int) int {
		if keys[a] == keys[b] {
			return slices.Compare(set.Word(a), set.Word(b))
		}
		return cmp.Compare(keys[a], keys[b])
	})
	return order
}

func hashPair(a, b uint64) uint64 { return rand.NewPCG(a, b).Uint64() }
