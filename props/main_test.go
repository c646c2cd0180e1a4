package props

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

var raceDetector bool

// TestMain fixes rapid's seed, so that a plain run is the same everywhere.
// RAPID_SEED=0 asks for a fresh one. The race detector is fifteen times as slow,
// so it gets -short unless the command line says -short=false.
func TestMain(m *testing.M) {
	if _, chosen := os.LookupEnv("RAPID_SEED"); !chosen {
		_ = flag.Set("rapid.seed", "1")
	}
	_ = flag.Set("test.short", strconv.FormatBool(raceDetector))
	m.Run()
}

// setFlag changes one of rapid's settings until the end of a test, which must not be parallel.
func setFlag(t *testing.T, name, value string) {
	t.Helper()
	before := flagValue(name)
	if err := flag.Set(name, value); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = flag.Set(name, before) })
}

func flagValue(name string) string { return flag.Lookup(name).Value.String() }

var (
	longTimeout = Timeout(5 * time.Minute) // for emulators
	strict      = []Option{ExactTies(), longTimeout}
)

// strictFor is strict, and tells the laws if an implementation is the reference.
func strictFor(impl string) []Option {
	if impl == catalog.Reference {
		return []Option{ExactTies(), longTimeout, IsReference()}
	}
	return strict
}

// smallBudget returns a builder of the catalog with budgets that keep tba and trie quick.
func smallBudget(t testing.TB, model, impl string, options ...impls.Option) impls.Builder {
	t.Helper()
	budgets := []impls.Option{impls.Budget(32 << 20), impls.TrieBudget(4 << 20)}
	build, err := catalog.Builder(model, impl, append(budgets, options...)...)
	if err != nil {
		t.Fatal(err)
	}
	return build
}

func lawNamed(t testing.TB, model, name string, options ...Option) Law {
	t.Helper()
	laws := Laws(model, options...)
	i := slices.IndexFunc(laws, func(law Law) bool { return law.Name == name })
	if i < 0 {
		t.Fatalf("%s has no law %s", model, name)
	}
	return laws[i]
}

// A recorder is a test whose failure is the result that is wanted.
type recorder struct {
	rapid.TB
	failure string
	skipped bool
	reason  string // for the skip
}

func (r *recorder) Fatal(args ...any)                 { r.failure = fmt.Sprint(args...) }
func (r *recorder) Fatalf(format string, args ...any) { r.failure = fmt.Sprintf(format, args...) }
func (r *recorder) Skip(args ...any)                  { r.skipped, r.reason = true, fmt.Sprint(args...) }
func (r *recorder) Skipf(format string, args ...any)  { r.Skip(fmt.Sprintf(format, args...)) }
func (*recorder) Logf(string, ...any)                 {}

func record(t *testing.T, law Law, build impls.Builder) *recorder {
	t.Helper()
	setFlag(t, "rapid.nofailfile", "true")
	r := &recorder{TB: t}
	law.Run(r, build)
	return r
}
