package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/parallel"
)

func ExampleFor() {
	squares := make([]int, 5)
	err := parallel.For(context.Background(), len(squares), func(task int) error {
		squares[task] = task * task
		return nil
	})
	fmt.Println(squares, err)
	// Output: [0 1 4 9 16] <nil>
}

func TestForReportsTheLowestFailure(t *testing.T) {
	for range 200 {
		err := parallel.For(t.Context(), 1000, func(task int) error {
			if task >= 500 {
				return fmt.Errorf("task %d", task)
			}
			return nil
		})
		if err == nil || err.Error() != "task 500" {
			t.Fatalf("got %v", err)
		}
	}
}

// An echo answers a query with itself, after a delay. It refuses an erased one.
type echo struct{ delay time.Duration }

func (echo) Bytes() int { return 0 }

func (e echo) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	time.Sleep(e.delay)
	if query[0] == impls.Erased {
		return 0, errors.New("erased")
	}
	copy(dst, query)
	return impls.Ambiguous, nil
}

// A batch is split or not by its pace, so the memories here are a quick one and a slow one.
func TestBatchAnswersEveryQueryAndNamesTheFirstBadOne(t *testing.T) {
	for _, m := range []echo{{}, {delay: 10 * time.Microsecond}} {
		for _, count := range []int{0, 1, 2, 9, 131} {
			dst, queries, outcomes := impls.NewWords(count, 1), impls.NewWords(count, 1), make([]impls.Outcome, count)
			for i, query := range queries {
				query[0] = impls.Symbol(1 + i)
			}
			err := parallel.Batch(t.Context(), m, dst, queries, outcomes)
			if err != nil || !slices.EqualFunc(dst, queries, slices.Equal) || slices.Contains(outcomes, impls.Found) {
				t.Errorf("%v, %d queries: got %v, %v, %v", m, count, dst, outcomes, err)
			}
			for bad := count - 1; bad >= 0; bad = bad/2 - 1 {
				queries[bad][0] = impls.Erased
				err := parallel.Batch(t.Context(), m, dst, queries, outcomes)
				if refused, ok := errors.AsType[*impls.QueryError](err); !ok || refused.Index != bad {
					t.Errorf("%v, %d queries: got %v, want query %d refused", m, count, err, bad)
				}
			}
		}
	}
}

func TestForStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := parallel.For(ctx, 1<<30, func(int) error {
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
