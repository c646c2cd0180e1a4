package compare

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/mlam/mlam/reports/internal/benchfile"
)

// procs is the GOMAXPROCS of every sample.
var procs = runtime.GOMAXPROCS(0)

// discover runs each selected benchmark once, as no flag lists sub-benchmarks.
// It adds the facts and Unit lines that they print to header.
func (s *side) discover(ctx context.Context, pattern string, header *benchfile.File) (found []benchfile.ID, err error) {
	version, err := s.goCommand(ctx, "env", "GOVERSION")
	if err != nil {
		return nil, err
	}
	header.Note("go", version)
	for _, b := range s.binaries {
		file, err := s.run(ctx, b, pattern, "1x")
		if err != nil {
			return nil, err
		}
		// A copy cannot know its commit, and the others are already noted.
		file.Facts = slices.DeleteFunc(file.Facts, func(f benchfile.Fact) bool { return f.Key == "commit" || f.Key == "go" })
		header.AddHeader(file)
		for _, benchmark := range file.Benchmarks {
			found = append(found, benchmark.ID)
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("no benchmark matches --bench %q in the packages of --pkg", pattern)
	}
	return found, nil
}

// sample runs one benchmark in a fresh process.
func (s *side) sample(ctx context.Context, id benchfile.ID, benchtime string) (*benchfile.Benchmark, error) {
	b := s.binaries[slices.IndexFunc(s.binaries, func(b binary) bool { return b.pkg == id.Package })]
	file, err := s.run(ctx, b, exactPattern(id.Name), benchtime)
	if err != nil {
		return nil, fmt.Errorf("%v: %w", s, err)
	}
	if result := file.Find(id); result != nil {
		return result, nil
	}
	return nil, fmt.Errorf("%v: Benchmark%s gave no result when run alone in %s", s, id.Name, b.pkg)
}

// exactPattern returns the -bench pattern that selects a printed name.
func exactPattern(name string) string {
	if procs > 1 {
		name = strings.TrimSuffix(name, fmt.Sprint("-", procs))
	}
	return "^Benchmark" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}

var errHung = errors.New("hung")

func (s *side) run(ctx context.Context, b binary, pattern, benchtime string) (*benchfile.File, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	log := &transcript{timeout: s.timeout, watchdog: time.AfterFunc(s.timeout, func() { cancel(errHung) })}
	defer log.watchdog.Stop()

	// -test.v announces each benchmark before it runs, which names one that hangs or crashes.
	err := execute(ctx, b.dir, append(s.env(), fmt.Sprint("GOMAXPROCS=", procs)), log, log, b.path,
		"-test.run=^$", "-test.v", "-test.count=1", "-test.benchmem", fmt.Sprint("-test.cpu=", procs),
		"-test.bench="+pattern, "-test.benchtime="+benchtime)
	if err != nil {
		if errors.Is(context.Cause(ctx), errHung) {
			name, _ := log.last(log.text.Len())
			return nil, fmt.Errorf("%s in %s hangs: no result after %v (see --timeout)", name, b.pkg, s.timeout)
		}
		name, said := log.failure()
		return nil, fmt.Errorf("%s in %s failed (%w):\n%s", name, b.pkg, err, excerpt(said))
	}
	// The package is known, whatever the benchmarks print.
	return benchfile.Parse(b.pkg, "pkg: "+b.pkg+"\n"+packageLine.ReplaceAllString(log.text.String(), ""))
}

var (
	packageLine  = regexp.MustCompile(`(?m)^pkg: .*`)
	announcement = regexp.MustCompile(`(?m)^Benchmark\S*$`)
)

// A transcript collects what a test binary prints, and gives each benchmark
// that it announces a full timeout.
type transcript struct {
	text     bytes.Buffer
	timeout  time.Duration
	watchdog *time.Timer
}

// mostOutput bounds the memory that a benchmark stuck in a printing loop takes.
const mostOutput = 256 << 20

func (t *transcript) Write(p []byte) (int, error) {
	if t.text.Len() > mostOutput {
		return 0, fmt.Errorf("it printed more than %d MiB", mostOutput>>20)
	}
	if bytes.Contains(p, []byte("Benchmark")) && announcement.Match(p) {
		t.watchdog.Reset(t.timeout)
	}
	return t.text.Write(p)
}

// failure returns the first benchmark that failed, and what it printed.
func (t *transcript) failure() (name, said string) {
	end := bytes.Index(t.text.Bytes(), []byte("--- FAIL: "))
	if end < 0 {
		return t.last(t.text.Len())
	}
	name, said = t.last(end)
	if next := announcement.FindStringIndex(said); next != nil {
		said = said[:next[0]]
	}
	return name, said
}

// last returns the last benchmark announced before an offset, and all that followed.
func (t *transcript) last(end int) (name, said string) {
	text := t.text.String()
	said = text
	if all := announcement.FindAllStringIndex(text[:end], -1); all != nil {
		at := all[len(all)-1]
		name, said = text[at[0]:at[1]], text[at[1]:]
	}
	return cmp.Or(name, "the test binary"), said
}
