// Command trials measures how often mlam compare raises a false alarm and how
// often it finds a planted slowdown, beside go test and benchstat. Run it in
// this module, on an otherwise idle machine:
//
//	go run ./reports/internal/trials [-runs 20] [-trials same,loaded,compute,cache] [-tools mlam,benchstat]
//
// It logs each run on standard error, and prints a Markdown table that counts them all.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/mlam/mlam/reports/internal/cli"
	"github.com/mlam/mlam/reports/internal/table"
)

// A trial is a change to the subject, and the conditions in which it is judged.
type trial struct {
	title  string
	work   work
	slowed string // the benchmark that should be named, if any
	loaded bool
}

var trials = map[string]trial{
	"same":    {title: "same code", work: baseWork},
	"loaded":  {title: "same code, load in bursts", work: baseWork, loaded: true},
	"compute": {title: "arithmetic 10% slower", work: work{baseWork.arithmeticSteps * 11 / 10, baseWork.cacheMisses}, slowed: "Arithmetic"},
	"cache":   {title: "cache misses 10% slower", work: work{baseWork.arithmeticSteps, baseWork.cacheMisses * 11 / 10}, slowed: "CacheMisses"},
}

// A tool compares the subject's two versions and returns the benchmarks that it says are slower.
type tool func(s *subject, ctx context.Context, run int) ([]alarm, error)

var tools = map[string]tool{"mlam": (*subject).mlam, "benchstat": (*subject).benchstat}

type settings struct {
	runs              int
	trials, tools     string
	benchtime, budget time.Duration
}

func main() {
	var s settings
	flag.IntVar(&s.runs, "runs", 20, "comparisons for each trial and tool")
	flag.StringVar(&s.trials, "trials", "same,loaded,compute,cache", "trials to run")
	flag.StringVar(&s.tools, "tools", "mlam,benchstat", "tools to try")
	flag.DurationVar(&s.benchtime, "benchtime", 10*time.Millisecond, "length of a sample, for both tools")
	flag.DurationVar(&s.budget, "budget", 5*time.Second, "mlam's --budget")
	load := flag.Bool("load", false, "only load the machine in bursts, until standard input ends")
	flag.Parse()
	if *load {
		loadInBursts(os.Stdin)
		return
	}
	if err := s.run(cli.UntilInterrupted()); err != nil {
		fmt.Fprintln(os.Stderr, "trials:", err)
		os.Exit(2)
	}
}

func (s settings) run(ctx context.Context) error {
	trialNames, trialErr := choose(s.trials, trials)
	toolNames, toolErr := choose(s.tools, tools)
	if err := errors.Join(trialErr, toolErr); err != nil {
		return err
	}
	if s.runs < 1 {
		return errors.New("-runs must be at least 1")
	}
	results := table.New("trial", "tool", "runs", "slowdown named", "false alarms", "false alarms above 5%", "seconds a run")
	for _, trialName := range trialNames {
		t := trials[trialName]
		for _, toolName := range toolNames {
			counts, err := s.repeat(ctx, t, toolName)
			if err != nil {
				return fmt.Errorf("%s, %s: %w", t.title, toolName, err)
			}
			named := "–"
			if t.slowed != "" {
				named = fmt.Sprint(counts.named)
			}
			results.Add(t.title, toolName, fmt.Sprint(counts.runs), named, fmt.Sprint(counts.falseAlarms),
				fmt.Sprint(counts.largeFalseAlarms), fmt.Sprintf("%.1f", counts.time.Seconds()/float64(counts.runs)))
		}
	}
	_, err := fmt.Print(results.Markdown())
	return err
}

func choose[T any](list string, known map[string]T) ([]string, error) {
	names := strings.Split(list, ",")
	for _, name := range names {
		if _, ok := known[name]; !ok {
			return nil, fmt.Errorf("%q is not one of %v", name, slices.Sorted(maps.Keys(known)))
		}
	}
	return names, nil
}

func (s settings) repeat(ctx context.Context, t trial, toolName string) (counts tally, err error) {
	dir, err := os.MkdirTemp("", "mlam-trial-")
	if err != nil {
		return counts, err
	}
	defer os.RemoveAll(dir)
	subject, err := newSubject(dir, t.work, s)
	if err != nil {
		return counts, err
	}
	if t.loaded {
		stop, err := startLoad()
		if err != nil {
			return counts, err
		}
		defer stop()
	}
	for run := 1; run <= s.runs; run++ {
		start := time.Now()
		alarms, err := tools[toolName](subject, ctx, run)
		if err != nil {
			return counts, err
		}
		counts.add(alarms, t.slowed, time.Since(start))
		fmt.Fprintf(os.Stderr, "%s, %s, run %d: %v\n", t.title, toolName, run, alarms)
	}
	return counts, nil
}
