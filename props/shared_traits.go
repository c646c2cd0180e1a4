package props

import (
	"context"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

// This file has the laws that hold a model to its description: its traits, its trace and its reference.

func init() { Register(foundIsStored, KnownSymbolsStay, traceEndsAtAnswer, sameAsNaive) }

var foundIsStored = Law{
	Name:     "FoundIsStored",
	Sentence: "An answer that is found is a stored word.",
	Source:   "`describe.Traits`",
	When:     Condition{Label: "the trait `KeepsWords`", Holds: func(m catalog.Model) bool { return m.Traits.KeepsWords }},
	AnySize:  true,
	Check: func(c *Case) {
		for _, query := range c.Queries {
			if got := c.Ask(query); got.Outcome == impls.Found && c.RankOf(got.Word) < 0 {
				c.Failf("got %v, which is not stored", got)
			}
		}
	},
}

// KnownSymbolsStay binds the models that do not correct, and any other that registers it.
var KnownSymbolsStay = Law{
	Name:     "KnownSymbolsStay",
	Sentence: "Symbols that the query shows never change.",
	Source:   "§IV",
	When:     Condition{Label: "no trait `Corrects`", Holds: func(m catalog.Model) bool { return !m.Traits.Corrects }},
	AnySize:  true,
	Check: func(c *Case) {
		for _, query := range c.Queries {
			if got := c.Ask(query); !got.Word.Fits(query) {
				c.Failf("got %v, in which a known symbol has changed", got)
			}
		}
	},
}

var traceEndsAtAnswer = Law{
	Name:     "TraceEndsAtAnswer",
	Sentence: "The last of the steps allows every symbol of the answer, unless that is no match.",
	Source:   "`impls.Tracer`",
	Sets:     Sets{OneIn: 10},
	Check: func(c *Case) {
		tracer, ok := c.Memory.(impls.Tracer)
		if !ok {
			c.Skip(lacksMethod)
		}
		for _, query := range c.Queries {
			got := c.Ask(query)
			steps, err := tracer.Steps(context.Background(), slices.Clone(query))
			c.WantNoError(err)
			if len(steps) == 0 || len(steps[len(steps)-1].Active) != len(query) {
				c.Failf("Steps does not end with a step of %d positions", len(query))
			}
			for i, active := range steps[len(steps)-1].Active {
				if got.Outcome != impls.NoMatch && len(active) > 0 && !slices.Contains(active, got.Word[i]) {
					c.Failf("got %v, but the last step has only %v at position %d", got, active, i)
				}
			}
		}
	},
}

var sameAsNaive = Law{
	Name:      "SameAsNaive",
	Sentence:  "Answer and outcome are those of the naive implementation.",
	Source:    "`catalog.Reference`",
	When:      Condition{Label: "not `AnyModel`", Holds: hasReference},
	ExactTies: true,
	Sets:      LoadedSets,
	AnySize:   true,
	Check: func(c *Case) {
		c.skipIfReference()
		for _, query := range c.Queries {
			c.WantAlike(query, c.Ask(query), "from the memory", c.AskOf(c.Reference(), query), "from naive")
		}
	},
	last: true,
}

// SettlesAsDefined is for a network to register. It leaves alone the runs that end in
// a tie, a cycle or the cap, where implementations may differ in what they report.
var SettlesAsDefined = Law{
	Name:     "SettlesAsDefined",
	Sentence: "Where the steps of the definition settle without a choice to make, the memory gives that answer.",
	Source:   "§IV, equation (1)",
	Sets:     LoadedSets,
	AnySize:  true,
	Check: func(c *Case) {
		c.skipIfReference()
		for _, query := range c.Queries {
			want := c.AskOf(c.Reference(), query)
			if want.Outcome == impls.Found || want.Outcome == impls.NoMatch || want.Outcome == impls.Undecodable {
				c.WantReply(query, want)
			}
		}
	},
}

func (c *Case) skipIfReference() {
	if c.model.isReference {
		c.Skip("the memory is the reference that this law compares it with")
	}
}
