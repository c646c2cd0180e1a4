package props

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mlam/mlam/impls"
)

// This file has the laws that come from the contract of impls.Memory.

func init() {
	Register(builds, concurrent, wellFormed, inputsUntouched, inPlace, repeatable, setsKeptApart, batch, badInput, inputOrder)
}

// The fixed case has the seed 0, on which even a costly shape is tried in its place.
var builds = Law{
	Name:     "Builds",
	Sentence: "The builder stores some sets, and declines the rest with ErrUnsupported or ErrTooLarge.",
	Source:   "`impls.Builder`",
	Sets:     Sets{someMustBuild: true, Fixed: specsOf(impls.Shape{Alphabet: 2, Length: 4}, 4)},
	Check: func(c *Case) {
		if bytes := c.Memory.Bytes(); bytes < 0 {
			c.Failf("Bytes returned %d", bytes)
		}
	},
}

var wellFormed = Law{
	Name:     "WellFormed",
	Sentence: "An answer has only symbols of the alphabet or erasures, none erased if it is found, and is the query after no match.",
	Source:   "`impls.Memory`",
	AnySize:  true,
	Check: func(c *Case) {
		for _, query := range c.Queries {
			got := c.Ask(query)
			switch {
			case got.Outcome > impls.Ambiguous:
				c.Failf("got %v, which is not an outcome", got)
			case c.Shape.CheckQuery(got.Word, got.Word) != nil:
				c.Failf("got %v, with a symbol left unwritten or outside the alphabet", got)
			case got.Outcome == impls.NoMatch && !slices.Equal(got.Word, query):
				c.Failf("got %v, want the query back", got)
			case got.Outcome == impls.Found && slices.Contains(got.Word, impls.Erased):
				c.Failf("got %v, which still has an erasure", got)
			}
		}
	},
}

var inputsUntouched = Law{
	Name:     "InputsUntouched",
	Sentence: "Neither the set nor the query is modified.",
	Source:   "`impls.Memory`",
	GoOnly:   true,
	Sets:     Sets{OneIn: 2},
	AnySize:  true,
	Check: func(c *Case) {
		n := c.Shape.Length
		for _, query := range c.Queries {
			c.About(query)
			// The query and dst lie side by side, with spare capacity, as in a batch.
			buffer := slices.Concat(query, unwritten(n+1))
			_, err := c.Memory.Retrieve(buffer[n:2*n], buffer[:n])
			c.WantNoError(err)
			if !slices.Equal(buffer[:n], query) {
				c.Failf("Retrieve changed the query to %v", buffer[:n])
			}
			if !slices.Equal(buffer[2*n:], unwritten(1)) {
				c.Failf("Retrieve wrote past the end of dst")
			}
		}
		for rank, word := range c.Words {
			if now := c.Set.Word(rank); !slices.Equal(now, word) {
				c.asked.Store(nil)
				c.Failf("the set's word of rank %d was changed from %v to %v", rank, word, now)
			}
		}
	},
}

var inPlace = Law{
	Name:     "InPlace",
	Sentence: "The answer may be written over the query.",
	Source:   "`impls.Memory`",
	GoOnly:   true,
	Sets:     Sets{OneIn: 2},
	AnySize:  true,
	Check: func(c *Case) {
		for _, query := range c.Queries {
			apart, word := c.Ask(query), slices.Clone(query)
			outcome, err := c.Memory.Retrieve(word, word)
			c.WantNoError(err)
			c.WantAlike(query, Reply{Word: word, Outcome: outcome}, "in place", apart, "into another word")
		}
	},
}

var repeatable = Law{
	Name:     "Repeatable",
	Sentence: "An answer does not depend on the queries before it.",
	Source:   "Definition 1",
	Sets:     Sets{OneIn: 2},
	AnySize:  true,
	Check: func(c *Case) {
		first := c.askAll()
		for _, i := range c.Rand.Perm(len(c.Queries)) {
			c.WantAlike(c.Queries[i], c.AskOf(c.Memory, c.Queries[i]), "after other queries", first[i], "at first")
		}
	},
}

var setsKeptApart = Law{
	Name:     "SetsKeptApart",
	Sentence: "An answer does not depend on what other sets have been stored.",
	Source:   "`impls.Builder`",
	Sets:     Sets{OneIn: 4},
	Check: func(c *Case) {
		before := c.askAll()
		other := Spec{Shape: c.Shape, Count: len(c.Words), Seed: c.Rand.Uint64()}.set(c.Rand)
		c.AskOf(c.Store(other), c.Queries[0])
		for i, query := range c.Queries {
			again := c.AskOf(c.Memory, query)
			c.stored.Store(c.Set)
			c.WantAlike(query, again, "once another set had been stored", before[i], "before")
		}
	},
}

var batch = Law{
	Name:     "Batch",
	Sentence: "A batch gets the answers that its queries get one at a time.",
	Source:   "`impls.Batcher`",
	Sets:     Sets{OneIn: 2},
	AnySize:  true,
	Check: func(c *Case) {
		single := c.askAll()
		sizes := []int{0, 1, len(c.Queries) + 1}
		if _, ok := c.Memory.(impls.Batcher); ok {
			const leastSize, mostSize = 33, 300 // more than one group of 32 queries
			sizes = append(sizes, c.repeats(leastSize, mostSize))
		}
		for _, size := range sizes {
			queries, answers := impls.NewWords(size, c.Shape.Length), make([]impls.Word, size)
			picks, overwrite := make([]int, size), c.Rand.IntN(2) == 0
			for i := range queries {
				picks[i] = c.Rand.IntN(len(c.Queries))
				copy(queries[i], c.Queries[picks[i]])
				answers[i] = queries[i]
				if !overwrite {
					answers[i] = unwritten(c.Shape.Length)
				}
			}
			c.asked.Store(nil)
			outcomes, err := impls.RetrieveAll(context.Background(), c.Memory, answers, queries)
			c.WantNoError(err)
			for i, pick := range picks {
				if got := (Reply{Word: answers[i], Outcome: outcomes[i]}); !got.Equal(single[pick]) {
					c.WantAlike(c.Queries[pick], got, fmt.Sprintf("at index %d of a batch of %d", i, size), single[pick], "alone")
				}
				if !overwrite && !slices.Equal(queries[i], c.Queries[pick]) {
					c.About(c.Queries[pick])
					c.Failf("a batch changed the query to %v", queries[i])
				}
			}
		}
	},
}

var concurrent = Law{
	Name:     "Concurrent",
	Sentence: "Concurrent calls get the answers that they get alone.",
	Source:   "`impls.Memory`",
	GoOnly:   true,
	Sets:     Sets{OneIn: 2},
	AnySize:  true,
	Check: func(c *Case) {
		const goroutines, leastCalls, mostCalls = 3, 4, 32
		calls := c.repeats(leastCalls, mostCalls)
		start, done := make(chan struct{}), make(chan result, goroutines)
		replies := make([][]Reply, goroutines)
		queryOf := func(goroutine, call int) int { return (goroutine*len(c.Queries)/goroutines + call) % len(c.Queries) }
		for g := range goroutines {
			go c.guard(done, func() {
				<-start
				for call := range calls {
					replies[g] = append(replies[g], c.AskOf(c.Memory, c.Queries[queryOf(g, call)]))
				}
			})
		}
		close(start) // the memory is still cold, so lazy set-up is raced too
		for range goroutines {
			if r := <-done; r.broken != nil {
				panic(r)
			}
		}
		alone := c.askAll()
		for g := range goroutines {
			for call, got := range replies[g] {
				i := queryOf(g, call)
				c.WantAlike(c.Queries[i], got, "beside other calls", alone[i], "alone")
			}
		}
	},
}

var badInput = Law{
	Name:     "BadInput",
	Sentence: "A wrong length or a symbol outside the alphabet is an error, and leaves dst untouched.",
	Source:   "`impls.Memory`",
	GoOnly:   true,
	AnySize:  true,
	Check: func(c *Case) {
		n, good := c.Shape.Length, c.Queries[c.Rand.IntN(len(c.Queries))]
		type call struct{ dst, query impls.Word }
		calls := []call{
			{dst: unwritten(n), query: nil},
			{dst: unwritten(n), query: slices.Clone(good[:n-1])},
			{dst: unwritten(n), query: slices.Concat(good, impls.Word{0})},
			{dst: unwritten(n - 1), query: slices.Clone(good)},
			{dst: unwritten(n + 1), query: slices.Clone(good)},
		}
		// The second would be in the alphabet if it were cut to a byte, and the third is negative as an int16.
		for _, symbol := range []int{c.Shape.Alphabet, c.Shape.Alphabet + 1<<8, 1 << 15, int(impls.Erased) - 1} {
			if symbol < c.Shape.Alphabet || symbol >= int(impls.Erased) {
				continue
			}
			for _, at := range []int{c.Rand.IntN(n), n - 1} {
				query := slices.Clone(good)
				query[at] = impls.Symbol(symbol)
				calls = append(calls, call{dst: unwritten(n), query: query})
			}
		}
		for _, bad := range calls {
			c.About(bad.query)
			outcome, err := c.Memory.Retrieve(bad.dst, bad.query)
			if err == nil {
				c.Failf("got %v and no error, with room for %d symbols in dst", Reply{Word: bad.dst, Outcome: outcome}, len(bad.dst))
			}
			if !slices.Equal(bad.dst, unwritten(len(bad.dst))) {
				c.Failf("dst was changed to %v despite the error", bad.dst)
			}
		}

		bad := calls[c.Rand.IntN(len(calls))]
		c.About(bad.query)
		answers, queries := []impls.Word{unwritten(n), bad.dst}, []impls.Word{slices.Clone(good), bad.query}
		_, err := impls.RetrieveAll(context.Background(), c.Memory, answers, queries)
		if err == nil {
			c.Failf("a batch gave no error, with room for %d symbols in this query's dst", len(bad.dst))
		}
		if refused, ok := errors.AsType[*impls.QueryError](err); ok && refused.Index != 1 {
			c.Failf("a batch with this query at index 1 blamed index %d", refused.Index)
		}
	},
}

var inputOrder = Law{
	Name:      "InputOrder",
	Sentence:  "The order in which the words are given changes no answer.",
	Source:    "§III: S is a set",
	ExactTies: true,
	Sets:      Sets{OneIn: 2},
	Check: func(c *Case) {
		order := c.Rand.Perm(len(c.Words))
		words, weights := make([]impls.Word, len(order)), make([]float64, len(order))
		for i, rank := range order {
			words[i], weights[i] = c.Words[rank], c.Set.Weight(rank)
		}
		shuffled := c.Store(must(impls.NewSet(c.Shape, words, weights)))
		for _, query := range c.Queries {
			c.WantAlike(query, c.AskOf(shuffled, query), "from the shuffled words", c.Ask(query), "from the sorted ones")
		}
	},
}

func (c *Case) askAll() []Reply {
	replies := make([]Reply, len(c.Queries))
	for i, query := range c.Queries {
		replies[i] = c.Ask(query)
	}
	return replies
}

// repeats returns how many further queries the case can afford, within bounds.
func (c *Case) repeats(least, most int) int {
	const allowedWork = 4 * usualWork
	work := c.model.work(Spec{Shape: c.Shape, Count: len(c.Words)})
	return max(least, 1+c.Rand.IntN(min(most, 1+int(allowedWork/work))))
}
