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
	if got := file.Find(ID{Package: "one", Name: "A-2"}).Samples[Time]; len(got) != 2 || got[1] != 0 {
		t.Errorf("times are %v", got)
	}
	if file.Kind("hits") != Exact || file.Kind(Time) != Timing ||
		file.Better("hits") != 1 || file.Better(Time) != -1 || file.Better("x/s") != 0 {
		t.Error("the units were misread")
	}
}

func TestLogLinesChangeNothing(t *testing.T) {
	for name, text := range map[string]string{
		"between": "Benchmarking 3 things\nlevel: info\nUnit tests are done\nBenchmarkA-2\nBenchmarkA-2 \t 100\t 5 ns/op\n" +
			"--- BENCH: BenchmarkA-2\n    a_test.go:1: FAIL over\nPASS\n",
		"within":      "BenchmarkA-2 \t2026/01/02 loading\n3 files read\n     100\t 5 ns/op\n",
		"number":      "BenchmarkA-2 \t12 workers\n     100\t 5 ns/op\n",
		"no line end": "BenchmarkA-2 \tloading...     100\t 5 ns/op\n",
		"dots":        "..goos: linux\n.BenchmarkA-2 \t....     100\t 5 ns/op\n",
		"dots, -v":    "BenchmarkA\n....BenchmarkA-2 \t     100\t 5 ns/op\n",
		"words":       "tick BenchmarkA-2 \ttick tick\ntick100\t 5 ns/op\n",
		"progress":    "Benchmark 1 of 3 starting\nBenchmarkA 2 workers ready\nBenchmarkA-2 \t100\t 5 ns/op\nBenchmark 2\n",
		"logged name": "INFO\tBenchmarkA\tstarts\nBenchmarkA-2 \t\nINFO\tBenchmarkA\tstarts\n100\t 5 ns/op\nINFO\tBenchmarkA\tends\n",
		"events": `{"Action":"start","Package":"p"}
{"Action":"output","Package":"p","Output":"BenchmarkA-2 \t"}
{"Action":"output","Package":"q","Output":"?   \tq\t[no test files]\n"}
{"Action":"output","Package":"p","Output":"     100\t 5 ns/op\n"}
`,
		"not finite": "BenchmarkA-2 \t100\t 5 ns/op\t NaN ratio\n",
	} {
		file, err := Parse(name, text)
		if err != nil || len(file.Benchmarks) != 1 || file.Failures != nil {
			t.Errorf("%s: got %+v, %v", name, file, err)
		} else if b := file.Benchmarks[0]; strings.Fields(b.figures[0])[0] != "100" || len(b.Units) != 1 ||
			len(b.Samples[Time]) != 1 || b.Name != "A-2" {
			t.Errorf("%s: got %+v", name, b)
		}
	}
}

func TestDamageIsNamedByLine(t *testing.T) {
	for _, damaged := range []string{
		"BenchmarkB 100 5", "BenchmarkB-2 \t", "BenchmarkB 100 x ns/op\nBenchmarkC 1 1 ns/op", ".BenchmarkB-2 \t...\nPASS",
		`{"Action":"output","Output":"BenchmarkB-2 \t"}`,
	} {
		_, err := Parse("f", "BenchmarkA 1 1 ns/op\n"+damaged)
		if err == nil || !strings.HasPrefix(err.Error(), "f:2: the result of BenchmarkB") {
			t.Errorf("%q gives %v", damaged, err)
		}
	}
}

func TestFiguresWithoutANameAreAnError(t *testing.T) {
	if _, err := Parse("f", "BenchmarkA 1 1 ns/op\n100\t 5 ns/op\n"); err == nil || !strings.HasPrefix(err.Error(), "f:2: a result has no") {
		t.Errorf("got %v", err)
	}
}

func TestOneNameForTwoBenchmarks(t *testing.T) {
	const get, slow, put = "BenchmarkGet-2 1 5 ns/op\n", "BenchmarkGet-2 1 50 ns/op\n", "BenchmarkPut-2 1 5 ns/op\n"
	twice := func(line string) string { return line + line }
	for text, want := range map[string]string{
		"v: a b\n" + twice(get) + "v: c\n" + twice(get+put):                "Get/v=a_b-2 Get/v=c-2 Put-2",
		twice(get) + "v: c\n" + twice(slow):                                "Get-2 Get/v=c-2",
		get + "PASS\nok  \tx/a\t1.0s\n" + get + "PASS\nok  \tb\t1.0s\n":    "Get/package=x_a-2 Get/package=b-2",
		"pkg: p\n" + get + put + get + "PASS\n":                            "Get/declaration=1-2 Put-2 Get/declaration=2-2",
		"pkg: p\n" + twice(twice(get)) + twice(put) + "PASS\n":             "Get/declaration=1-2 Get/declaration=2-2 Put-2",
		twice(get) + twice(put) + twice(slow):                              "Get/block=1-2 Put-2 Get/block=2-2",
		"seed: 1\n" + get + "seed: 2\n" + get:                              "Get-2",
		twice(twice(get) + twice(put)):                                     "Get-2 Put-2",
		twice("goos: linux\npkg: p\n" + get + put + "PASS\nok  \tp\t1s\n"): "Get-2 Put-2",
	} {
		file, err := Parse("f", text)
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, b := range file.Benchmarks {
			names = append(names, b.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s\nhas %s, want %s", text, got, want)
		}
	}
}
