package cli

import (
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mlam/mlam/reports/eval"
)

// build386 returns a function that runs the command as built for 32 bits.
func build386(t *testing.T) func(args string) result {
	t.Helper()
	if testing.Short() || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("builds the command for 386, which linux/amd64 can run")
	}
	binary := filepath.Join(t.TempDir(), "mlam")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "../cmd/mlam")
	build.Env = append(os.Environ(), "GOARCH=386", "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return func(args string) result {
		var stdout, stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), binary, strings.Fields(args)...)
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		err := cmd.Run()
		if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
			t.Skipf("this kernel does not run 386 programs: %v", err)
		}
		return result{code: cmd.ProcessState.ExitCode(), stdout: stdout.String(), stderr: stderr.String()}
	}
}

func TestEvalOn32Bits(t *testing.T) {
	mlam386 := build386(t)
	for _, args := range []string{
		"--alphabet 256 --length 4 --count 170000 --erased 2 --model ml --impl index --trials 170000", // 8 sets of 21,250 queries
		"--alphabet 4 --length 4 --count 2 --erased 2 --model ml --trials 100 --memory 1000TiB",
	} {
		out := mlam386("eval --json " + args)
		rows, err := eval.Read(strings.NewReader(out.stdout))
		if err != nil || len(rows) != 1 {
			t.Errorf("%s: got %+v, %v", args, out, err)
			continue
		}
		const rounding = 1e-12
		got, want := rows[0], evalRows(t, args)[0]
		apart := math.Abs(got.Low-want.Low) + math.Abs(got.High-want.High)
		if got.Error != want.Error || got.SymbolError != want.SymbolError || apart > rounding {
			t.Errorf("%s: got %+v, want %+v", args, got.Result, want.Result)
		}
	}
	for args, want := range map[string]string{
		"eval --alphabet 4 --length 4 --count 2 --erased 1 --trials 4294967297":      "out of range",
		"eval --alphabet 4294967300 --length 4 --count 2 --erased 1":                 "from 0 to 2147483647",
		"theory --alphabet 4 --length 4294967300 --count 2 --erased 1":               "out of range",
		"eval --alphabet 4 --length 4 --count 1..65536 --erased 1..65536 --model ml": "4294967296 rows",
		"eval --alphabet 2 --length 65536 --count 65536 --erased 1 --memory 100GiB":  "too large",
	} {
		if got := mlam386(args); got.code != exitError || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: got %+v, want %s", args, got, want)
		}
	}
}
