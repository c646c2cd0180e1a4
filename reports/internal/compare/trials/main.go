// Command trials measures how often mlam compare reaches a verdict, raises a false
// alarm and finds a planted slowdown. Run it at the root of this module, on an
// otherwise idle machine:
//
//	go run ./reports/internal/compare/trials [-trials same,cache-loaded] [-runs 5] [-tools mlam,benchstat,/path/of/another/mlam]
//
// It logs each run on standard error, and prints Markdown tables that count them all.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mlam/mlam/reports/internal/compare/process"
	"github.com/mlam/mlam/reports/internal/compare/verdict"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/change"
	"github.com/mlam/mlam/reports/internal/shared/interrupt"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

type runner struct {
	trials, tools string
	runs          int
	budget        time.Duration

	scratch           string
	counts, estimates *table.Table
}

func main() {
	var s runner
	flag.StringVar(&s.trials, "trials", "", "the trials to run (default: all)")
	flag.StringVar(&s.tools, "tools", "mlam", "mlam, benchstat, or the path of another build of mlam")
	flag.IntVar(&s.runs, "runs", 0, "comparisons for each trial and tool (default: the trial's own number)")
	flag.DurationVar(&s.budget, "budget", 0, "mlam's --budget (default: the trial's own)")
	load := flag.Bool("load", false, "only load the machine in bursts, until standard input ends")
	flag.Parse()
	if *load {
		loadInBursts(os.Stdin)
		return
	}
	if err := s.run(interrupt.OnSignal()); err != nil {
		fmt.Fprintln(os.Stderr, "trials:", err)
		os.Exit(2)
	}
}

func (s *runner) run(ctx context.Context) (err error) {
	trials, err := s.chooseTrials()
	if err != nil {
		return err
	}
	s.scratch, err = os.MkdirTemp("", "mlam-trials-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(s.scratch)
	if _, err := (process.Place{}).Output(ctx, "go", "build", "-o", s.program(), "./reports/cmd/mlam"); err != nil {
		return err
	}
	s.counts = table.New(append([]string{"trial", "tool"}, tallyHeader...)...)
	s.estimates = table.New("trial", "benchmark", "long runs of go test", "tool", "estimate", "verdict")
	for _, t := range trials {
		if err := s.runTrial(ctx, t); err != nil {
			return fmt.Errorf("%s: %w", t.title, err)
		}
	}
	fmt.Print(s.counts.Markdown())
	if s.estimates.Rows != nil {
		fmt.Print("\n", s.estimates.Markdown())
	}
	return nil
}

func (s *runner) program() string { return filepath.Join(s.scratch, "mlam.exe") }

func (s *runner) chooseTrials() (chosen []trial, err error) {
	all := allTrials()
	var names []string
	for i := range all {
		all[i].runs, all[i].budget = cmp.Or(max(s.runs, 0), all[i].runs), cmp.Or(s.budget, all[i].budget)
		names = append(names, all[i].name)
	}
	if s.trials == "" {
		return all, nil
	}
	for name := range strings.SplitSeq(s.trials, ",") {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%q is not one of %s", name, strings.Join(names, ", "))
		}
		chosen = append(chosen, all[slices.Index(names, name)])
	}
	return chosen, nil
}

func (s *runner) tool(name string) tool {
	switch name {
	case "mlam":
		return mlam(s.program())
	case "benchstat":
		return benchstat
	}
	return mlam(name)
}

func (s *runner) runTrial(ctx context.Context, t trial) error {
	dir, err := os.MkdirTemp(s.scratch, t.name)
	if err != nil {
		return err
	}
	p, err := t.subject.create(ctx, dir)
	if err != nil {
		return err
	}
	longChanges := map[string]float64{}
	for _, name := range t.slowed {
		if t.estimate {
			longChanges[name], err = longRuns(ctx, t, p, name)
			if err != nil {
				return err
			}
		}
	}
	if t.loaded {
		stop, err := startLoad()
		if err != nil {
			return err
		}
		defer stop()
	}
	for name := range strings.SplitSeq(s.tools, ",") {
		if err := s.repeat(ctx, t, p, name, longChanges); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// repeat runs one tool on a trial. LongChanges are those that long runs gave, by benchmark.
func (s *runner) repeat(ctx context.Context, t trial, p pair, toolName string, longChanges map[string]float64) error {
	var counts tally
	for run := 1; run <= t.runs; run++ {
		start := time.Now()
		findings, err := s.tool(toolName)(ctx, t, p, run)
		if err != nil {
			return err
		}
		counts.add(findings, t.slowed, time.Since(start))
		byVerdict := map[verdict.Verdict][]finding{}
		for _, f := range findings {
			byVerdict[f.verdict] = append(byVerdict[f.verdict], f)
			if long, ok := longChanges[f.name]; ok && f.unit == benchfile.Time {
				s.estimates.Add(t.title, f.name, change.Percent(long), toolName, change.Percent(f.change), string(f.verdict))
			}
		}
		fmt.Fprintf(os.Stderr, "%s, %s, run %d, %.0f s: regressions %v, in doubt %v\n",
			t.title, toolName, run, time.Since(start).Seconds(), byVerdict[verdict.Regression], byVerdict[verdict.InDoubt])
	}
	s.counts.Add(append([]string{t.title, toolName}, counts.cells(t.slowed != nil)...)...)
	return nil
}
