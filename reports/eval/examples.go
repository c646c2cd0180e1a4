package eval

import (
	"context"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/reports/eval/record"
)

// examples returns a few of a memory's answers, to be drawn. Every contender gets the same queries.
func (q querySample) examples(ctx context.Context, memory impls.Memory, channel fixtures.Channel, width int) (*record.Examples, error) {
	const count = 10
	batch, err := q.Send(channel, count, q.seed)
	if err != nil {
		return nil, err
	}
	got, err := retrieve(ctx, memory, batch.Queries)
	return &record.Examples{Width: width, Sent: batch.Sent, Queries: batch.Queries, Answers: got.words}, err
}
