//go:build linux || darwin

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mlam/mlam/reports/internal/compare/gomodule"
	"github.com/mlam/mlam/reports/internal/shared/interrupt"
)

// stopLimit is generous, for a busy machine. A command that ignores the signal either exits 0 or never ends.
const stopLimit = 5 * time.Second

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A process is mlam in a folder of its own, with the FIFO "pipe" and the results "run.txt".
type process struct {
	*exec.Cmd
	stderr bytes.Buffer
}

func newProcess(t *testing.T, binary, args string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), binary, strings.Fields(args)...)}
	p.Dir, p.Stderr = t.TempDir(), &p.stderr
	must(t, syscall.Mkfifo(filepath.Join(p.Dir, "pipe"), 0o666))
	must(t, os.WriteFile(filepath.Join(p.Dir, "run.txt"), results(5000), 0o666))
	return p
}

// results make more output than a pipe holds, and a plot for every two benchmarks.
func results(plots int) []byte {
	var text bytes.Buffer
	for i := range plots {
		fmt.Fprintf(&text, "BenchmarkA%d/m=1 1 5 ns/op 0 allocs/op\nBenchmarkA%[1]d/m=2 1 6 ns/op 0 allocs/op\n", i)
	}
	return text.Bytes()
}

// openPipe returns once the process has opened the FIFO, by when it handles signals.
func (p *process) openPipe(t *testing.T) *os.File {
	t.Helper()
	pipe, err := os.OpenFile(filepath.Join(p.Dir, "pipe"), os.O_WRONLY, 0)
	must(t, err)
	t.Cleanup(func() { pipe.Close() })
	return pipe
}

// wantStop sends one signal, after which the process must exit 2 and leave no output.
func (p *process) wantStop(t *testing.T, signal os.Signal) {
	t.Helper()
	must(t, p.Process.Signal(signal))
	defer time.AfterFunc(stopLimit, func() { _ = p.Process.Kill() }).Stop()
	err := p.Wait()
	if p.ProcessState.ExitCode() != 2 || p.Stderr == &p.stderr && !strings.HasSuffix(p.stderr.String(), p.Args[1]+": interrupted\n") {
		t.Errorf("got %v: %s", err, &p.stderr)
	}
	for _, pattern := range []string{"out", ".mlam*"} {
		if left, _ := filepath.Glob(filepath.Join(p.Dir, pattern)); left != nil {
			t.Errorf("left %v", left)
		}
	}
}

func TestOneSignalStopsEveryCommand(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for each command to start")
	}
	binary := filepath.Join(buildMlam(t), "mlam")
	for args, signal := range map[string]os.Signal{
		"report pipe --out out":                  syscall.SIGINT,
		"compare --files run.txt pipe --out out": syscall.SIGTERM,
		"eval --words pipe --erased 1 --out out": syscall.SIGINT,
		"recall --words digits --out out pipe":   syscall.SIGTERM,
	} {
		t.Run("reading/"+args, func(t *testing.T) {
			p := newProcess(t, binary, args)
			must(t, p.Start())
			p.openPipe(t)
			p.wantStop(t, signal)
		})
	}
	t.Run("rendering", func(t *testing.T) {
		p := newProcess(t, binary, "report pipe --out out")
		must(t, p.Start())
		pipe := p.openPipe(t)
		_, err := pipe.Write(results(20000))
		must(t, errors.Join(err, pipe.Close()))
		p.wantStop(t, syscall.SIGTERM)
	})
	t.Run("nearly done", func(t *testing.T) {
		p := newProcess(t, binary, "compare --files pipe run.txt")
		var stdout bytes.Buffer
		p.Stdout = &stdout
		must(t, p.Start())
		pipe := p.openPipe(t)
		_, err := pipe.Write(results(1))
		must(t, err)
		defer time.AfterFunc(100*time.Millisecond, func() { pipe.Close() }).Stop()
		p.wantStop(t, syscall.SIGINT)
		if stdout.Len() > 0 {
			t.Errorf("printed %.200s", &stdout)
		}
	})
	for _, args := range []string{
		"report run.txt --json --out out",
		"compare --files run.txt run.txt --json --out out",
		"eval --alphabet 64 --length 2 --count 1..2000 --erased 1 --trials 8 --model ml --json --out out",
		"recall --words english " + strings.Repeat("--all ????? ", 20),
	} {
		t.Run("printing/"+strings.Fields(args)[0], func(t *testing.T) {
			p := newProcess(t, binary, args)
			stdout, err := p.StdoutPipe()
			must(t, err)
			p.Stderr = p.Stdout // so the message cannot be printed either
			must(t, p.Start())
			_, err = io.ReadFull(stdout, make([]byte, 1))
			must(t, err)
			time.Sleep(200 * time.Millisecond) // for the pipe to fill
			p.wantStop(t, syscall.SIGINT)
		})
	}
	for _, args := range []string{"theory --alphabet 2 --length 8 --count 4 --erased 1", "reproduce --out out"} {
		t.Run("full pipe/"+args, func(t *testing.T) {
			p := newProcess(t, binary, args)
			p.Stdout = fullPipe(t)
			must(t, p.Start())
			time.Sleep(time.Second) // neither gives a sign that it has started
			p.wantStop(t, syscall.SIGTERM)
		})
	}
	t.Run("revisions", func(t *testing.T) { testCompareCleansUp(t, binary) })
}

func fullPipe(t *testing.T) *os.File {
	t.Helper()
	r, w, err := os.Pipe()
	must(t, err)
	t.Cleanup(func() { must(t, errors.Join(r.Close(), w.Close())) })
	must(t, w.SetWriteDeadline(time.Now().Add(200*time.Millisecond)))
	if _, err := w.Write(make([]byte, 4<<20)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("the pipe did not fill: %v", err)
	}
	return w
}

// hungBenchmark tells the test its process ID through the FIFO.
const hungBenchmark = `package example

import ("fmt"; "os"; "testing"; "time")

func BenchmarkHung(b *testing.B) {
	os.WriteFile(os.Getenv("PIPE"), fmt.Append(nil, os.Getpid()), 0)
	time.Sleep(time.Minute)
}
`

func testCompareCleansUp(t *testing.T, binary string) {
	module, err := gomodule.Create(t.TempDir(), map[string]string{"hung_test.go": hungBenchmark})
	must(t, err)
	must(t, module.Write(map[string]string{"hung_test.go": "\n" + hungBenchmark})) // or it would be unchanged, and not run
	p, temporary := newProcess(t, binary, "compare main --out out --dir "+string(module)), t.TempDir()
	pipe := filepath.Join(p.Dir, "pipe")
	p.Env = append(os.Environ(), "GOARCH=", "TMPDIR="+temporary, "PIPE="+pipe)
	must(t, p.Start())
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	text, err := interrupt.Run(ctx, func(context.Context) ([]byte, error) { return os.ReadFile(pipe) })
	must(t, err)
	child, err := strconv.Atoi(string(text))
	must(t, err)

	p.wantStop(t, syscall.SIGTERM)
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left %v", left)
	}
	if err := syscall.Kill(child, 0); !errors.Is(err, syscall.ESRCH) {
		t.Errorf("the benchmark still runs: %v", err)
	}
}

// The program holds the FIFO open and never replies, so the FIFO ends only when the program does.
func TestNoProgramOutlivesTheCommand(t *testing.T) {
	binary := filepath.Join(buildMlam(t), "mlam")
	for args, signal := range map[string]os.Signal{
		"check --model ml": syscall.SIGINT,
		"eval --alphabet 2 --length 8 --count 2 --erased 1": syscall.SIGKILL,
	} {
		t.Run(args, func(t *testing.T) {
			p := newProcess(t, binary, args)
			p.Args = append(p.Args, "--exec", "sleep 60 >pipe & wait")
			must(t, p.Start())
			pipe, err := os.Open(filepath.Join(p.Dir, "pipe"))
			must(t, err)
			defer pipe.Close()
			start := time.Now()
			must(t, p.Process.Signal(signal))
			_ = p.Wait() // it was stopped
			_, err = io.ReadAll(pipe)
			must(t, err)
			if waited := time.Since(start); waited > stopLimit {
				t.Errorf("the program ran on for %v", waited)
			}
		})
	}
}
