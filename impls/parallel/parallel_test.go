package parallel_test

import (
	"context"
	"errors"
	"fmt"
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
