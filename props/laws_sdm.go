package props

import (
	"math/bits"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/hopfield"
	"github.com/mlam/mlam/impls/sdm"
)

func init() {
	Register(SettlesAsDefined.For("sdm", Condition{}), restsAtItsVote, stepIsTheVote, sharedLocationRecovers, wholeRadiusIsMajority)
}

// sdmSets always have some on which words are told apart. With the default locations, a drawn set can afford only a bit or two.
var sdmSets = Sets{OneIn: 2, Fixed: []Spec{
	{Shape: impls.Shape{Alphabet: 2, Length: 24}, Count: 12},
	{Shape: impls.Shape{Alphabet: 5, Length: 6}, Count: 5},
}}

// A ballot works out a step without counters, as Kanerva does to analyse one: each word
// votes for its bits, once for each location that both it and the state reach.
type ballot struct {
	c         *Case
	addresses []int8
	radius    int
	reaches   [][]uint64 // by rank
}

func newBallot(c *Case) *ballot {
	o := Options(c, sdm.Model)
	b := &ballot{c: c, addresses: o.Addresses(c.Shape), radius: o.RadiusFor(c.Shape, len(c.Words))}
	for _, word := range c.Words {
		b.reaches = append(b.reaches, b.reach(word))
	}
	return b
}

// reach returns a bit for each location: whether it is within the radius of a word, where an erased bit is half a mismatch.
func (b *ballot) reach(word impls.Word) []uint64 {
	state := hopfield.Encode(b.c.Shape, word)
	locations := len(b.addresses) / len(state)
	reached := make([]uint64, locations/64+1)
	for location := range locations {
		halves := 0
		for i, bit := range b.addresses[location*len(state):][:len(state)] {
			halves += int(1 - bit*state[i])
		}
		if halves <= 2*b.radius {
			reached[location/64] |= 1 << (location % 64)
		}
	}
	return reached
}

// votes returns how many each word has in a step from a state.
func (b *ballot) votes(state impls.Word) []int {
	votes := make([]int, len(b.reaches))
	for j, reached := range b.reach(state) {
		for rank, reach := range b.reaches {
			votes[rank] += bits.OnesCount64(reached & reach[j])
		}
	}
	return votes
}

// majority returns the word that has each bit as most votes do, with ties going to 1. A symbol outside the alphabet is erased.
func majority(c *Case, votes []int) impls.Word {
	winner := make(impls.Word, c.Shape.Length)
	for i := range winner {
		for bit := range c.Shape.SymbolBits() {
			lead := 0
			for rank, word := range c.Words {
				lead += votes[rank] * (2*int(word[i]>>bit&1) - 1)
			}
			if lead >= 0 {
				winner[i] |= 1 << bit
			}
		}
		if int(winner[i]) >= c.Shape.Alphabet {
			winner[i] = impls.Erased
		}
	}
	return winner
}

var restsAtItsVote = Law{
	Name:     "FixedPoint",
	Sentence: "A found answer wins the vote on each bit, where a word has a vote for each location that it shares with the answer.",
	Source:   "Kanerva: the intersection of circles",
	Model:    "sdm",
	Sets:     sdmSets,
	Check: func(c *Case) {
		b := newBallot(c)
		for _, query := range c.Queries {
			if got := c.Ask(query); got.Outcome == impls.Found {
				c.WantWord(query, majority(c, b.votes(got.Word)))
			}
		}
	},
}

var stepIsTheVote = Law{
	Name:     "StepIsTheVote",
	Sentence: "One step gives the winner of that vote from the query. An erased bit is half a mismatch, and a tie gives 1.",
	Source:   "Kanerva: the intersection of circles",
	Model:    "sdm",
	When:     When(sdm.Model, "`steps=1`", func(o sdm.Options) bool { return o.Steps == 1 }),
	Sets:     sdmSets,
	Check: func(c *Case) {
		b := newBallot(c)
		for _, query := range c.Queries {
			c.WantWord(query, majority(c, b.votes(query)))
		}
	},
}

var sharedLocationRecovers = Law{
	Name:     "OneWordRecovered",
	Sentence: "A lone word is recovered from any query that shares a location with it.",
	Source:   "the model's definition",
	Model:    "sdm",
	Sets:     Sets{OneIn: 2, Narrow: OneWordSets.Narrow, Fixed: specsOf(impls.Shape{Alphabet: 5, Length: 6}, 1)},
	Check: func(c *Case) {
		b := newBallot(c)
		for _, query := range c.Queries {
			if b.votes(query)[0] > 0 {
				c.WantWord(query, c.Words[0])
			}
		}
	},
}

var wholeRadiusIsMajority = Law{
	Name:     "WholeRadiusIsMajority",
	Sentence: "Where the radius is N bits or more, every answer is the words' majority on each bit, whatever the addresses.",
	Source:   "the model's definition",
	Model:    "sdm",
	When:     When(sdm.Model, "a `radius` is given", func(o sdm.Options) bool { return o.Radius > 0 }),
	AnySize:  true,
	Check: func(c *Case) {
		if Options(c, sdm.Model).Radius < c.Shape.Length*c.Shape.SymbolBits() {
			c.Skip("the radius is below N")
		}
		want := majority(c, slices.Repeat([]int{1}, len(c.Words)))
		for _, query := range c.Queries {
			c.WantWord(query, want)
		}
	},
}
