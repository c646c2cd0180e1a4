package cli

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/fixtures/dataset"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/reports/internal/shared/footprint"
)

// wordsFlags are --words and the flags that say how to read it.
type wordsFlags struct {
	path    string
	options dataset.Options
}

func (w *wordsFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&w.path, "words", "", "your data: a `FILE`, a folder of images, or english, glyphs or digits")
	w.options.AddFlags(cmd.Flags())
}

// saysHowToRead reports whether a flag other than --words has left its default.
func (w *wordsFlags) saysHowToRead() bool {
	return !reflect.DeepEqual(w.options, dataset.Options{})
}

// open reads the data and prints its warnings. A small budget is meant for the
// memories, so the data may always take the default one. Large data is refused as
// soon as it is known that none of the memories can hold it.
func (w *wordsFlags) open(cmd *cobra.Command, budget int64, memories ...footprint.Memory) (*dataset.Dataset, error) {
	if w.path == "" {
		return nil, errors.New("--words must name a file, a folder of images, or english, glyphs or digits")
	}
	w.options.Budget = max(budget, impls.DefaultBudget)
	w.options.Admit = func(shape impls.Shape, count int) error { return footprint.Admit(memories, shape, count, budget) }
	data, err := dataset.Open(cmd.Context(), w.path, w.options)
	if err != nil {
		return nil, err
	}
	for _, warning := range data.Warnings() {
		fmt.Fprintln(cmd.ErrOrStderr(), warning)
	}
	return data, nil
}
