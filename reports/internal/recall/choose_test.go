package recall

import (
	"errors"
	"slices"
	"testing"

	"github.com/mlam/mlam/fixtures/dataset"
	"github.com/mlam/mlam/impls"
)

func TestEachImplementationIsTriedOnce(t *testing.T) {
	data, err := dataset.Open(t.Context(), "english", dataset.Options{})
	if err != nil {
		t.Fatal(err)
	}
	query, err := data.Query("absol?te")
	if err != nil {
		t.Fatal(err)
	}
	// The 10,500 words of this length take 56 KiB packed, and 36 KiB in compact.
	for budget, want := range map[int64][]string{
		64 << 10: {"naive", "bitpacked", "index", "parallel"},
		48 << 10: {"naive", "bitpacked", "parallel", "index", "compact"},
	} {
		r, err := New(data, Options{Model: "ml", Budget: budget})
		if err != nil {
			t.Fatal(err)
		}
		var tried []string
		r.build = func(impl string, set *impls.Set) (impls.Memory, error) {
			tried = append(tried, impl)
			return r.newMemory(impl, set)
		}
		for _, size := range []int{1, 1, 10, 100_000, 1, 100} {
			for answer, err := range r.Answers(t.Context(), slices.Repeat([]dataset.Query{query}, size)) {
				if err != nil || data.Spell(query, answer.Word) != "absolute" {
					t.Fatalf("budget %d: got %+v, %v", budget, answer, err)
				}
			}
		}
		if !slices.Equal(tried, want) {
			t.Errorf("budget %d: tried %v, want %v", budget, tried, want)
		}
	}
	r, err := New(data, Options{Model: "ml", Budget: 1 << 10})
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := r.retrieve(t.Context(), []dataset.Query{query}); !errors.Is(err, impls.ErrTooLarge) {
		t.Errorf("when nothing fits, got %v", err)
	}
}
