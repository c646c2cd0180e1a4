package eval

import (
	"context"
	"slices"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/reports/eval/record"
)

// examples returns a few of a memory's answers, to be drawn. Every contender gets the same queries.
func (q querySample) examples(ctx context.Context, memory impls.Memory, channel fixtures.Channel, width int) (*record.Examples, error) {
	const shown, drawn = 10, 30 // as some are the same word
	batch, err := q.Send(channel, drawn, q.seed)
	if err != nil {
		return nil, err
	}
	examples := &record.Examples{Width: width}
	for i, word := range batch.Sent {
		isRepeat := slices.ContainsFunc(examples.Sent, func(other impls.Word) bool { return slices.Equal(other, word) })
		if !isRepeat && len(examples.Sent) < shown {
			examples.Sent, examples.Queries = append(examples.Sent, slices.Clone(word)), append(examples.Queries, batch.Queries[i])
		}
	}
	got, err := retrieve(ctx, memory, examples.Queries)
	examples.Answers = got.words
	return examples, err
}
