package cli

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mlam/mlam/reports/internal/compare/gomodule"
)

const benchHeader = "goos: linux\ngoarch: amd64\npkg: example\ncpu: First\n"

// benchSamples returns six lines of go test's, within 1% of a time.
func benchSamples(name string, ns float64, more string) (lines string) {
	for _, noise := range []float64{1, 1.004, 0.997, 1.008, 0.992, 1.001} {
		lines += fmt.Sprintf("Benchmark%s-2 \t    1000\t %.2f ns/op\t%s\n", name, ns*noise, more)
	}
	return lines
}

// series returns a line for each of some values.
func series(name, format, values string) (lines string) {
	for value := range strings.FieldsSeq(values) {
		lines += fmt.Sprintf("Benchmark%s-2 \t    1000\t "+format+"\n", name, value)
	}
	return lines
}

// dotted returns results as they come from a benchmark that calls fmt.Print(".").
func dotted(lines string) string {
	return strings.NewReplacer("Benchmark", ".Benchmark", "-2 \t", "-2 \t....").Replace(lines)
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
		var r struct{ Name, Unit, Verdict string }
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		if r.Unit != "" {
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
		{"slower within the threshold", a, benchSamples("A", 103, ""), 0, []string{"A sec/op: no worse"}, "1 no worse"},
		{"faster", slowA, a, 0, []string{"A sec/op: improvement"}, "-9.1%"},
		{"in doubt", a, "BenchmarkA-2 1 90 ns/op\nBenchmarkA-2 1 130 ns/op\n", 3, []string{"A sec/op: in doubt"}, "% to +"},
		{"in doubt, within --doubt", a, series("A", "%s ns/op", "95 115 100 110 98 108"), 0, []string{"A sec/op: in doubt"}, "1 in doubt"},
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
			"another CPU", benchSamples("A", 100, "1 allocs/op"), "cpu: Second\n" + benchSamples("A", 200, "1 allocs/op"), 3,
			[]string{"A sec/op: not judged", "A allocs/op: no worse"}, "Timings are not judged: the CPU differs",
		},
		{"another CPU, and only timings", a, "cpu: Second\n" + slowA, 2, []string{"A sec/op: not judged"}, "the CPU differs"},
		{"another GOMAXPROCS", a, strings.ReplaceAll(slowA, "-2", "-8"), 2, []string{"A sec/op: not judged"}, "2 in base and 8 in head"},
		{"a name like a suffix", strings.ReplaceAll(a, "-2", "-512"), strings.ReplaceAll(a, "-2", "-512") + "BenchmarkB 1 1 ns/op\n", 0, []string{"A-512 sec/op: no worse", "B: added"}, ""},
		{
			"a single timing beside counts", "BenchmarkGet 100 50 ns/op 0 B/op 0 allocs/op\n", "BenchmarkGet 100 5000 ns/op 0 B/op 0 allocs/op\n", 3,
			[]string{"Get sec/op: not judged", "Get B/op: no worse", "Get allocs/op: no worse"}, "-count 10",
		},
		{
			"allocations in most samples", series("A", "%s allocs/op", "0 0 0 0 0 0"), series("A", "%s allocs/op", "0 0 900 900 900 900"), 1,
			[]string{"A allocs/op: regression"}, "900",
		},
		{
			"bytes in one sample", series("A", "%s B/op", "0 0 0 0 0 0"), series("A", "%s B/op", "0 0 0 0 0 900"), 3,
			[]string{"A B/op: in doubt"}, "do not rule out",
		},
		{"one count each", series("A", "%s allocs/op", "400000"), series("A", "%s allocs/op", "400003"), 0, []string{"A allocs/op: no worse"}, ""},
		{"one count each, from 0", series("A", "%s allocs/op", "0"), series("A", "%s allocs/op", "1"), 1, []string{"A allocs/op: regression"}, ""},
		{
			"two counts each", series("A", "%s allocs/op", "10 10"), series("A", "%s allocs/op", "11 11"), 3,
			[]string{"A allocs/op: in doubt"}, "do not show that a value is constant",
		},
		{
			"a constant count", benchSamples("A", 100, "400 allocs/op"), benchSamples("A", 100, "401 allocs/op"), 1,
			[]string{"A sec/op: no worse", "A allocs/op: regression"}, "exact",
		},
		{
			"trimming leaves no variance", series("A", "%s ns/op", "10 10 10 10 10 14"), series("A", "%s ns/op", "11 11 11 11 11 8"), 0,
			[]string{"A sec/op: in doubt"}, "",
		},
		{
			"a rate has no direction", benchSamples("A", 100, "5 errors/s"), benchSamples("A", 100, "50 errors/s"), 0,
			[]string{"A sec/op: no worse", "A errors/s: not judged"}, "Unit errors/s better=",
		},
		{
			"a benchmark with nothing to judge", a + series("B", "%s x", "1 1"), a + series("B", "%s x", "2 2"), 3,
			[]string{"A sec/op: no worse", "B x: not judged"}, "Unit x better=",
		},
		{
			"head drops -benchmem", benchSamples("A", 100, "0 allocs/op"), a, 3,
			[]string{"A sec/op: no worse", "A allocs/op: not judged"}, "-benchmem",
		},
		{"base skips", a + "--- SKIP: BenchmarkB\n", a + b, 3, []string{"A sec/op: no worse", "B: not judged"}, "Base skips B"},
		{"head skips", a + b, a + "--- SKIP: BenchmarkB\n", 3, []string{"A sec/op: no worse", "B: not judged"}, "Head skips B"},
		{
			"a benchmark prints dots", a + dotted(benchSamples("B", 100, "1 allocs/op")), a + dotted(benchSamples("B", 100, "20 allocs/op")), 1,
			[]string{"A sec/op: no worse", "B sec/op: no worse", "B allocs/op: regression"}, "",
		},
		{"a result is lost", a + b, a + ".BenchmarkB-2 \t...\nPASS\n", 2, nil, "new.txt:11: the result of BenchmarkB-2"},
		{
			"two configurations", "variant: x\n" + a + "variant: y\n" + a, "variant: x\n" + a + "variant: y\n" + benchSamples("A", 200, ""), 1,
			[]string{"A/variant=x sec/op: no worse", "A/variant=y sec/op: regression"}, "",
		},
		{"two dates", "date: 1\n" + a + "date: 2\n" + a, "date: 3\n" + slowA + "date: 4\n" + slowA, 1, []string{"A sec/op: regression"}, ""},
		{
			"one name in a package and its tests", a + b + a + "PASS\n", a + b + slowA + "PASS\n", 1,
			[]string{"A/declaration=1 sec/op: no worse", "B sec/op: no worse", "A/declaration=2 sec/op: regression"}, "",
		},
		{"head declares a name again", a + b + "PASS\n", a + a + b + "PASS\n", 2, nil, "new.txt has BenchmarkA-2 twice in one run"},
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
			if strings.Contains(got.stdout, "No regression found") != (c.code == 0) || strings.HasPrefix(got.stdout, "Inconclusive") != (c.code == 3) {
				t.Errorf("exit %d comes with\n%s", got.code, got.stdout)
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
		"progress":    "Benchmark 1 of 3 starting\n" + clean,
		"-json":       events(clean),
		"log within":  strings.ReplaceAll(clean, "-2 \t", "-2 \t2026/01/02 loading\n"),
	} {
		saveRuns(t, old, text)
		if got := mlam(t, "", "compare", "--files", "old.txt", "new.txt"); got != want || got.code != exitNegative {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

// events returns output as go test -json prints it, with a name apart from its figures.
func events(output string) (lines string) {
	for line := range strings.Lines(output) {
		for _, part := range strings.SplitAfterN(line, "\t", 2) {
			text, _ := json.Marshal(map[string]string{"Action": "output", "Package": "example", "Output": part})
			lines += string(text) + "\n"
		}
	}
	return lines
}

func TestComparePackagesWithoutTheirLines(t *testing.T) {
	run := func(pkg string, ns float64) string {
		return benchSamples("A", ns, "") + "PASS\nok  \t" + pkg + "\t1.0s\n"
	}
	saveRuns(t, run("one", 100)+run("two", 100), run("one", 100)+run("two", 200))
	if got := mlam(t, "", "compare", "--files", "old.txt", "new.txt"); got.code != exitNegative || !strings.Contains(got.stdout, "A/package=two") {
		t.Errorf("got %+v", got)
	}
	saveRuns(t, benchHeader+run("one", 100), run("one", 100))
	if got := mlam(t, "", "compare", "--files", "old.txt", "new.txt"); got.code != exitError || !strings.Contains(got.stderr, `"pkg: example"`) {
		t.Errorf("got %+v", got)
	}
}

func TestCountsThatFlickerRaiseFewAlarms(t *testing.T) {
	const runs, benchmarks = 100, 20
	for _, samples := range []int{2, 6} {
		rng, alarms := rand.New(rand.NewPCG(1, uint64(samples))), 0
		flickering := func() (lines string) {
			for i := range benchmarks * samples {
				lines += fmt.Sprintf("BenchmarkB%d 1 %d allocs/op\n", i/samples, 3+rng.IntN(2))
			}
			return lines
		}
		for range runs {
			saveRuns(t, flickering(), flickering())
			if mlam(t, "", "compare", "--files", "old.txt", "new.txt").code == exitNegative {
				alarms++
			}
		}
		if t.Logf("%d samples: %d alarms in %d runs", samples, alarms, runs); alarms > runs/20 {
			t.Fail()
		}
	}
}

func TestMarkdownStaysShort(t *testing.T) {
	var old, current string
	for i := range 500 {
		old += benchSamples(fmt.Sprint("B", i), 100, "")
		current += benchSamples(fmt.Sprint("B", i), float64(100+100*(i%2)), "")
	}
	saveRuns(t, old, current)
	got := mlam(t, "", "compare", "--files", "old.txt", "new.txt", "--out", "out")
	summary, _ := os.ReadFile("out/summary.md")
	if !strings.HasPrefix(got.stdout, "Regression found: 250 regressions, 250 no worse.") || strings.Count(got.stdout, "sec/op") != 250 {
		t.Errorf("got %.300s", got.stdout)
	}
	if !strings.HasPrefix(string(summary), "## Regression found") || !strings.Contains(string(summary), "230 more rows") || len(summary) > 4000 {
		t.Errorf("the summary is\n%s", summary)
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
	got := mlam(t, "", "compare", "main~1", "main", "--benchtime", "1ms", "--budget", "1ms", "--out", out, "--json")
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
