package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/reports/internal/report"
	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/outdir"
)

func newReport() *cobra.Command {
	var out string
	var format figure.Format
	cmd := &cobra.Command{
		Use:   "report FILE... [--out DIR]",
		Short: "Set benchmark results side by side",
		Long: `Set benchmark results side by side.

A FILE holds the output of go test -bench, or lines of mlam eval --json. Without
--out the tables go to the terminal. With it, they and the plots are written as
report.md with figures/, and as report.html, a page that stands alone and can
be filtered and sorted. Figures that an earlier report left there are removed.`,
		Example: `  mlam report bench.txt
  mlam report old.txt new.txt peers.txt --out .out/report
  mlam report sweep.jsonl --out .out/sweep --figures pdf`,
		RunE: func(cmd *cobra.Command, paths []string) error { return runReport(cmd, paths, out, format) },
	}
	cmd.Flags().StringVar(&out, "out", "", "`folder` for report.html, report.md and figures/")
	addFiguresFlag(cmd, &format)
	return cmd
}

func runReport(cmd *cobra.Command, paths []string, out string, format figure.Format) error {
	if len(paths) == 0 {
		return errors.New("name at least one file, as in: mlam report bench.txt")
	}
	var dir *outdir.Dir
	if out != "" {
		var err error
		dir, err = outdir.Open(out, outdir.Plan{Names: []string{report.HTMLName, report.MarkdownName}, Inputs: inputs(cmd, paths...)})
		if err != nil {
			return err
		}
	}
	r, err := report.Read(paths)
	if err != nil {
		return err
	}
	var files []outdir.File
	if out != "" {
		files, err = declareReport(dir, r, format)
		if err != nil {
			return err
		}
	}
	// Printing comes first, so that an interruption while it waits on a pipe leaves no file.
	switch {
	case wantsJSON(cmd):
		err = errors.Join(printJSON(cmd, r.Records()...), printJSON(cmd, r.Evaluation()...))
	case out == "":
		_, err = fmt.Fprint(cmd.OutOrStdout(), r.Text())
	}
	if err != nil || out == "" {
		return err
	}
	err = dir.Replace(cmd.Context(), report.FiguresFolder, files...)
	if err != nil || wantsJSON(cmd) {
		return err
	}
	html, markdown := filepath.Join(out, report.HTMLName), filepath.Join(out, report.MarkdownName)
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s and %s\n", html, markdown)
	return err
}

// declareReport returns the report's files, unless the folder refuses one. The names of the figures depend on the results.
func declareReport(dir *outdir.Dir, r *report.Report, format figure.Format) ([]outdir.File, error) {
	files, err := r.Files(format)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if err := dir.Declare(file.Name); err != nil {
			return nil, err
		}
	}
	return files, nil
}
