package cli

import (
	"cmp"
	"errors"
	"iter"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/fixtures/dataset"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/reports/internal/recall"
)

type recallFlags struct {
	words   wordsFlags
	options recall.Options
	out     string
}

func newRecall() *cobra.Command {
	f := recallFlags{options: recall.Options{Budget: impls.DefaultBudget}}
	cmd := &cobra.Command{
		Use:   "recall --words FILE [QUERY...]",
		Short: "Store your words, rows or images, and complete damaged ones",
		Long: `Store your words, rows or images, and complete damaged ones.

A query is written as the data is: a word with ? for each unknown letter, a row
with gaps, a drawing, or the path of an image whose unknown pixels are transparent.
With no QUERY, they come from standard input. Put -- before a query that begins with -.

Each query gets one line or drawing, which is - if nothing matches; the exit code is then 1.
If a network does not settle, the line is its last state and stderr says why.`,
		Example: `  mlam recall --words english 'hea?'
  mlam recall --words english --all 'h??d'
  mlam recall --words english --model nearest memorx
  mlam recall --words animals.csv --header < gaps.csv
  mlam recall --words letters.txt --format grid --model hopfield < noisy.txt
  mlam recall --words faces --model hopfield:rule=projection --trace --out whole.png torn.png`,
		RunE: f.run,
	}
	f.words.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.options.Model, "model", "ml",
		strings.Join(catalog.Models(), ", ")+", with options as in gbnn:rule=clique")
	flags.StringVar(&f.options.Impl, "impl", "", "the implementation (default: the quickest for the number of queries)")
	flags.Var((*byteSize)(&f.options.Budget), "memory", "the most that one memory may take")
	flags.BoolVar(&f.options.All, "all", false, "list every word that fits, likeliest first, with a blank line between queries")
	flags.BoolVar(&f.options.Trace, "trace", false, "show each step of a network: state, overlap and energy")
	flags.StringVar(&f.out, "out", "", "write the recalled image to this .png `path`, or each query's into this folder")
	return cmd
}

func (f *recallFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.options.Validate(); err != nil {
		return err
	}
	if f.out != "" && f.options.All {
		return errors.New("--out writes one image a query, so it cannot go with --all")
	}
	images, err := newImageWriter(cmd, f.words.path, f.out, len(args) == 0)
	if err != nil {
		return err
	}
	data, err := f.words.open(cmd, f.options.Budget, f.options.Memories()...)
	if err != nil {
		return err
	}
	if _, isImages := data.ImageShape(); f.out != "" && !isImages {
		return errors.New("--out writes images, and the data has none: redirect standard output")
	}
	bar := newProgress(cmd)
	defer bar.clear()
	f.options.Progress = func(done, total int) {
		if done < total {
			bar.show("recalling", done, total)
		}
	}
	recaller, err := recall.New(data, f.options)
	if err != nil {
		return err
	}

	printer, missed := newAnswerPrinter(cmd, data, f.options), false
	answerBatch := func(batch []dataset.Query) error {
		if err := images.declare(batch); err != nil {
			return err
		}
		for answer, err := range recaller.Answers(cmd.Context(), batch) {
			bar.clear()
			if err == nil {
				err = images.add(data, answer)
			}
			if err == nil {
				err = printer.print(answer)
			}
			if err != nil {
				return err
			}
			missed = missed || answer.Outcome == impls.NoMatch
		}
		return images.endBatch(cmd.Context())
	}
	for batch, err := range queryBatches(cmd, data, args) {
		if err == nil {
			err = answerBatch(batch)
		}
		if err := cmp.Or(err, printer.flush()); err != nil {
			return err
		}
	}
	if err := images.finish(cmd.Context()); err != nil {
		return err
	}
	if missed {
		return errNegative
	}
	return nil
}

// queryBatches yields the arguments as one batch or, if there are none, standard input as it arrives.
func queryBatches(cmd *cobra.Command, data *dataset.Dataset, args []string) iter.Seq2[[]dataset.Query, error] {
	if len(args) == 0 {
		return recall.Batches(cmd.Context(), data.Queries("stdin", cmd.InOrStdin()))
	}
	return func(yield func([]dataset.Query, error) bool) {
		batch := make([]dataset.Query, len(args))
		var err error
		for i := 0; i < len(args) && err == nil; i++ {
			batch[i], err = data.Query(args[i])
		}
		yield(batch, err)
	}
}
