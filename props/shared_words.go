package props

import (
	"math/rand/v2"
	"slices"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

// RegisterOptimal registers the laws of a model that answers with a nearest stored word, and so is
// as good as maximum likelihood on erasures. If it does not correct, it need answer only where a word fits.
func RegisterOptimal(model string) {
	for _, law := range []Law{NoErasureNoError, tiesByRank, relabelling, exactSuccess, successNeverRises, theorem4, theorem6} {
		Register(law.For(model, Condition{}))
	}
}

// NoErasureNoError is for a model to register.
var NoErasureNoError = Law{
	Name:     "NoErasureNoError",
	Sentence: "A stored word without erasures comes back as it is.",
	Source:   "§V, r = 0",
	AnySize:  true,
	Check: func(c *Case) {
		for _, word := range c.SomeWords() {
			c.WantReply(word, Reply{Word: word, Outcome: impls.Found})
		}
	},
}

// checkHeaviest fails unless the answer is one of the heaviest words of S(w̄), where that is not empty.
func checkHeaviest(c *Case) {
	for _, query := range c.Queries {
		first := c.FirstMatch(query)
		if first < 0 {
			continue
		}
		got := c.Ask(query)
		rank := c.RankOf(got.Word)
		if rank < 0 || !got.Word.Fits(query) {
			c.Failf("got %v, but %v is stored and fits", got, c.Words[first])
		}
		if c.Set.Weight(rank) < c.Set.Weight(first) {
			c.Failf("got %v of weight %v, but %v fits and weighs %v", got, c.Set.Weight(rank), c.Words[first], c.Set.Weight(first))
		}
	}
}

var tiesByRank = Law{
	Name:      "TiesByRank",
	Sentence:  "Among equally good words, the first by rank is the answer.",
	Source:    "`impls.Set`",
	ExactTies: true,
	AnySize:   true,
	Check: func(c *Case) {
		first := c.FirstMatch
		if c.Model.Traits.Corrects {
			first = c.firstNearest
		}
		for _, query := range c.Queries {
			if rank := first(query); rank >= 0 {
				c.WantWord(query, c.Words[rank])
			}
		}
	},
}

// relabelling permutes the positions, and rotates the alphabet at each by its own amount.
var relabelling = Law{
	Name:     "Relabelling",
	Sentence: "Relabelling symbols and permuting positions leaves the best candidates the same.",
	Source:   "equation (3)",
	Check: func(c *Case) {
		n, alphabet := c.Shape.Length, c.Shape.Alphabet
		positions, shifts := c.Rand.Perm(n), make([]int, n)
		for i := range shifts {
			shifts[i] = c.Rand.IntN(alphabet)
		}
		relabel := func(word impls.Word) impls.Word {
			other := make(impls.Word, n)
			for i, symbol := range word {
				if symbol != impls.Erased {
					symbol = impls.Symbol((int(symbol) + shifts[i]) % alphabet)
				}
				other[positions[i]] = symbol
			}
			return other
		}
		words, weights := make([]impls.Word, len(c.Words)), make([]float64, len(c.Words))
		for rank, word := range c.Words {
			words[rank], weights[rank] = relabel(word), c.Set.Weight(rank)
		}
		twin := c.Store(must(impls.NewSet(c.Shape, words, weights)))

		for _, query := range c.Queries {
			there, here := c.AskOf(twin, relabel(query)), c.Ask(query)
			if there.Outcome == impls.NoMatch && here.Outcome == impls.NoMatch {
				continue
			}
			rank, ours := slices.IndexFunc(words, func(w impls.Word) bool { return slices.Equal(w, there.Word) }), c.RankOf(here.Word)
			if rank < 0 || ours < 0 || there.Outcome != here.Outcome {
				c.Failf("got %v, but %v once relabelled", here, there)
			}
			distance := here.Word.Mismatches(query)
			if c.Words[rank].Mismatches(query) != distance || distance == 0 && weights[rank] != weights[ours] {
				c.Failf("got %v, but once relabelled the image of %v, which is not its equal", here, c.Words[rank])
			}
		}
	},
}

// firstNearest returns the first rank with the fewest mismatches.
func (c *Case) firstNearest(query impls.Word) (best int) {
	least := len(query) + 1
	for rank, word := range c.Words {
		if distance := word.Mismatches(query); distance < least {
			best, least = rank, distance
		}
	}
	return best
}

// theorem6Sets are the words aᵏ b aⁿ⁻ᵏ⁻¹, with Count-1 others where there is room.
func theorem6Sets() Sets {
	const maxDrawnLength, maxFixedLength = 65, 257
	sets := Sets{
		OneIn: 5,
		Narrow: func(spec Spec) Spec {
			spec.Shape.Length = wrapTo(spec.Shape.Length, maxDrawnLength)
			return spec
		},
		Make: func(spec Spec, _ *rand.Rand) *impls.Set {
			n := spec.Shape.Length
			room := spaceSize(spec.Shape) - 1 - n*(spec.Shape.Alphabet-2)
			return must(fixtures.Theorem6Superset(spec.Shape, min(n+spec.Count-1, room), spec.Seed))
		},
	}
	for _, length := range lengths[:slices.Index(lengths, maxFixedLength)+1] {
		sets.Fixed = append(sets.Fixed, Spec{Shape: impls.Shape{Alphabet: 2, Length: length}, Count: 1})
	}
	return sets
}

var theorem6 = Law{
	Name:     "Theorem6",
	Sentence: "Each word aᵏ b aⁿ⁻ᵏ⁻¹ is recovered from any one erasure, and from that of its b in a superset where no other word fits.",
	Source:   "Theorem 6",
	Sets:     theorem6Sets(),
	Check: func(c *Case) {
		n := c.Shape.Length
		for k := range n {
			word := make(impls.Word, n)
			word[k] = 1
			erasures := []int{k}
			if len(c.Words) == n {
				erasures = append(erasures, c.Rand.IntN(n))
			}
			for _, at := range erasures {
				query := slices.Clone(word)
				query[at] = impls.Erased
				c.WantReply(query, Reply{Word: word, Outcome: impls.Found})
			}
		}
	},
}
