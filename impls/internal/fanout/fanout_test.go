package fanout

import (
	"fmt"
	"slices"
	"testing"
)

func TestRangesCoverEachItemOnce(t *testing.T) {
	for _, count := range []int{0, 1, 15, 16, 17, 100_001} {
		visits := make([]int, count)
		err := Ranges(t.Context(), count, 16, func(from, to int) error {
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

func TestLeastFindsTheLeastOfItsRangeAndItsBound(t *testing.T) {
	const start, end = 100, 5000
	for _, at := range []int{start - 1, start, 2500, end - 1, end} {
		values := slices.Repeat([]int{9}, end+1)
		values[at] = 1
		for _, bound := range []int{0, 5, 10} {
			got := Least(start, end, 16, bound, func(from, to, _ int) int { return slices.Min(values[from:to]) })
			if want := min(bound, slices.Min(values[start:end])); got != want {
				t.Errorf("with 1 at %d and a bound of %d: got %d, want %d", at, bound, got, want)
			}
		}
	}
}
