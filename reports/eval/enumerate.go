package eval

import (
	"context"
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/parallel"
	"github.com/mlam/mlam/props/theory"
)

// errAnswersVary ends an enumeration: one answer to each query does not give the
// error of a memory that answers at random.
var errAnswersVary = errors.New("the memory gave two answers to one query")

// An enumeration puts every word of a set, under every pattern of so many erasures, to a memory.
type enumeration struct {
	set      *impls.Set
	erased   int
	retrieve retriever
	advance  func(queries int)

	// One query in repeatEvery is asked again, repeats times, to see whether its answer varies.
	repeatEvery, repeats int
}

func (st *study) newEnumeration(c Contender, retrieve retriever, erased int, advance func(int)) enumeration {
	// The catalog's memories promise one answer to a query, so a spot check will do.
	const spotCheck, enoughRepeats = 16, 1024
	e := enumeration{set: st.Set, erased: erased, retrieve: retrieve, advance: advance, repeatEvery: spotCheck}
	if c.Build != nil {
		e.repeatEvery = 1
	}
	e.repeats = max(1, min(st.Trials, enoughRepeats)/int(theory.Forms(st.Set, erased)))
	return e
}

// A weightedScore counts each query by the weight of its word.
type weightedScore struct {
	score
	weight, wrongWordWeight, wrongSymbolWeight float64
}

// run shares the words among a fixed number of parts and adds those in order, so
// its sums are the same on any number of cores.
func (e enumeration) run(ctx context.Context) (total weightedScore, err error) {
	parts := make([]weightedScore, min(blocksAFixedSet, e.set.Len()))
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
		total.weight += part.weight
		total.wrongWordWeight += part.wrongWordWeight
		total.wrongSymbolWeight += part.wrongSymbolWeight
	}
	return total, err
}

// blocks yields the queries of the ranks first, first+stride and so on, with the
// rank of each. The next block overwrites them.
func (e enumeration) blocks(first, stride int) iter.Seq2[[]impls.Word, []int] {
	return func(yield func([]impls.Word, []int) bool) {
		const mostQueries = 1024
		length := e.set.Shape().Length
		size := min(mostQueries, symbolsABlock/length, 1+int(theory.Forms(e.set, e.erased))/stride)
		queries, sent := impls.NewWords(size, length), make([]int, 0, size)
		for positions := range erasurePatterns(length, e.erased) {
			for rank := first; rank < e.set.Len(); rank += stride {
				query := queries[len(sent)]
				copy(query, e.set.Word(rank))
				for _, position := range positions {
					query[position] = impls.Erased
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
	answers, each, err := answer(ctx, e.retrieve, queries)
	if err != nil {
		return err
	}
	sum.add(score{queries: int64(len(queries)), nanos: []float64{each}})
	_, scale := math.Frexp(e.set.Weight(0)) // a power of two keeps the sums finite, and rounds nothing
	for i, got := range answers {
		weight, wrong := math.Ldexp(e.set.Weight(sent[i]), -scale), got.Mismatches(e.set.Word(sent[i]))
		sum.weight += weight
		if wrong > 0 {
			sum.wrongWordWeight += weight
			sum.wrongSymbolWeight += float64(weight * float64(wrong)) // the conversion forbids a fused multiply-add
		}
	}
	e.advance(len(queries))
	return e.repeat(ctx, queries, answers)
}

// repeat returns errAnswersVary unless the memory gives the same answers again.
func (e enumeration) repeat(ctx context.Context, queries, answers []impls.Word) error {
	again := make(impls.Word, len(queries[0]))
	for range e.repeats {
		for i := 0; i < len(queries); i += e.repeatEvery {
			if err := ctx.Err(); err != nil {
				return err
			}
			blank(again)
			if _, err := e.retrieve(again, queries[i]); err != nil {
				return err
			}
			if !slices.Equal(again, answers[i]) {
				return errAnswersVary
			}
		}
	}
	return nil
}

// erasurePatterns yields each choice of so many positions of a word, in one reused slice.
func erasurePatterns(length, erased int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		positions := make([]int, erased)
		for i := range positions {
			positions[i] = i
		}
		for yield(positions) {
			last := erased - 1 // the last position that can move on
			for last >= 0 && positions[last] == length-erased+last {
				last--
			}
			if last < 0 {
				return
			}
			positions[last]++
			for i := last + 1; i < erased; i++ {
				positions[i] = positions[i-1] + 1
			}
		}
	}
}
