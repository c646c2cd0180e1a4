package props

import (
	"context"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/props/theory"
)

// This file has the laws on Definition 2's success, over all erasure patterns.

// sumRounding is the error allowed in a sum of a few hundred weights.
const sumRounding = 1e-12

func init() { Register(neverBeatsML) }

// erasures yields word under each pattern of r erasures, in a buffer that it reuses.
func erasures(word impls.Word, r int) iter.Seq[impls.Word] {
	return func(yield func(impls.Word) bool) {
		query := make(impls.Word, len(word))
		for pattern := range uint(1) << len(word) {
			if bits.OnesCount(pattern) != r {
				continue
			}
			for i, symbol := range word {
				query[i] = symbol
				if pattern>>i&1 == 1 {
					query[i] = impls.Erased
				}
			}
			if !yield(query) {
				return
			}
		}
	}
}

// success returns the chance that a word, sent by weight with r erasures, comes
// back. If oncePerForm, a query that several words share is put only once, which
// makes the figure exact for a memory that breaks ties at random.
func (c *Case) success(memory impls.Memory, set *impls.Set, r int, oncePerForm bool) float64 {
	var recovered, sent float64
	for rank := range set.Len() {
		for query := range erasures(set.Word(rank), r) {
			sent += set.Weight(rank)
			if oncePerForm && fitsBefore(set, rank, query) {
				continue
			}
			answer, last := c.AskOf(memory, query).Word, rank
			if oncePerForm {
				last = set.Len() - 1
			}
			for other := rank; other <= last; other++ {
				if slices.Equal(answer, set.Word(other)) && answer.Fits(query) {
					recovered += set.Weight(other)
				}
			}
		}
	}
	c.asked.Store(nil)
	return recovered / sent
}

// bestSuccess returns the success of maximum likelihood on the case's set.
func (c *Case) bestSuccess(r int) float64 {
	return 1 - must(theory.SetError(context.Background(), c.Set, r))
}

func fitsBefore(set *impls.Set, rank int, query impls.Word) bool {
	for earlier := range rank {
		if set.Word(earlier).Fits(query) {
			return true
		}
	}
	return false
}

var exactSuccess = Law{
	Name:     "ExactSuccess",
	Sentence: "Success over all erasure patterns is the size of S̄ᵣ over m·C(n, r); with weights, each form counts its heaviest word.",
	Source:   "proof of Theorem 4",
	Sets:     TinySets,
	Check: func(c *Case) {
		for r := range c.Shape.Length + 1 {
			got, want := c.success(c.Memory, c.Set, r, true), c.bestSuccess(r)
			if math.Abs(got-want) > sumRounding {
				c.Failf("success with %d erasures is %v, want %v", r, got, want)
			}
		}
	},
}

var successNeverRises = Law{
	Name:     "SuccessNeverRises",
	Sentence: "Success never rises with the number of erasures.",
	Source:   "Definition 2",
	Sets:     TinySets,
	Check: func(c *Case) {
		before := 1.0
		for r := range c.Shape.Length + 1 {
			after := c.success(c.Memory, c.Set, r, true)
			if after > before+sumRounding {
				c.Failf("success rises from %v to %v at %d erasures", before, after, r)
			}
			before = after
		}
	},
}

// neverBeatsML can be broken only by a memory that learns the word some other
// way, as from the queries before. Luck with ties does not last a hundred rounds.
var neverBeatsML = Law{
	Name:     "NeverBeatsML",
	Sentence: "Over all erasure patterns, no memory succeeds more often than maximum likelihood.",
	Source:   "Definition 3",
	Sets:     TinySets,
	Check: func(c *Case) {
		const rounds = 100
		r := 1 + c.Rand.IntN(c.Shape.Length)
		best := c.bestSuccess(r)
		var got float64
		for range rounds {
			got = c.success(c.Memory, c.Set, r, false)
			if got <= best+sumRounding {
				return
			}
		}
		c.Failf("success with %d erasures is %v, but maximum likelihood allows only %v", r, got, best)
	},
}

// smallSpaces returns the shapes and sizes for which every set can be tried.
func smallSpaces() (specs []Spec) {
	shapes := []impls.Shape{{Alphabet: 4, Length: 1}, {Alphabet: 2, Length: 2}, {Alphabet: 2, Length: 3}, {Alphabet: 3, Length: 2}}
	for _, shape := range shapes {
		for count := range spaceSize(shape) {
			specs = append(specs, Spec{Shape: shape, Count: count + 1})
		}
	}
	return slices.Concat(specs, specsOf(impls.Shape{Alphabet: 2, Length: 4}, 2), specsOf(impls.Shape{Alphabet: 4, Length: 2}, 2))
}

var theorem4 = Law{
	Name:     "Theorem4",
	Sentence: "The mean success over every set of m words is that of equation (2).",
	Source:   "Theorem 4",
	Sets:     Sets{Fixed: smallSpaces(), onlyFixed: true},
	Check: func(c *Case) {
		space := wordsOf(Spec{Shape: c.Shape, Count: spaceSize(c.Shape)}.set(c.Rand))
		sums, sets := make([]float64, c.Shape.Length+1), 0.0
		for chosen := range uint(1) << len(space) {
			if bits.OnesCount(chosen) != len(c.Words) {
				continue
			}
			var words []impls.Word
			for i, word := range space {
				if chosen>>i&1 == 1 {
					words = append(words, word)
				}
			}
			set := must(impls.NewSet(c.Shape, words, nil))
			memory := c.Store(set)
			for r := range sums {
				sums[r] += c.success(memory, set, r, true)
			}
			sets++
		}
		for r, sum := range sums {
			want := 1 - must(theory.New(c.Shape, int64(len(c.Words)), r)).MLError().Float64()
			if math.Abs(sum/sets-want) > sumRounding {
				c.Failf("over all %v sets of this size, success with %d erasures is %v, want %v", sets, r, sum/sets, want)
			}
		}
	},
}
