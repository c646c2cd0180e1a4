package eval

import (
	"context"
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/parallel"
)

// Work is counted in the steps of a [describe.Cost], so that every machine makes the same rows exact.
const (
	mostForms       = 1 << 25 // of one set under one channel that are enumerated, for a memory or a floor
	stepsEnumerated = 1 << 30 // the most for one row
	stepsASymbol    = 16      // to write a query, read it and judge its answer
)

// forms returns the number of ways to send a word of the whole set, or +Inf if they cannot be listed.
func (p *point) forms(channel fixtures.Channel) float64 {
	if p.whole == nil {
		return math.Inf(1)
	}
	patterns, listed := channel.Patterns(p.Shape)
	if !listed {
		return math.Inf(1)
	}
	return patterns.Count * float64(p.count)
}

// enumerates reports whether a memory is to get every query of a channel: if
// they are no more than the trials, or take little work.
func (p *point) enumerates(c contender, impl candidate, channel fixtures.Channel) bool {
	queries := p.forms(channel)
	if queries > mostForms || c.model.Traits.Noisy {
		return false
	}
	return queries <= float64(p.Trials) || queries*(impl.cost.Query+stepsASymbol*p.size().Length) <= stepsEnumerated
}

// errAnswersVary ends an enumeration: one answer to each query does not give the
// error of a memory that answers at random.
var errAnswersVary = errors.New("the memory gave two answers to one query")

// An enumeration puts every word of a set, under every pattern of a channel, to a memory.
type enumeration struct {
	*fixtures.Sample
	channel  fixtures.Channel
	patterns fixtures.Patterns
	memory   impls.Memory
	advance  func(queries int)

	// One query in repeatEvery is asked again, repeats times, to see whether its answer varies.
	repeatEvery, repeats int
}

func (p *point) newEnumeration(c contender, memory impls.Memory, channel fixtures.Channel, advance func(int)) enumeration {
	// The catalog's memories promise one answer to a query, so a spot check will do.
	const spotCheck, enoughRepeats = 16, 1024
	e := enumeration{Sample: p.whole, channel: channel, memory: memory, advance: advance, repeatEvery: spotCheck}
	e.patterns, _ = channel.Patterns(p.Shape)
	if c.Build != nil {
		e.repeatEvery = 1
	}
	e.repeats = max(1, min(p.Trials, enoughRepeats)/int(p.forms(channel)))
	return e
}

// A weightedScore also counts each answer by the weight of its word.
type weightedScore struct {
	score
	weighted counts[float64]
}

// run shares the words among a fixed number of parts and adds those in order, so
// its sums are the same on any number of cores.
func (e enumeration) run(ctx context.Context) (total weightedScore, err error) {
	parts := make([]weightedScore, min(partsOfAWholeSet, e.Set.Len()))
	err = parallel.For(ctx, len(parts), func(part int) error {
		for queries, sent := range e.blocks(part, len(parts)) {
			if err := e.ask(ctx, queries, sent, &parts[part]); err != nil {
				return err
			}
		}
		return nil
	})
	for _, part := range parts {
		total.add(part.score)
		total.weighted.add(part.weighted)
	}
	return total, err
}

// blocks yields the queries of the ranks first, first+stride and so on, with the
// rank of each. The next block overwrites them.
func (e enumeration) blocks(first, stride int) iter.Seq2[[]impls.Word, []int] {
	return func(yield func([]impls.Word, []int) bool) {
		const mostQueries = 1024
		length := e.Set.Shape().Length
		size := min(mostQueries, symbolsABlock/length, 1+int(e.patterns.Count)*e.Set.Len()/stride)
		queries, sent := impls.NewWords(size, length), make([]int, 0, size)
		for positions := range e.patterns.All {
			for rank := first; rank < e.Set.Len(); rank += stride {
				query := queries[len(sent)]
				copy(query, e.Set.Word(rank))
				for _, position := range positions {
					query[position] = e.patterns.Symbol
				}
				sent = append(sent, rank)
				if len(sent) < size {
					continue
				}
				if !yield(queries, sent) {
					return
				}
				sent = sent[:0]
			}
		}
		if len(sent) > 0 {
			yield(queries[:len(sent)], sent)
		}
	}
}

// ask adds one block to a sum.
func (e enumeration) ask(ctx context.Context, queries []impls.Word, sent []int, sum *weightedScore) error {
	got, err := retrieve(ctx, e.memory, queries)
	if err != nil {
		return err
	}
	block, j := got.newScore(), newJudge(e.Sample, e.channel)
	_, scale := math.Frexp(e.Set.Weight(0)) // a power of two keeps the sums finite, and rounds nothing
	for i, answer := range got.words {
		judged := j.judge(answer, got.outcomes[i], e.Set.Word(sent[i]))
		block.count(judged, 1)
		sum.weighted.count(judged, math.Ldexp(e.Set.Weight(sent[i]), -scale))
	}
	sum.add(block)
	e.advance(len(queries))
	return e.repeat(ctx, queries, got.words)
}

// repeat returns errAnswersVary unless the memory gives the same answers again.
func (e enumeration) repeat(ctx context.Context, queries, answers []impls.Word) error {
	var repeated, want []impls.Word
	for i := 0; i < len(queries); i += e.repeatEvery {
		repeated, want = append(repeated, queries[i]), append(want, answers[i])
	}
	for range e.repeats {
		again, err := retrieve(ctx, e.memory, repeated)
		if err != nil {
			return err
		}
		if !slices.EqualFunc(again.words, want, slices.Equal) {
			return errAnswersVary
		}
	}
	return nil
}
