package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/impls/external"
	"github.com/mlam/mlam/reports/internal/paper"
	"github.com/mlam/mlam/reports/internal/shared/outdir"
)

func newReproduce() *cobra.Command {
	var (
		options paper.Options
		out     string
		exec    programFlags
	)
	cmd := &cobra.Command{
		Use:   "reproduce --out DIR",
		Short: "Redraw the figures and tables of the paper and the lecture",
		Long: `Redraw the figures and tables of the paper and the lecture: the figures, their data as
CSV, the tables as LaTeX, and README.md, a page that shows them. Timings aside, a seed gives the same data.

A program of --exec joins the leaderboard.

The parts are ` + strings.Join(paper.Parts(), ", ") + ".",
		Example: `  mlam reproduce --out paper
  mlam reproduce --out paper --only figure2,table1`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			defer exec.close()
			programs, err := exec.contenders(cmd.Context())
			if err != nil {
				return err
			}
			options.Contenders = programs
			return reproduce(cmd, options, out)
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the `folder` to write to")
	cmd.Flags().StringSliceVar(&options.Only, "only", nil, "redraw only these `parts`, and leave the page as it is")
	cmd.Flags().Uint64Var(&options.Seed, "seed", 0, "fixes the sets and the queries")
	exec.register(cmd, external.DefaultTimeout)
	addFiguresFlag(cmd, &options.Figures)
	return cmd
}

func reproduce(cmd *cobra.Command, options paper.Options, out string) error {
	if out == "" {
		return errors.New("--out must name a folder")
	}
	names, err := options.Files()
	if err != nil {
		return err
	}
	dir, err := outdir.Open(out, outdir.Plan{Names: names, Inputs: inputs(cmd)})
	if err != nil {
		return err
	}
	bar := newProgress(cmd)
	options.Progress = func(done, total int) { bar.show("drawing", done, total) }
	files, err := paper.Reproduce(cmd.Context(), options)
	bar.clear()
	if err != nil {
		return err
	}
	if err := dir.Write(cmd.Context(), files...); err != nil {
		return err
	}
	for _, file := range files {
		path := filepath.Join(out, file.Name)
		if wantsJSON(cmd) {
			err = printJSON(cmd, map[string]string{"file": path})
		} else {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
