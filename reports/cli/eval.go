package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/fixtures/dataset"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/reports/eval"
	"github.com/mlam/mlam/reports/eval/record"
)

type evalFlags struct {
	shape                   impls.Shape
	counts, erased, flipped numberList
	models, impls           []string
	trials                  int
	seed                    uint64
	memory                  byteSize
	out                     string
	words                   wordsFlags
}

func newEval() *cobra.Command {
	f := evalFlags{trials: eval.DefaultTrials, memory: impls.DefaultBudget}
	cmd := &cobra.Command{
		Use:   "eval (--words FILE [--length n] | --alphabet A --length n --count m) (--erased r | --flipped k)",
		Short: "Measure each model's error, memory and time beside the ML floor",
		Long: `Store words in each model, send stored words with symbols erased or flipped, and
count the wrong answers. Timings aside, a row depends only on --seed and its own
parameters, so a sweep can be split over machines and its --json lines concatenated.`,
		Example: `  mlam eval --words english --length 5 --erased 2
  mlam eval --alphabet 256 --length 4 --count 4000 --erased 2
  mlam eval --alphabet 256 --length 4 --count 2..8192:x2 --erased 1,2 --model ml --model gbnn --out sweep
  mlam eval --alphabet 2 --length 256 --count 10..50:10 --flipped 25 --model hopfield:rule=storkey --trials 1000`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			sweep, err := f.sweep(cmd)
			if err != nil {
				return err
			}
			return runSweep(cmd, sweep, f.out)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	addShapeFlags(cmd, &f.shape)
	flags.Var(&f.counts, "count", "stored words, m: "+numberListHelp)
	flags.Var(&f.erased, "erased", "erased symbols a query, r: a list or a range")
	flags.Var(&f.flipped, "flipped", "changed symbols a query: a list or a range")
	flags.StringArrayVar(&f.models, "model", nil, "a `model` as name[:key=value,...]; may be repeated (default: each model)")
	flags.StringSliceVar(&f.impls, "impl", nil, "an implementation's `name`; may be repeated (default "+eval.DefaultImpl+")")
	flags.Var((*integer)(&f.trials), "trials", "queries a row, unless it is cheap to ask every one")
	flags.Uint64Var(&f.seed, "seed", 0, "fixes the sets and the queries")
	flags.Var(&f.memory, "memory", "the most that one memory may hold")
	flags.StringVar(&f.out, "out", "", "also write CSV, Markdown and plots to this `folder`")
	f.words.register(cmd)
	cmd.MarkFlagsOneRequired("erased", "flipped")
	return cmd
}

func addShapeFlags(cmd *cobra.Command, shape *impls.Shape) {
	cmd.Flags().Var((*integer)(&shape.Alphabet), "alphabet", "alphabet size, A")
	cmd.Flags().Var((*integer)(&shape.Length), "length", "word length, n")
}

// requireFlags names the first of the flags that was not given.
func requireFlags(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if !cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s is missing (see %s --help)", name, cmd.CommandPath())
		}
	}
	return nil
}

func (f *evalFlags) sweep(cmd *cobra.Command) (eval.Sweep, error) {
	sweep := eval.Sweep{Trials: f.trials, Seed: f.seed, Options: []impls.Option{impls.Budget(int64(f.memory))}}
	if f.trials == 0 {
		return sweep, errors.New("--trials is 0, want 1 or more")
	}
	if int64(len(f.erased))*int64(len(f.flipped)) > eval.MaxRows {
		return sweep, fmt.Errorf("--erased and --flipped make more than %d rows", eval.MaxRows)
	}
	for _, erased := range f.erased.orZero() {
		for _, flipped := range f.flipped.orZero() {
			sweep.Channels = append(sweep.Channels, fixtures.Channel{Erased: erased, Flipped: flipped})
		}
	}
	sweep.Contenders = eval.Models(f.models...)
	if f.impls != nil {
		var named []eval.Contender
		for _, contender := range sweep.Contenders {
			for _, impl := range f.impls {
				named = append(named, eval.Contender{Model: contender.Model, Impl: impl})
			}
		}
		sweep.Contenders = named
	}
	err := f.chooseWords(cmd, &sweep)
	return sweep, err
}

// runSweep prints JSON lines as they are finished, so an interrupted sweep keeps them.
func runSweep(cmd *cobra.Command, sweep eval.Sweep, out string) error {
	var output *record.Output
	if out != "" {
		var err error
		output, err = record.OpenOutput(out, inputs(cmd, dataset.Files(cmd.Flag("words").Value.String())...)...)
		if err != nil {
			return err
		}
	}
	bar := newProgress(cmd)
	defer context.AfterFunc(cmd.Context(), bar.clear)() // an interrupted sweep may not return in time
	sweep.Progress = func(done, total int) { bar.show("queries", done, total) }
	if wantsJSON(cmd) {
		sweep.Emit = func(row eval.Row) error {
			bar.clear()
			return printJSON(cmd, row)
		}
	}
	rows, err := sweep.Run(cmd.Context())
	bar.clear()
	if err == nil && !wantsJSON(cmd) {
		_, err = io.WriteString(cmd.OutOrStdout(), rows.Text())
	}
	if err != nil || out == "" {
		return err
	}
	return output.Save(cmd.Context(), rows)
}
