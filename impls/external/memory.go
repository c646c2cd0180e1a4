package external

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mlam/mlam/impls"
)

// A memory is a set that a program has stored, and will store again when need be.
type memory struct {
	program  *Program
	lifetime context.Context // of its builder
	set      *impls.Set
	size     storeReply
	guessed  atomic.Bool // some reply had no outcomes
}

func (m *memory) store(ctx context.Context) (reply storeReply, err error) {
	m.program.held = nil
	err = m.program.call(ctx, m.lifetime, request{
		op:       "store",
		write:    func(w io.Writer) error { return writeStore(w, m.set) },
		maxReply: spareReplyBytes,
		read:     reply.read,
	})
	if err != nil {
		return reply, err
	}
	if reply.Unsupported != nil {
		return reply, fmt.Errorf("%w: %s", impls.ErrUnsupported, printable(*reply.Unsupported))
	}
	m.program.held = m
	return reply, nil
}

// Bytes returns what the program says that it holds, or 0 if it does not say.
func (m *memory) Bytes() int { return int(m.size.Bytes) }

// ModelBits implements [impls.ModelSizer].
func (m *memory) ModelBits() float64 { return m.size.ModelBits }

// Retrieve implements [impls.Memory], as a batch of one.
func (m *memory) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.set.Shape().CheckQuery(dst, query); err != nil {
		return 0, err
	}
	var outcome [1]impls.Outcome
	err := m.RetrieveBatch(m.lifetime, []impls.Word{dst}, []impls.Word{query}, outcome[:])
	return outcome[0], err
}

// RetrieveBatch implements [impls.Batcher].
func (m *memory) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	_, err := m.RetrieveTimed(ctx, dst, queries, outcomes)
	return err
}

// RetrieveTimed implements [impls.SelfTimer], as one request. If the reply has no
// seconds, the time is that of the request alone, without the wait for its turn.
func (m *memory) RetrieveTimed(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) (impls.Timing, error) {
	for i, query := range queries {
		if err := m.set.Shape().CheckQuery(dst[i], query); err != nil {
			return impls.Timing{}, &impls.QueryError{Index: i, Err: err}
		}
	}
	if len(queries) == 0 {
		return impls.Timing{Clock: impls.WallClock}, nil
	}
	reply, elapsed, err := m.retrieve(ctx, queries)
	if err != nil {
		return impls.Timing{}, err
	}
	for i, symbols := range reply.Answers {
		answer := wordOf(symbols)
		if reply.Outcomes == nil {
			m.guessed.Store(true)
			outcomes[i] = guessOutcome(queries[i], answer)
		} else {
			outcomes[i] = impls.Outcome(reply.Outcomes[i])
		}
		copy(dst[i], answer)
	}
	if reply.Seconds == nil {
		return impls.Timing{Elapsed: elapsed, Clock: impls.WallClock}, nil
	}
	return impls.Timing{Elapsed: time.Duration(*reply.Seconds * float64(time.Second)), Clock: impls.OwnClock}, nil
}

func (m *memory) retrieve(ctx context.Context, queries []impls.Word) (reply retrieveReply, elapsed time.Duration, err error) {
	m.program.mu.Lock()
	defer m.program.mu.Unlock()
	m.program.forgetIfCancelled()
	if m.program.held != m {
		if _, err := m.store(ctx); err != nil {
			return reply, 0, err
		}
	}
	shape, start := m.set.Shape(), time.Now()
	err = m.program.call(ctx, m.lifetime, request{
		op:       "retrieve",
		write:    func(w io.Writer) error { return writeRetrieve(w, queries) },
		maxReply: maxAnswerBytes(shape, len(queries)),
		read:     func(line []byte) error { return reply.read(line, shape, len(queries)) },
	})
	return reply, time.Since(start), err
}

func guessOutcome(query, answer impls.Word) impls.Outcome {
	switch {
	case !slices.Contains(answer, impls.Erased):
		return impls.Found
	case slices.Equal(answer, query):
		return impls.NoMatch
	}
	return impls.Undecodable
}

// GuessesOutcomes implements [impls.OutcomeGuesser].
func (m *memory) GuessesOutcomes() bool { return m.guessed.Load() }
