package compare

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/mlam/mlam/bench/benchname"
	"github.com/mlam/mlam/reports/internal/compare/process"
	"github.com/mlam/mlam/reports/internal/compare/turns"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
)

// This file runs a test binary as go test does, from start to end.

// procs is the GOMAXPROCS of every sample, and procsSuffix what go test adds to a name for it.
var (
	procs       = runtime.GOMAXPROCS(0)
	procsSuffix = strings.TrimSuffix(fmt.Sprint("-", procs), "-1")
)

// discover runs each selected benchmark once, as no flag lists sub-benchmarks, and returns
// their names. It adds the facts and Unit lines that they print to the side's header.
func (b *binary) discover(ctx context.Context, o Options) (names []string, err error) {
	file, err := b.run(ctx, o.Bench, 1, o.Timeout)
	if err != nil {
		return nil, err
	}
	if name, found := file.Repeated(); found {
		return nil, fmt.Errorf("two benchmarks of %s are named Benchmark%s, one in the package and one in its _test package: rename one",
			b.pkg, strings.TrimSuffix(name, procsSuffix))
	}
	// A copy cannot know its commit, and the others are already noted.
	file.Facts = slices.DeleteFunc(file.Facts, func(f benchfile.Fact) bool { return f.Key == "commit" || f.Key == "go" })
	b.side.header.AddHeader(file)
	for _, benchmark := range file.Benchmarks {
		names = append(names, strings.TrimSuffix(benchmark.Name, procsSuffix))
	}
	return names, nil
}

// patternTokens matches the parts of a -bench pattern that are for sub-benchmarks, and what may hide a slash.
var patternTokens = regexp.MustCompile(`\\.|\[[^]]*]|\([^)]*\)|/(?:\\.|\[[^]]*]|\([^)]*\)|[^|])*`)

// list returns the top-level benchmarks that a pattern selects, and runs none.
func (b *binary) list(ctx context.Context, o Options) (names []string, err error) {
	pattern := patternTokens.ReplaceAllStringFunc(o.Bench, func(part string) string {
		if part[0] == '/' {
			return ""
		}
		return part
	})
	ctx, cancel := context.WithTimeout(ctx, o.Timeout)
	defer cancel()
	out, err := b.place().Output(ctx, b.path, "-test.list="+cmp.Or(pattern, "."))
	if err != nil {
		return nil, fmt.Errorf("the test binary of %s failed: %w", b.pkg, err)
	}
	for _, name := range nameLine.FindAllString(out, -1) {
		names = append(names, strings.TrimPrefix(name, "Benchmark"))
	}
	return names, nil
}

// callAlone is a call of one benchmark in a fresh process, for a binary that cannot take turns.
func (b *binary) callAlone(ctx context.Context, name string, iterations int, timeout time.Duration) (turns.Turn, error) {
	start := time.Now()
	file, err := b.run(ctx, benchname.Pattern(name), iterations, timeout)
	if err != nil {
		return turns.Turn{}, fmt.Errorf("%v: %w", b.side, err)
	}
	result := file.Find(benchfile.ID{Package: b.pkg, Name: name + procsSuffix})
	if result == nil {
		return turns.Turn{}, fmt.Errorf("%v: Benchmark%s gave no result when run alone in %s", b.side, name, b.pkg)
	}
	t, n := turns.Turn{Wall: time.Since(start), Metrics: result.Printed()}, float64(iterations)
	t.Cost = turns.Cost{Nanoseconds: n * t.Metrics[timeUnit], Allocs: n * t.Metrics[benchfile.Allocs], Bytes: n * t.Metrics[benchfile.Bytes]}
	t.Processed = int64(math.Round(t.Metrics[rateUnit] * t.Metrics[timeUnit] / byteANanosecond))
	for _, unit := range []string{timeUnit, rateUnit, benchfile.Allocs, benchfile.Bytes} {
		delete(t.Metrics, unit)
	}
	return t, nil
}

var errHung = errors.New("hung")

func (b *binary) run(ctx context.Context, pattern string, iterations int, timeout time.Duration) (*benchfile.File, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	log := &outputLog{timeout: timeout, watchdog: time.AfterFunc(timeout, func() { cancel(errHung) })}
	defer log.watchdog.Stop()

	// -test.v announces each benchmark before it runs, which names one that hangs or crashes.
	cmd := b.place().Command(ctx, b.path, "-test.run=^$", "-test.v", "-test.paniconexit0", "-test.count=1", "-test.benchmem",
		fmt.Sprint("-test.cpu=", procs), "-test.bench="+pattern, fmt.Sprint("-test.benchtime=", iterations, "x"))
	cmd.Stdout, cmd.Stderr = log, log
	err := process.Run(cmd)
	if err == nil {
		// The package is known, whatever the benchmarks print.
		file, parseErr := benchfile.Parse(b.pkg, "pkg: "+b.pkg+"\n"+packageLine.ReplaceAllString(log.text.String(), ""))
		if parseErr != nil || !slices.ContainsFunc(file.Failures, func(line string) bool { return strings.Contains(line, "--- FAIL: ") }) {
			return file, parseErr
		}
		err = errors.New("though TestMain exited with 0")
	}
	if errors.Is(context.Cause(ctx), errHung) {
		name, _ := log.last(log.text.Len())
		return nil, fmt.Errorf("%s in %s hangs: no result after %v (see --timeout)", name, b.pkg, timeout)
	}
	name, said := log.failure()
	return nil, fmt.Errorf("%s in %s failed (%w):\n%s", name, b.pkg, err, process.Excerpt(said))
}

var (
	packageLine = regexp.MustCompile(`(?m)^pkg: .*`)
	nameLine    = regexp.MustCompile(`(?m)^Benchmark\S*$`)
)

// An outputLog collects what a test binary prints, and gives each benchmark
// that it announces a full timeout.
type outputLog struct {
	text     bytes.Buffer
	timeout  time.Duration
	watchdog *time.Timer
}

// mostOutput bounds the memory that a benchmark stuck in a printing loop takes.
const mostOutput = 256 << 20

func (l *outputLog) Write(p []byte) (int, error) {
	if l.text.Len() > mostOutput {
		return 0, fmt.Errorf("it printed more than %d MiB", mostOutput>>20)
	}
	if bytes.Contains(p, []byte("Benchmark")) && nameLine.Match(p) {
		l.watchdog.Reset(l.timeout)
	}
	return l.text.Write(p)
}

// failure returns the first benchmark that failed, and what it printed.
func (l *outputLog) failure() (name, said string) {
	end := bytes.Index(l.text.Bytes(), []byte("--- FAIL: "))
	if end < 0 {
		return l.last(l.text.Len())
	}
	name, said = l.last(end)
	if next := nameLine.FindStringIndex(said); next != nil {
		said = said[:next[0]]
	}
	return name, said
}

// last returns the last benchmark announced before an offset, and all that followed.
func (l *outputLog) last(end int) (name, said string) {
	text := l.text.String()
	said = text
	if all := nameLine.FindAllStringIndex(text[:end], -1); all != nil {
		at := all[len(all)-1]
		name, said = text[at[0]:at[1]], text[at[1]:]
	}
	return cmp.Or(name, "the test binary"), said
}
