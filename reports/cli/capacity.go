package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/reports/eval"
	"github.com/mlam/mlam/reports/eval/record"
)

type capacityFlags struct {
	experimentFlags
	target, precision      float64
	work                   time.Duration
	maxCount, trials, sets int
}

func newCapacity() *cobra.Command {
	var f capacityFlags
	cmd := &cobra.Command{
		Use:   "capacity (--words FILE | --alphabet A [--set KIND]) [--length n] (--erased r | --flipped k | --channel C)",
		Short: "Find the most words that each model holds at a target error",
		Long: `Find the largest number of words whose mean word error, over fresh sets, is at most
--target, with its 95% interval. A model that does not fail within the limits gets
"at least". Timings aside, a row depends only on --seed and its own parameters.`,
		Example: `  mlam capacity --alphabet 256 --length 4 --erased 2
  mlam capacity --alphabet 2 --length 64,128,256 --flipped 10% --model hopfield --model hopfield:rule=storkey
  mlam capacity --words english --length 8 --erased 2 --model ml --model gbnn`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			defer f.exec.close()
			searches, err := f.searches(cmd)
			if err != nil {
				return err
			}
			return f.run(cmd, searches)
		},
	}
	flags := cmd.Flags()
	flags.Float64Var(&f.target, "target", eval.DefaultTarget, "the word `error` to keep to")
	f.register(cmd)
	flags.Float64Var(&f.precision, "precision", eval.DefaultPrecision, "stop when half the interval is this `share` of the capacity")
	flags.DurationVar(&f.work, "work", eval.DefaultWork, "the most `time` for one row on one core, as estimated and not as timed")
	flags.Var((*integer)(&f.maxCount), "max-count", "the most words to try")
	flags.Var((*integer)(&f.trials), "trials", "the most queries of one measurement")
	flags.Var((*integer)(&f.sets), "sets", "the fewest sets of one measurement (default 8)")
	return cmd
}

// searches returns one for each kind of set and shape, all checked.
func (f *capacityFlags) searches(cmd *cobra.Command) (searches []eval.Search, err error) {
	if err := refuseZeros(cmd, "target", "precision", "work", "max-count", "trials", "sets"); err != nil {
		return nil, err
	}
	sweeps, err := f.sweeps(cmd, false)
	if err != nil {
		return nil, err
	}
	for _, s := range sweeps {
		search := eval.Search{
			Shape: s.Shape, Kind: s.Kind, Set: s.Set, SetName: s.SetName, Channels: s.Channels, Contenders: s.Contenders,
			ImageWidth: s.ImageWidth, Seed: s.Seed, Options: s.Options,
			Target: f.target, Precision: f.precision, Work: f.work, MaxCount: f.maxCount, Trials: f.trials, Sets: f.sets,
		}
		if err := search.Check(); err != nil {
			return nil, err
		}
		searches = append(searches, search)
	}
	return searches, nil
}

// run prints JSON lines as they are finished, so an interrupted run keeps them.
func (f *capacityFlags) run(cmd *cobra.Command, searches []eval.Search) error {
	output, err := f.openOutput(cmd, record.CapacityFiles)
	if err != nil {
		return err
	}
	bar := newProgress(cmd)
	defer context.AfterFunc(cmd.Context(), bar.clear)() // an interrupted search may not return in time
	var all eval.CapacityRows
	for i, search := range searches {
		search.Progress = func(done, total int) { bar.show(partOf("searching", i, len(searches)), done, total) }
		search.Emit = emitJSON[eval.CapacityRow](cmd, bar)
		rows, err := search.Run(cmd.Context())
		bar.clear()
		if err != nil {
			return err
		}
		all = append(all, rows...)
	}
	return printAndSave(cmd, all, output)
}
