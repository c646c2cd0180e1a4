package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/reports/eval"
	"github.com/mlam/mlam/reports/internal/shared/footprint"
)

// chooseWords gives the sweep the set of --words or, without that, the shape and counts of random ones.
func (f *evalFlags) chooseWords(cmd *cobra.Command, sweep *eval.Sweep) error {
	given := cmd.Flags().Changed
	if !given("words") {
		if f.words.saysHowToRead() {
			return errors.New("the flags that say how to read a file need --words")
		}
		sweep.Shape, sweep.Counts = f.shape, f.counts
		return requireFlags(cmd, "alphabet", "length", "count")
	}
	if given("alphabet") || given("count") {
		return errors.New("--alphabet and --count describe random words, so they cannot go with --words")
	}
	var memories []footprint.Memory
	for _, c := range sweep.Contenders {
		memories = append(memories, footprint.Memory{Model: c.Model, Impl: cmp.Or(c.Impl, eval.DefaultImpl)})
	}
	data, err := f.words.open(cmd, int64(f.memory), memories...)
	if err != nil {
		return err
	}
	length := f.shape.Length
	if lengths := data.Lengths(); !given("length") {
		if length = lengths[0]; len(lengths) > 1 {
			return fmt.Errorf("%s has words of several lengths: choose one of %v with --length", f.words.path, lengths)
		}
	}
	if sweep.SetName = filepath.ToSlash(f.words.path); sweep.SetName == eval.Uniform {
		sweep.SetName = "./" + sweep.SetName // a file, not the random sets
	}
	sweep.Set, err = data.Set(length)
	return err
}
