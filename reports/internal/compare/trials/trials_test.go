package main

import (
	"slices"
	"testing"

	"github.com/mlam/mlam/reports/internal/compare/process"
	"github.com/mlam/mlam/reports/internal/compare/verdict"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
)

func timing(name string, v verdict.Verdict, change float64) finding {
	return finding{name: name, unit: benchfile.Time, verdict: v, change: change}
}

func TestReadBenchstat(t *testing.T) {
	got, err := readBenchstat(`goos: linux
,base.txt,,head.txt,,,
,sec/op,CI,sec/op,CI,vs base,P
Arithmetic-2,1e-06,1%,1.1e-06,1%,+10.00%,p=0.000 n=10
Scan-2,1e-06,1%,1e-06,1%,~,p=0.579 n=10
Copy-2,1e-06,1%,9e-07,1%,-10.00%,p=0.000 n=10
geomean,1e-06,,1e-06,,+0.30%,
`)
	want := []finding{timing("Arithmetic", verdict.Regression, 0.1), timing("Scan", verdict.NoWorse, 0), timing("Copy", verdict.NoWorse, 0)}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if _, err := readBenchstat(""); err == nil {
		t.Error("an empty table counts as a run without alarms")
	}
}

func TestTallyCountsRuns(t *testing.T) {
	var got tally
	slowed, allocs := []string{"A"}, finding{name: "C", unit: "allocs/op", verdict: verdict.Regression}
	got.add([]finding{timing("A", verdict.InDoubt, 0), timing("B", verdict.NoWorse, 0), timing("C", verdict.NoWorse, 0)}, slowed, 1e9)
	got.add([]finding{timing("A", verdict.Regression, 0), timing("B", verdict.Regression, 0), timing("C", verdict.NoWorse, 0)}, slowed, 1e9)
	got.add([]finding{timing("A", verdict.NoWorse, 0), timing("B", verdict.NoWorse, 0), timing("C", verdict.InDoubt, 0), allocs}, slowed, 4e9)
	if want := []string{"3", "1", "2", "50% to 100%", "2.0"}; !slices.Equal(got.cells(true), want) {
		t.Errorf("got %q, want %q", got.cells(true), want)
	}
}

func TestEveryHeadDiffersAndCompiles(t *testing.T) {
	t.Chdir("../../../..")
	if _, err := (process.Place{}).Output(t.Context(), "git", "rev-parse"); err != nil {
		t.Skip("the trials need a clone")
	}
	for _, trial := range allTrials() {
		if trial.loaded {
			continue
		}
		p, err := trial.subject.create(t.Context(), t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		if changes, err := p.head.Git("status", "--porcelain"); changes == "" || err != nil {
			t.Errorf("%s: head is base (%v)", trial.name, err)
		}
		if _, err := goTest(t.Context(), string(p.head), "-trimpath", "-vet=off", trial.packages()); err != nil {
			t.Errorf("%s: %v", trial.name, err)
		}
	}
}
