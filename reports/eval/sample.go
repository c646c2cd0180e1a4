package eval

import (
	"context"
	"sync"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/parallel"
)

// Queries are drawn and timed in blocks, which also share a whole set among the cores.
const symbolsABlock, partsOfAWholeSet = 1 << 20, 64

// A querySample is one set with its share of the trials.
type querySample struct {
	*fixtures.Sample
	index   int // of the set
	seed    uint64
	queries int
	block   int // queries drawn and timed together
}

// ask puts the queries through a channel to a memory, block by block.
func (q querySample) ask(ctx context.Context, memory impls.Memory, channel fixtures.Channel, advance func(int)) (total score, err error) {
	var mu sync.Mutex
	counted := channel.Counted(q.Set.Shape().Length) // so that flip:25% and the count that it comes to get the same queries
	err = parallel.For(ctx, (q.queries+q.block-1)/q.block, func(block int) error {
		seed := fixtures.NewRand(q.seed, uint64(counted.Erased), uint64(counted.Flipped), uint64(block)).Uint64()
		batch, err := q.Send(counted, min(q.block, q.queries-block*q.block), seed)
		if err != nil {
			return err
		}
		got, err := retrieve(ctx, memory, batch.Queries)
		if err != nil {
			return err
		}
		part, j := got.newScore(), newJudge(q.Sample, channel)
		for i, answer := range got.words {
			part.count(j.judge(answer, got.outcomes[i], batch.Sent[i]), 1)
		}
		advance(len(batch.Queries))
		mu.Lock()
		defer mu.Unlock()
		total.add(part)
		return nil
	})
	return total, err
}

// answers are a memory's to one block of queries.
type answers struct {
	words     []impls.Word
	outcomes  []impls.Outcome
	nanosEach float64
	clock     impls.Clock
}

// newScore returns a score that has the time of the answers, and has yet to count them.
func (a answers) newScore() score {
	return score{nanos: []float64{a.nanosEach}, wallClock: a.clock == impls.WallClock}
}

// retrieve does not time the first of several queries, since that may have scratch space to allocate.
func retrieve(ctx context.Context, memory impls.Memory, queries []impls.Word) (answers, error) {
	got := answers{words: impls.NewWords(len(queries), len(queries[0])), outcomes: make([]impls.Outcome, len(queries))}
	for _, word := range got.words {
		for i := range word {
			word[i] = impls.Erased // so that a symbol which the memory leaves unwritten is wrong
		}
	}
	untimed := min(1, len(queries)-1)
	if untimed > 0 {
		if err := impls.RetrieveInto(ctx, memory, got.words[:untimed], queries[:untimed], got.outcomes[:untimed]); err != nil {
			return answers{}, err
		}
	}
	timing, err := impls.RetrieveTimed(ctx, memory, got.words[untimed:], queries[untimed:], got.outcomes[untimed:])
	got.nanosEach, got.clock = float64(timing.Elapsed)/float64(len(queries)-untimed), timing.Clock
	return got, err
}
