package cli

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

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
	flags, o := cmd.Flags(), &w.options
	flags.StringVar(&w.path, "words", "", "your data: a `FILE`, a folder of PNG images, or english, glyphs or digits")
	flags.StringVar((*string)(&o.Format), "format", "", "list, csv, tsv, bits or png (default: by the extension, else list)")
	flags.BoolVar(&o.Header, "header", false, "the first line is not data; in a table it names the columns")
	flags.Var((*delimiter)(&o.Delimiter), "delimiter", "the character between a table's cells, or the word tab")
	flags.StringSliceVar(&o.Columns, "columns", nil, "the table's columns to store: names, numbers from 1, or ranges such as 2-5")
	flags.StringVar(&o.WeightColumn, "weight-column", "", "the table's `column` that weighs each row")
	flags.StringVar(&o.Erasure, "erasure", dataset.DefaultErasure, "the `mark` of an unknown symbol")
	flags.BoolVar(&o.IgnoreCase, "ignore-case", false, "read every letter as lower case")
}

// saysHowToRead reports whether a flag other than --words has left its default.
func (w *wordsFlags) saysHowToRead() bool {
	return !reflect.DeepEqual(w.options, dataset.Options{Erasure: dataset.DefaultErasure})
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

// A delimiter is a flag's value of one character.
type delimiter rune

func (d *delimiter) Set(text string) error {
	if text == `\t` || strings.EqualFold(text, "tab") {
		text = "\t"
	}
	if utf8.RuneCountInString(text) != 1 {
		return errors.New("want one character, or the word tab")
	}
	*d = delimiter([]rune(text)[0])
	return nil
}

func (d *delimiter) String() string {
	if *d == 0 {
		return ""
	}
	return string(*d)
}

func (*delimiter) Type() string { return "char" }
