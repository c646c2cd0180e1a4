package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/mlam/mlam/reports/internal/benchfile"
	"github.com/mlam/mlam/reports/internal/cli"
	"github.com/mlam/mlam/reports/internal/gomodule"
	"github.com/mlam/mlam/reports/internal/verdict"
)

//go:embed testdata/subject_test.go
var benchmarks string

// A work is how much two of the benchmarks do in one op.
type work struct{ arithmeticSteps, cacheMisses int }

var baseWork = work{arithmeticSteps: 1000, cacheMisses: 100}

func (w work) files() map[string]string {
	return map[string]string{
		"subject_test.go": benchmarks,
		"work_test.go":    fmt.Sprintf("package subject\n\nconst arithmeticSteps, cacheMisses = %d, %d\n", w.arithmeticSteps, w.cacheMisses),
	}
}

// A subject is a module in two versions. The working tree of base is its main
// branch; head has the same main branch, and the trial's change on top.
type subject struct {
	settings
	base, head gomodule.Dir
}

func newSubject(dir string, changed work, s settings) (*subject, error) {
	base, baseErr := gomodule.Create(filepath.Join(dir, "base"), baseWork.files())
	head, headErr := gomodule.Create(filepath.Join(dir, "head"), baseWork.files())
	return &subject{s, base, head}, errors.Join(baseErr, headErr, head.Write(changed.files()))
}

// mlam runs the command as a user would, with the run's number as its seed.
func (s *subject) mlam(ctx context.Context, run int) (alarms []alarm, err error) {
	var stdout, stderr bytes.Buffer
	args := []string{"compare", "main", "--json", "--dir", string(s.head),
		"--benchtime", s.benchtime.String(), "--budget", s.budget.String(), "--seed", strconv.Itoa(run)}
	if cli.Run(ctx, args, nil, &stdout, &stderr) > 1 {
		return nil, errors.New(strings.TrimSpace(stderr.String()))
	}
	for decoder := json.NewDecoder(&stdout); decoder.More(); {
		var record verdict.Record
		if err := decoder.Decode(&record); err != nil {
			return nil, err
		}
		if record.Verdict == verdict.Regression {
			alarms = append(alarms, alarm{record.Name, record.Head/record.Base - 1})
			if record.Change != nil {
				alarms[len(alarms)-1].change = *record.Change
			}
		}
	}
	return alarms, nil
}

// benchstat runs go test -count 10 on one side and then on the other.
func (s *subject) benchstat(ctx context.Context, _ int) ([]alarm, error) {
	args := []string{"tool", "benchstat", "-format=csv"}
	for _, dir := range []gomodule.Dir{s.base, s.head} {
		out, err := goCommand(ctx, string(dir), "test", "-run=^$", "-bench=.", "-count=10", "-benchtime="+s.benchtime.String())
		if err != nil {
			return nil, err
		}
		path := string(dir) + ".txt"
		if err := os.WriteFile(path, out, 0o666); err != nil {
			return nil, err
		}
		args = append(args, path)
	}
	out, err := goCommand(ctx, "", args...)
	if err != nil {
		return nil, err
	}
	return slowdowns(out)
}

func goCommand(ctx context.Context, dir string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("go", args...) // Ctrl-C reaches it too, and it cleans up if not killed
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err = errors.Join(ctx.Err(), err); err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return out, nil
}

// slowdowns returns the rows to which benchstat's CSV gives a "+" in place of a "~".
func slowdowns(output []byte) (alarms []alarm, err error) {
	reader := csv.NewReader(bytes.NewReader(output))
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, err
	}
	const nameColumn, changeColumn, pColumn = 0, 5, 6
	compared := 0
	for _, row := range rows {
		if len(row) <= pColumn || !strings.HasPrefix(row[pColumn], "p=") {
			continue
		}
		compared++
		if percent, err := strconv.ParseFloat(strings.TrimSuffix(row[changeColumn], "%"), 64); err == nil && percent > 0 {
			name, _ := benchfile.SplitProcs(row[nameColumn])
			alarms = append(alarms, alarm{name, percent / 100})
		}
	}
	if compared == 0 {
		return nil, fmt.Errorf("benchstat compared nothing:\n%s", output)
	}
	return alarms, nil
}
