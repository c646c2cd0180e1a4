package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/reports/internal/compare"
	"github.com/mlam/mlam/reports/internal/compare/verdict"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/interrupt"
	"github.com/mlam/mlam/reports/internal/shared/outdir"
)

// The files of --out.
const baseName, headName, summaryName = "base.txt", "head.txt", "summary.md"

type compareFlags struct {
	compare.Options
	files bool
	out   string
}

func newCompare() *cobra.Command {
	f := compareFlags{Options: compare.Options{Limits: verdict.Limits{Threshold: 0.05, Doubt: 0.25}}}
	cmd := &cobra.Command{
		Use:   "compare BASE [HEAD] | --files OLD NEW",
		Short: "Judge whether a change made any benchmark worse",
		Long: `Judge whether a change made any benchmark worse, in any Go module under git.

HEAD defaults to the working tree, uncommitted changes included. BASE may be a range,
such as main...HEAD. Both sides are built in a temporary folder and take turns at each
benchmark. A timing is a regression if it is significantly worse, and by more than the
threshold. A constant count, such as allocs/op, is one if it is worse at all.

Exit 0 means that every benchmark of both sides was judged and is no worse, 1 is a
regression, 2 "could not compare", and 3 "inconclusive".`,
		Example: `  mlam compare main
  mlam compare v1.0.0 v1.1.0 --pkg ./bench --bench Retrieve/ml/trie --out .out/compare
  mlam compare --files old.txt new.txt`,
		RunE: func(cmd *cobra.Command, args []string) error {
			err := f.run(cmd, args)
			if err != nil && !errors.Is(err, errNegative) && !errors.Is(err, errInconclusive) {
				return fmt.Errorf("could not compare: %w", err)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.files, "files", false, "judge two saved outputs of go test -bench")
	flags.StringVar(&f.out, "out", "", "`folder` for base.txt, head.txt and summary.md")
	flags.Var((*percent)(&f.Threshold), "threshold", "the slowdown to tolerate")
	flags.Var((*percent)(&f.Doubt), "doubt", "a row left in doubt passes if it rules out this slowdown")
	flags.StringVar(&f.Bench, "bench", ".", "`pattern` of benchmarks, as for go test -bench")
	flags.StringArrayVar(&f.Packages, "pkg", []string{"./..."}, "`pattern` of packages; may be repeated")
	flags.StringVar(&f.Dir, "dir", ".", "`folder` of the module")
	flags.DurationVar(&f.Budget, "budget", time.Minute, "time to spend on sampling, at most")
	flags.DurationVar(&f.SampleTime, "benchtime", 5*time.Millisecond, "length of a sample, which grows if the benchmark is noisy")
	flags.DurationVar(&f.Timeout, "timeout", time.Minute, "time after which one run of a benchmark counts as hung")
	flags.Uint64Var(&f.Seed, "seed", 1, "seed of the layouts of the binaries and of the order of turns")
	for _, name := range []string{"bench", "pkg", "dir", "budget", "benchtime", "timeout", "seed"} {
		cmd.MarkFlagsMutuallyExclusive("files", name)
	}
	return cmd
}

func (f compareFlags) run(cmd *cobra.Command, args []string) error {
	out, err := f.openOut(cmd, args)
	if err != nil {
		return err
	}
	judge := f.judgeRevisions
	if f.files {
		judge = f.judgeFiles
	}
	comparison, err := judge(cmd, args)
	if err != nil {
		return err
	}

	if wantsJSON(cmd) {
		err = printJSON(cmd, comparison.Records()...)
	} else {
		_, err = fmt.Fprint(cmd.OutOrStdout(), comparison.Text())
	}
	err = errors.Join(err, comparison.Err())
	if err == nil && f.out != "" {
		err = out.Write(cmd.Context(),
			outdir.File{Name: baseName, Data: comparison.Base.Format()},
			outdir.File{Name: headName, Data: comparison.Head.Format()},
			outdir.File{Name: summaryName, Data: []byte(comparison.Markdown())})
	}
	switch {
	case err != nil || comparison.Passed():
		return err
	case comparison.Regressed():
		return errNegative
	case wantsJSON(cmd): // whose records have no place for the way out
		fmt.Fprint(cmd.ErrOrStderr(), comparison.Text())
	}
	return errInconclusive
}

// openOut returns nil without --out.
func (f compareFlags) openOut(cmd *cobra.Command, args []string) (*outdir.Dir, error) {
	if f.out == "" {
		return nil, nil
	}
	if !f.files {
		args = nil // they are revisions
	}
	return outdir.Open(f.out, outdir.Plan{Names: []string{baseName, headName, summaryName}, Inputs: inputs(cmd, args...)})
}

func (f compareFlags) judgeFiles(_ *cobra.Command, paths []string) (*verdict.Comparison, error) {
	if len(paths) != 2 {
		return nil, fmt.Errorf("--files takes two files, OLD and NEW, not %d", len(paths))
	}
	base, baseErr := benchfile.Read(paths[0])
	head, headErr := benchfile.Read(paths[1])
	if err := errors.Join(baseErr, headErr); err != nil {
		return nil, err
	}
	if err := benchfile.Separate(base, head); err != nil {
		return nil, err
	}
	return verdict.Judge(base, head, f.Limits), nil
}

func (f compareFlags) judgeRevisions(cmd *cobra.Command, revisions []string) (*verdict.Comparison, error) {
	switch {
	case len(revisions) < 1 || len(revisions) > 2 || slices.Contains(revisions, ""):
		return nil, errors.New("name one or two revisions, as in: mlam compare main")
	case min(f.Budget, f.SampleTime, f.Timeout) <= 0:
		return nil, errors.New("--budget, --benchtime and --timeout must be positive")
	case len(revisions) == 2:
		f.Head = revisions[1]
	}
	release, err := interrupt.Hold(cmd.Context()) // until the children and the temporary folder are gone
	if err != nil {
		return nil, err
	}
	defer release()
	bar := newProgress(cmd)
	defer bar.clear()
	f.Base, f.Progress = revisions[0], bar.show
	return compare.Run(cmd.Context(), f.Options)
}

// A percent is a flag's value such as 5%, held as a fraction. The sign is
// required, because a bare 0.5 could mean either.
type percent float64

func (p *percent) Set(text string) error {
	digits, signed := strings.CutSuffix(text, "%")
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil || !signed && value != 0 || value < 0 || math.IsNaN(value) || math.IsInf(value, 0) {
		return errors.New("want a percentage of 0 or more, such as 5%")
	}
	*p = percent(value / 100)
	return nil
}

func (p *percent) String() string { return fmt.Sprintf("%.4g%%", 100*float64(*p)) }

func (*percent) Type() string { return "percent" }
