package hopfield

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
)

// A seed feeds two streams.
const orderStream, noiseStream = 0x6F72646572, 0x68656174

// What the orders allocate: an index for a neuron, and a rank and a sort key for a word.
const orderBytesPerNeuron, orderBytesPerWord = 8, 16

// Order returns the order in which every asynchronous sweep visits the neurons.
func Order(neurons int, seed uint64) []int {
	return rand.New(rand.NewPCG(seed, orderStream)).Perm(neurons)
}

// sweepOrder returns nil if the steps are synchronous.
func (c *config) sweepOrder() []int {
	if !c.Async {
		return nil
	}
	return Order(c.neurons, c.Seed)
}

// noise is the random numbers of one retrieval above temperature 0.
type noise struct{ source rand.PCG }

func newNoise(seed uint64) noise { return noise{source: *rand.NewPCG(seed, noiseStream)} }

// draw returns a number between 0 and 1. It is coarse, which keeps the last bits of
// tanh, which differ between CPUs, out of a neuron's choice.
func (n *noise) draw() float64 {
	const bits = 24
	return (float64(n.source.Uint64()>>(64-bits)) + 0.5) / (1 << bits)
}

// orderOption belongs to the rules that follow the LearningOrder.
var orderOption = ruleOption{
	bind:  func(o *Options) describe.Option { return describe.Switch("order", &o.RankOrder, "shuffle", "rank") },
	given: func(o Options) bool { return o.RankOrder },
}

// LearningOrder returns the ranks of the words in the order in which Storkey and
// Perceptron learn them. Unless o.RankOrder is set, that is a shuffle which depends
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
