package eval_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/ml"
	"github.com/mlam/mlam/reports/eval"
)

// A memory of one's own, which keeps only half the words, beside two of ours.
// rows.Save(dir) would write the results as CSV, Markdown and plots.
func ExampleSweep() {
	forgetful := func(set *impls.Set) (impls.Memory, error) {
		var words []impls.Word
		for rank := 0; rank < set.Len(); rank += 2 {
			words = append(words, set.Word(rank))
		}
		half, err := impls.NewSet(set.Shape(), words, nil)
		if err != nil {
			return nil, err
		}
		return ml.NewBitpacked(half)
	}
	rows, err := eval.Sweep{
		Shape:      impls.Shape{Alphabet: 256, Length: 4},
		Counts:     []int{4000},
		Channels:   []fixtures.Channel{{Erased: 2}},
		Contenders: append(eval.Models("ml", "gbnn"), eval.Contender{Model: "forgetful", Build: forgetful}),
	}.Run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range rows {
		fmt.Printf("%s: error %.1f, floor %s\n", row.Model, row.Error, row.MLError.Text(3))
	}
	// Output:
	// ml: error 0.0, floor 0.0299
	// gbnn: error 0.2, floor 0.0299
	// forgetful: error 0.5, floor 0.0299
}
