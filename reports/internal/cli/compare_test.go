package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mlam/mlam/reports/internal/gomodule"
	"github.com/mlam/mlam/reports/internal/verdict"
)

const benchHeader = "goos: linux\ngoarch: amd64\npkg: example\ncpu: First\n"

// benchSamples returns six lines of go test's, within 1% of a time.
func benchSamples(name string, ns float64, more string) (lines string) {
	for _, noise := range []float64{1, 1.004, 0.997, 1.008, 0.992, 1.001} {
		lines += fmt.Sprintf("Benchmark%s-2 \t    1000\t %.2f ns/op\t%s\n", name, ns*noise, more)
	}
	return lines
}

// saveRuns writes old.txt and new.txt in a new working folder.
func saveRuns(t *testing.T, old, current string) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := gomodule.Dir(".").Write(map[string]string{"old.txt": old, "new.txt": current}); err != nil {
		t.Fatal(err)
	}
}

// verdictsOf returns "name unit: verdict" for each line of JSON.
func verdictsOf(t *testing.T, lines string) (verdicts []string) {
	t.Helper()
	for line := range strings.Lines(lines) {
		var r verdict.Record
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		if r.Metric != nil {
			r.Name += " " + r.Unit
		}
		verdicts = append(verdicts, fmt.Sprintf("%s: %s", r.Name, r.Verdict))
	}
	return verdicts
}

func TestCompareFiles(t *testing.T) {
	a, slowA, b := benchSamples("A", 100, ""), benchSamples("A", 110, ""), benchSamples("B", 100, "")
	const wrong = "Unit wrong better=lower assume=exact\n"
	for _, c := range []struct {
		name, old, new string
		code           int
		verdicts       []string
		says           string
	}{
		{"slower", a + b, slowA + b, 1, []string{"A sec/op: regression", "B sec/op: no worse"}, "+10.0%"},
		{"slower within the threshold", a, benchSamples("A", 103, ""), 0, []string{"A sec/op: no worse"}, "+3.0%"},
		{"faster", slowA, a, 0, []string{"A sec/op: improvement"}, "-9.1%"},
		{"in doubt", a, "BenchmarkA-2 1 90 ns/op\nBenchmarkA-2 1 130 ns/op\n", 0, []string{"A sec/op: in doubt"}, "% to +"},
		{
			"added, renamed and deleted", a + b + benchSamples("Before", 1, ""), slowA + benchSamples("After", 1, "") + benchSamples("New", 1, ""), 1,
			[]string{"A sec/op: regression", "B: removed", "Before: removed", "After: added", "New: added"}, "Before",
		},
		{"nothing in common", a, b, 2, []string{"A: removed", "B: added"}, "could not compare: the two sides have no benchmark in common"},
		{
			"a benchmark failed", a, a + "BenchmarkB-2 \t--- FAIL: BenchmarkB-2\nFAIL\n", 2,
			[]string{"A sec/op: no worse"}, "could not compare: a run failed: new.txt:11: BenchmarkB-2",
		},
		{"a benchmark panicked", a, "BenchmarkA-2 \tpanic: boom\nexit status 2\nFAIL\texample\n", 2, nil, "could not compare: the run failed: new.txt:"},
		{
			"one name in two packages", a + "pkg: example/other\n" + a, a + "pkg: example/other\n" + slowA, 1,
			[]string{"A sec/op: no worse", "A sec/op: regression"}, "other",
		},
		{
			"0 allocs/op becomes 1", benchSamples("A", 100, "0 allocs/op"), benchSamples("A", 100, "1 allocs/op"), 1,
			[]string{"A sec/op: no worse", "A allocs/op: regression"}, "allocs/op",
		},
		{
			"higher is better", "Unit hits better=higher\n" + benchSamples("A", 100, "5 hits 9 MB/s"), "Unit hits better=higher\n" + benchSamples("A", 100, "6 hits 8 MB/s"), 1,
			[]string{"A sec/op: no worse", "A hits: improvement", "A B/s: regression"}, "+20.0%",
		},
		{
			"faster, and recalls worse", wrong + benchSamples("A", 100, "500 wrong"), wrong + benchSamples("A", 50, "501 wrong"), 1,
			[]string{"A sec/op: improvement", "A wrong: regression"}, "501",
		},
		{
			"no direction", benchSamples("A", 100, "1 x"), benchSamples("A", 100, "2 x"), 0,
			[]string{"A sec/op: no worse", "A x: not judged"}, "Unit x better=lower",
		},
		{
			"a one-off allocation", benchSamples("A", 100, "0 B/op"), benchSamples("A", 100, "3 B/op"), 0,
			[]string{"A sec/op: no worse", "A B/op: no worse"}, "",
		},
		{
			"another CPU", benchSamples("A", 100, "1 allocs/op"), "cpu: Second\n" + benchSamples("A", 200, "1 allocs/op"), 0,
			[]string{"A sec/op: not judged", "A allocs/op: no worse"}, "Timings are not judged: the CPU differs",
		},
		{"another CPU, and only timings", a, "cpu: Second\n" + slowA, 2, []string{"A sec/op: not judged"}, "the CPU differs"},
		{"another GOMAXPROCS", a, strings.ReplaceAll(slowA, "-2", "-8"), 2, []string{"A sec/op: not judged"}, "2 in base and 8 in head"},
		{"a name like a suffix", strings.ReplaceAll(a, "-2", "-512"), strings.ReplaceAll(a, "-2", "-512") + "BenchmarkB 1 1 ns/op\n", 0, []string{"A-512 sec/op: no worse", "B: added"}, ""},
		{"single samples", "BenchmarkA 1 1 ns/op\n", "BenchmarkA 1 9 ns/op\n", 2, []string{"A sec/op: not judged"}, "-count 10"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if strings.HasPrefix(c.new, "cpu: ") {
				saveRuns(t, benchHeader+c.old, strings.Replace(benchHeader, "cpu: First", "", 1)+c.new)
			} else {
				saveRuns(t, benchHeader+c.old, benchHeader+c.new)
			}
			got := mlam(t, "", "compare", "--files", "old.txt", "new.txt")
			if got.code != c.code || !strings.Contains(got.stdout+got.stderr, c.says) {
				t.Errorf("want exit %d and %q, got %d:\n%s%s", c.code, c.says, got.code, got.stdout, got.stderr)
			}
			got = mlam(t, "", "compare", "--files", "old.txt", "new.txt", "--json")
			if verdicts := verdictsOf(t, got.stdout); got.code != c.code || !slices.Equal(verdicts, c.verdicts) {
				t.Errorf("--json: exit %d and %q, want %q", got.code, verdicts, c.verdicts)
			}
		})
	}
}

func TestCompareFilesAsPeopleSaveThem(t *testing.T) {
	old, clean := benchHeader+benchSamples("A", 100, "0 allocs/op"), benchHeader+benchSamples("A", 120, "0 allocs/op")
	saveRuns(t, old, clean)
	want := mlam(t, "", "compare", "--files", "old.txt", "new.txt")

	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"CRLF": crlf, "UTF-16": utf16, "UTF-8 mark": "\uFEFF" + clean,
		"log between": strings.ReplaceAll(clean, "\n", "\nstatus: Benchmarking\nBenchmark set ready\n"),
		"log within":  strings.ReplaceAll(clean, "-2 \t", "-2 \t2026/01/02 loading\n"),
	} {
		saveRuns(t, old, text)
		if got := mlam(t, "", "compare", "--files", "old.txt", "new.txt"); got != want || got.code != exitNegative {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestCompareRefuses(t *testing.T) {
	saveRuns(t, benchSamples("A", 1, ""), "")
	for args, want := range map[string]string{
		"--files old.txt new.txt":                 "could not compare: new.txt is empty",
		"--files old.txt absent.txt":              "could not compare: open absent.txt",
		"--files old.txt":                         "two files",
		"--files old.txt old.txt --out old.txt":   "cannot write to old.txt",
		"--files old.txt old.txt --threshold 5":   "such as 5%",
		"--files old.txt old.txt --threshold -1%": "such as 5%",
		"--files old.txt old.txt --bench A":       "bench",
		"":                                        "one or two revisions",
		"main --budget 0s":                        "must be positive",
	} {
		if got := mlam(t, "", strings.Fields("compare "+args)...); got.code != exitError || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: got %+v, want %q", args, got, want)
		}
	}
}

func TestCompareCommitsAndKeepTheFiles(t *testing.T) {
	const source = `package example

import "testing"

var sink []byte

func BenchmarkBuffer(b *testing.B) {
	for b.Loop() {
		sink = nil
	}
	b.ReportMetric(1, "ns/op")
}
`
	dir, err := gomodule.Create(t.TempDir(), map[string]string{"a_test.go": source})
	if err == nil {
		err = dir.Commit(map[string]string{"a_test.go": strings.Replace(source, "nil", "make([]byte, 64)", 1)})
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(string(dir))
	t.Setenv("GOARCH", "") // under an emulator, build for the real machine
	out := t.TempDir()
	got := mlam(t, "", "compare", "main~1", "main", "--benchtime", "1ms", "--out", out, "--json")
	if got.code != exitNegative || !slices.Contains(verdictsOf(t, got.stdout), "Buffer allocs/op: regression") {
		t.Fatalf("got %+v", got)
	}
	if again := mlam(t, "", "compare", "--json", "--files", filepath.Join(out, "base.txt"), filepath.Join(out, "head.txt")); again != got {
		t.Errorf("the kept files give %+v, not %+v", again, got)
	}
	if summary, _ := os.ReadFile(filepath.Join(out, "summary.md")); !strings.Contains(string(summary), "| Buffer") {
		t.Errorf("the summary is\n%s", summary)
	}
}
