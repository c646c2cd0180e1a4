package props

import (
	"slices"

	"github.com/google/go-cmp/cmp"

	"github.com/mlam/mlam/impls"
)

func init() {
	Register(answerFits, noMatchIffEmpty, heaviestWins, listsMatches)
	RegisterOptimal("ml")
}

var answerFits = Law{
	Name:     "AnswerFits",
	Sentence: "An answer is in S(w̄): it is stored, and agrees with every symbol that the query shows.",
	Source:   "equation (3)",
	Model:    "ml",
	AnySize:  true,
	Check: func(c *Case) {
		for _, query := range c.Queries {
			switch got := c.Ask(query); {
			case got.Outcome == impls.NoMatch:
			case got.Outcome != impls.Found:
				c.Failf("got %v, want the outcome found or no match", got)
			case c.RankOf(got.Word) < 0:
				c.Failf("got %v, which is not stored", got)
			case !got.Word.Fits(query):
				c.Failf("got %v, which does not fit the query", got)
			}
		}
	},
}

var noMatchIffEmpty = Law{
	Name:     "NoMatchIffEmpty",
	Sentence: "The outcome is no match exactly when S(w̄) is empty.",
	Source:   "equation (3)",
	Model:    "ml",
	AnySize:  true,
	Check: func(c *Case) {
		for _, query := range c.Queries {
			got, first := c.Ask(query), c.FirstMatch(query)
			if first >= 0 && got.Outcome == impls.NoMatch {
				c.Failf("got no match, but %v fits", c.Words[first])
			}
			if first < 0 && got.Outcome != impls.NoMatch {
				c.Failf("got %v, but no stored word fits", got)
			}
		}
	},
}

var heaviestWins = Law{
	Name:     "HeaviestWins",
	Sentence: "No word of S(w̄) is heavier than the answer.",
	Source:   "Definitions 2 and 3",
	Model:    "ml",
	AnySize:  true,
	Check:    checkHeaviest,
}

var listsMatches = Law{
	Name:     "ListsMatches",
	Sentence: "Matches returns copies of all of S(w̄), in rank order.",
	Source:   "`impls.Lister`",
	Model:    "ml",
	AnySize:  true,
	Check: func(c *Case) {
		lister, ok := c.Memory.(impls.Lister)
		if !ok {
			c.Skip(lacksMethod)
		}
		for _, query := range c.Queries {
			c.About(query)
			got, err := lister.Matches(slices.Clone(query))
			c.WantNoError(err)
			if want := c.Matches(query); !slices.EqualFunc(got, want, slices.Equal) {
				const shown = 20
				c.Failf("Matches gave %d words (+), want %d (-):\n%s", len(got), len(want),
					cmp.Diff(want[:min(shown, len(want))], got[:min(shown, len(got))]))
			}
			if len(got) > 0 {
				erase(got[0])
				if again, _ := lister.Matches(query); len(again) == 0 || slices.Contains(again[0], impls.Erased) {
					c.Failf("changing a word that Matches returned changed the memory")
				}
			}
		}
		c.About(impls.Word{})
		if _, err := lister.Matches(impls.Word{}); err == nil {
			c.Failf("Matches accepted an empty query")
		}
	},
}
