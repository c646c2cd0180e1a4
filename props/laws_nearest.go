package props

import "github.com/mlam/mlam/impls"

func init() {
	Register(minimalDistance, equalsMLOnErasures, correctsBelowHalf)
	RegisterOptimal("nearest")
}

var minimalDistance = Law{
	Name:     "MinimalDistance",
	Sentence: "The answer is a stored word with the fewest mismatches on the symbols shown.",
	Source:   "lecture: closest prototype",
	Model:    "nearest",
	AnySize:  true,
	Check: func(c *Case) {
		for _, query := range c.Queries {
			got, best := c.Ask(query), c.Words[c.firstNearest(query)]
			if got.Outcome != impls.Found || c.RankOf(got.Word) < 0 {
				c.Failf("got %v, want a stored word, found", got)
			}
			if distance, least := got.Word.Mismatches(query), best.Mismatches(query); distance > least {
				c.Failf("got %v at distance %d, but %v is at %d", got, distance, best, least)
			}
		}
	},
}

var equalsMLOnErasures = Law{
	Name:     "EqualsMLOnErasures",
	Sentence: "Where S(w̄) is not empty, the answer is one of its heaviest words.",
	Source:   "Definition 3",
	Model:    "nearest",
	AnySize:  true,
	Check:    checkHeaviest,
}

// correctsBelowHalf uses the distance from the sent word to its own nearest
// neighbour, which is at least the minimum distance of the set.
var correctsBelowHalf = Law{
	Name:     "CorrectsBelowHalf",
	Sentence: "A word is recovered if its erasures plus twice its errors are below the minimum distance.",
	Source:   "the triangle inequality",
	Model:    "nearest",
	AnySize:  true,
	Check: func(c *Case) {
		for _, sent := range c.SomeWords() {
			distance := c.Shape.Length
			for _, other := range c.Words {
				if d := other.Mismatches(sent); d > 0 {
					distance = min(distance, d)
				}
			}
			for _, erased := range []int{0, c.Rand.IntN(distance)} {
				c.WantWord(c.Damage(sent, erased, (distance-erased-1)/2), sent)
			}
		}
	},
}
