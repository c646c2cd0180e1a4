package benchfile

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const clean = `# commit: abc
goos: linux
cpu: Example
Unit hits assume=exact
Unit hits better=higher
pkg: one
BenchmarkA-2	100	5 ns/op	3 hits
BenchmarkA-2	100	0 ns/op	3 hits
pkg: two
BenchmarkA-2	200	7.5 ns/op
`

func TestFormatRoundTrips(t *testing.T) {
	file, err := Parse("clean", clean)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(clean, string(file.Format())); diff != "" {
		t.Error(diff)
	}
	if got := file.Find(ID{"one", "A-2"}).Samples[Time]; len(got) != 2 || got[1] != 0 {
		t.Errorf("times are %v", got)
	}
	if !file.Exact("hits") || file.Better("hits") != 1 || file.Exact(Time) || file.Better(Time) != -1 || file.Better("other") != 0 {
		t.Error("the units were misread")
	}
}

func TestLogLinesChangeNothing(t *testing.T) {
	for name, text := range map[string]string{
		"between":     "Benchmarking 3 things\nlevel: info\nUnit tests are done\nBenchmarkA-2\nBenchmarkA-2 \t 100\t 5 ns/op\n--- BENCH: BenchmarkA-2\n    a_test.go:1: FAIL over\nPASS\n",
		"within":      "BenchmarkA-2 \t2026/01/02 loading\n3 files read\n     100\t 5 ns/op\n",
		"number":      "BenchmarkA-2 \t12 workers\n     100\t 5 ns/op\n",
		"no line end": "BenchmarkA-2 \tloading...     100\t 5 ns/op\n",
		"not finite":  "BenchmarkA-2 \t100\t 5 ns/op\t NaN ratio\n",
	} {
		file, err := Parse(name, text)
		if err != nil || len(file.Benchmarks) != 1 || file.Failures != nil {
			t.Errorf("%s: got %+v, %v", name, file, err)
		} else if b := file.Benchmarks[0]; b.Iterations != 100 || len(b.Units) != 1 || len(b.Samples[Time]) != 1 {
			t.Errorf("%s: got %+v", name, b)
		}
	}
}

func TestDamageIsNamedByLine(t *testing.T) {
	for _, damaged := range []string{"BenchmarkB 100 5", "BenchmarkB-2 \t", "BenchmarkB 100 x ns/op\nBenchmarkC 1 1 ns/op"} {
		if _, err := Parse("f", "BenchmarkA 1 1 ns/op\n"+damaged); err == nil || !strings.HasPrefix(err.Error(), "f:2: the result of BenchmarkB") {
			t.Errorf("%q gives %v", damaged, err)
		}
	}
}

func TestFormatValue(t *testing.T) {
	for _, c := range []struct {
		value      float64
		unit, want string
	}{
		{1.25e-6, Time, "1.250 µs"}, {12, "allocs/op", "12"}, {123456, "allocs/op", "123456"}, {0, "B/op", "0 B"},
		{2048, "B/op", "2.000 KiB"}, {3.43312, "bytes/word", "3.433 B"}, {2.5e9, "hits/s", "2.500 G"},
	} {
		if got := FormatValue(c.value, c.unit); got != c.want {
			t.Errorf("%g %s is %q, want %q", c.value, c.unit, got, c.want)
		}
	}
}
