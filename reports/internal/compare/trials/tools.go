package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/mlam/mlam/bench/benchname"
	"github.com/mlam/mlam/reports/internal/compare/process"
	"github.com/mlam/mlam/reports/internal/compare/verdict"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/change"
)

// A finding is what a tool says of one metric of one benchmark.
type finding struct {
	name, unit string
	verdict    verdict.Verdict
	change     float64
}

func (f finding) String() string {
	return fmt.Sprintf("%s %s %s", f.name, f.unit, change.Percent(f.change))
}

// A tool compares the two versions of a trial. The run's number is its seed.
type tool func(ctx context.Context, t trial, p pair, run int) ([]finding, error)

// mlam returns the tool that runs an mlam command as a user would.
func mlam(program string) tool {
	return func(ctx context.Context, t trial, p pair, run int) (findings []finding, err error) {
		args := []string{"compare", "main", "--json", "--dir", string(p.head), "--pkg", t.packages(), "--budget", t.budget.String(),
			"--threshold", cmp.Or(t.threshold, "5%"), "--seed", strconv.Itoa(run)}
		var stdout, stderr bytes.Buffer
		cmd := exec.Command(program, args...) // Ctrl-C reaches it too, and it cleans up if it is not killed
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		const couldNotCompare = 2
		if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.ExitCode() == couldNotCompare || ctx.Err() != nil {
			return nil, fmt.Errorf("%w: %s", cmp.Or(ctx.Err(), err), &stderr)
		}
		for decoder := json.NewDecoder(&stdout); decoder.More(); {
			var record verdict.Record
			if err := decoder.Decode(&record); err != nil {
				return nil, err
			}
			if record.Metric == nil {
				return nil, fmt.Errorf("%s is %s, and was not timed", record.Name, record.Verdict)
			}
			f := finding{name: record.Name, unit: record.Unit, verdict: record.Verdict, change: change.Between(record.Base, record.Head)}
			if record.Change != nil {
				f.change = *record.Change
			}
			findings = append(findings, f)
		}
		return findings, nil
	}
}

// goTest returns what go test -bench prints in a folder.
func goTest(ctx context.Context, dir string, flags ...string) (string, error) {
	out, err := process.Place{Dir: dir}.Output(ctx, "go", append([]string{"test", "-run=^$"}, flags...)...)
	if err != nil {
		return "", fmt.Errorf("go test in %s: %w\n%s", dir, err, out)
	}
	return out + "\n", nil
}

// benchstat runs go test -count 10 on one side and then on the other.
func benchstat(ctx context.Context, t trial, p pair, _ int) ([]finding, error) {
	args := []string{"tool", "benchstat", "-format=csv", "-filter=.unit:ns/op"}
	for _, dir := range []string{string(p.base), string(p.head)} {
		out, err := goTest(ctx, dir, "-bench=.", "-count=10", "-benchtime=10ms", t.packages())
		if err != nil {
			return nil, err
		}
		if err := os.WriteFile(dir+".txt", []byte(out), 0o666); err != nil {
			return nil, err
		}
		args = append(args, dir+".txt")
	}
	out, err := process.Place{}.Output(ctx, "go", args...)
	if err != nil {
		return nil, err
	}
	return readBenchstat(out)
}

// readBenchstat takes a "+" in benchstat's CSV for a regression, and anything else for no worse.
func readBenchstat(output string) (findings []finding, err error) {
	reader := csv.NewReader(strings.NewReader(output))
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, err
	}
	const nameColumn, changeColumn, pColumn = 0, 5, 6
	for _, row := range rows {
		if len(row) <= pColumn || !strings.HasPrefix(row[pColumn], "p=") {
			continue
		}
		f := finding{unit: benchfile.Time, verdict: verdict.NoWorse}
		f.name, _ = benchname.SplitProcs(row[nameColumn])
		if percent, err := strconv.ParseFloat(strings.TrimSuffix(row[changeColumn], "%"), 64); err == nil && percent > 0 {
			f.verdict, f.change = verdict.Regression, percent/100
		}
		findings = append(findings, f)
	}
	if findings == nil {
		return nil, fmt.Errorf("benchstat compared nothing:\n%s", output)
	}
	return findings, nil
}

// longRuns returns the change in a benchmark's time by go test's own second: the median of some pairs of runs.
func longRuns(ctx context.Context, t trial, p pair, name string) (float64, error) {
	const pairs = 11
	pattern := "-bench=" + benchname.Pattern(name)
	var changes []float64
	for range pairs {
		var times []float64
		for _, dir := range []string{string(p.base), string(p.head)} {
			out, err := goTest(ctx, dir, pattern, "-count=1", "-benchtime=1s", t.packages())
			if err != nil {
				return 0, err
			}
			file, err := benchfile.ParseSaved(dir, out)
			if err != nil {
				return 0, err
			}
			times = append(times, file.Benchmarks[0].Samples[benchfile.Time][0])
		}
		changes = append(changes, change.Between(times[0], times[1]))
	}
	return change.Median(changes), nil
}
