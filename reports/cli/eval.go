package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/reports/eval"
	"github.com/mlam/mlam/reports/eval/record"
)

type evalFlags struct {
	experimentFlags
	counts       numberList
	trials, sets int
}

func newEval() *cobra.Command {
	f := evalFlags{trials: eval.DefaultTrials}
	cmd := &cobra.Command{
		Use:   "eval (--words FILE | --alphabet A [--set KIND]) [--length n] [--count m] (--erased r | --flipped k | --channel C)",
		Short: "Measure each model's error, memory and time beside the ML floor",
		Long: `Store words in each model, send them through a channel that damages them, and count
the wrong answers. Timings aside, a row depends only on --seed and its own
parameters, so a sweep can be split over machines and its --json lines concatenated.`,
		Example: `  mlam eval --words english --length 5 --erased 2
  mlam eval --alphabet 256 --length 4 --count 2..8192:x2 --erased 1,2 --model ml --model gbnn --out sweep
  mlam eval --alphabet 2 --length 256 --count 10..50:10 --flipped 10% --model hopfield:rule=storkey --trials 1000
  mlam eval --set sparse:8 --length 256 --count 100,1000 --channel drop:4 --model nearest`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			defer f.exec.close()
			sweeps, err := f.checkedSweeps(cmd)
			if err != nil {
				return err
			}
			return f.run(cmd, sweeps)
		},
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.Var(&f.counts, "count", "stored words, m: a list or a range; with --words, the sizes of random subsets")
	flags.Var((*integer)(&f.trials), "trials", "queries a row, unless it is cheap to ask every one")
	flags.Var((*integer)(&f.sets), "sets", "random sets a row (default: enough that 10,000 queries with no error certify 1%)")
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

// refuseZeros is for the flags whose 0 the library would take for its default.
func refuseZeros(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flag(name); flag.Changed && strings.Trim(flag.Value.String(), "-s") == "0" {
			return fmt.Errorf("--%s is 0, and must be above that", name)
		}
	}
	return nil
}

func (f *evalFlags) checkedSweeps(cmd *cobra.Command) ([]eval.Sweep, error) {
	if err := refuseZeros(cmd, "trials", "sets"); err != nil {
		return nil, err
	}
	sweeps, err := f.sweeps(cmd, f.counts == nil)
	if err == nil && sweeps[0].Set == nil {
		err = requireFlags(cmd, "count")
	}
	if err != nil {
		return nil, err
	}
	if err := checkRows(len(sweeps), len(f.counts), len(sweeps[0].Channels), len(sweeps[0].Contenders)); err != nil {
		return nil, err
	}
	for i := range sweeps {
		sweeps[i].Counts, sweeps[i].Trials, sweeps[i].Sets = f.counts, f.trials, f.sets
		if err := sweeps[i].Check(); err != nil {
			return nil, err
		}
	}
	return sweeps, nil
}

// run prints JSON lines as they are finished, so an interrupted run keeps them.
func (f *evalFlags) run(cmd *cobra.Command, sweeps []eval.Sweep) error {
	output, err := f.openOutput(cmd, record.EvalFiles)
	if err != nil {
		return err
	}
	bar := newProgress(cmd)
	defer context.AfterFunc(cmd.Context(), bar.clear)() // an interrupted sweep may not return in time
	var all eval.Rows
	for i, sweep := range sweeps {
		sweep.Progress = func(done, total int) { bar.show(partOf("queries", i, len(sweeps)), done, total) }
		sweep.Emit = emitJSON[eval.Row](cmd, bar)
		rows, err := sweep.Run(cmd.Context())
		bar.clear()
		if err != nil {
			return err
		}
		all = append(all, rows...)
	}
	return printAndSave(cmd, all, output)
}

// printAndSave prints the tables, unless the rows have been printed as JSON, and saves them if there is an output.
func printAndSave(cmd *cobra.Command, results record.Results, output *record.Output) error {
	if !wantsJSON(cmd) {
		if _, err := io.WriteString(cmd.OutOrStdout(), results.Text()); err != nil {
			return err
		}
	}
	if output == nil {
		return nil
	}
	return output.Save(cmd.Context(), results)
}

// partOf names a stage of the progress bar that is one of several.
func partOf(stage string, index, parts int) string {
	if parts == 1 {
		return stage
	}
	return fmt.Sprintf("%s, part %d of %d", stage, index+1, parts)
}

// emitJSON returns a function that prints a row, or nil without --json.
func emitJSON[Row any](cmd *cobra.Command, bar *progress) func(Row) error {
	if !wantsJSON(cmd) {
		return nil
	}
	return func(row Row) error {
		bar.clear()
		return printJSON(cmd, row)
	}
}
