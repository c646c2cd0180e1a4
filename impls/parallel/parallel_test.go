package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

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

func TestRangesCoverEachItemOnce(t *testing.T) {
	for _, count := range []int{0, 1, 15, 16, 17, 100_001} {
		visits := make([]int, count)
		err := parallel.Ranges(t.Context(), count, 16, func(from, to int) error {
			if from%16 != 0 {
				return fmt.Errorf("a range starts at %d", from)
			}
			for i := from; i < to; i++ {
				visits[i]++
			}
			return nil
		})
		if err != nil || !slices.Equal(visits, slices.Repeat([]int{1}, count)) {
			t.Errorf("%d items: some were not visited once (error: %v)", count, err)
		}
	}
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
