package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/mlam/mlam/reports/internal/compare/verdict"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
)

// A tally counts the runs of one tool on one trial.
type tally struct {
	runs        int
	named       int       // runs that called the time of every slowed benchmark a regression
	falseAlarms int       // runs that blamed any other benchmark
	noWorse     []float64 // for each run, the share of the other benchmarks whose time it found no worse
	time        time.Duration
}

func (t *tally) add(findings []finding, slowed []string, took time.Duration) {
	named, others, noWorse, isAlarmed := 0, 0, 0, false
	for _, f := range findings {
		isTime, isWorse := f.unit == benchfile.Time, f.verdict == verdict.Regression
		if slices.Contains(slowed, f.name) {
			named += count(isTime && isWorse)
			continue
		}
		isAlarmed = isAlarmed || isWorse
		others += count(isTime)
		noWorse += count(isTime && f.verdict == verdict.NoWorse)
	}
	t.runs++
	t.time += took
	t.named += count(named == len(slowed))
	t.falseAlarms += count(isAlarmed)
	t.noWorse = append(t.noWorse, float64(noWorse)/float64(others))
}

func count(happened bool) int {
	if happened {
		return 1
	}
	return 0
}

var tallyHeader = []string{"runs", "slowdown named", "false alarms", "other timings no worse", "seconds a run"}

func (t *tally) cells(hasSlowdown bool) []string {
	named := "–"
	if hasSlowdown {
		named = fmt.Sprint(t.named)
	}
	least, most := 100*slices.Min(t.noWorse), 100*slices.Max(t.noWorse)
	noWorse := fmt.Sprintf("%.0f%% to %.0f%%", least, most)
	if least == most {
		noWorse = fmt.Sprintf("%.0f%%", least)
	}
	return []string{fmt.Sprint(t.runs), named, fmt.Sprint(t.falseAlarms), noWorse, fmt.Sprintf("%.1f", t.time.Seconds()/float64(t.runs))}
}
