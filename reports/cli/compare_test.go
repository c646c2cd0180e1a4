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

// compareSaved compares the files of saveRuns.
func compareSaved(t *testing.T, flags ...string) result {
	t.Helper()
	return mlam(t, "", append([]string{"compare", "--files", "old.txt", "new.txt"}, flags...)...)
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
		{
			name: "slower", old: a + b, new: slowA + b,
			code: exitNegative, verdicts: []string{"A sec/op: regression", "B sec/op: no worse"}, says: "+10.0%",
		},
		{
			name: "slower within the threshold", old: a, new: benchSamples("A", 103, ""),
			code: exitSuccess, verdicts: []string{"A sec/op: no worse"}, says: "1 no worse",
		},
		{name: "faster", old: slowA, new: a, code: exitSuccess, verdicts: []string{"A sec/op: improvement"}, says: "-9.1%"},
		{
			name: "in doubt", old: a, new: "BenchmarkA-2 1 90 ns/op\nBenchmarkA-2 1 130 ns/op\n",
			code: exitInconclusive, verdicts: []string{"A sec/op: in doubt"}, says: "% to +",
		},
		{
			name: "in doubt, within --doubt", old: a, new: series("A", "%s ns/op", "95 115 100 110 98 108"),
			code: exitSuccess, verdicts: []string{"A sec/op: in doubt"}, says: "1 in doubt",
		},
		{
			name: "added, renamed and deleted", old: a + b + benchSamples("Before", 1, ""),
			new:  slowA + benchSamples("After", 1, "") + benchSamples("New", 1, ""),
			code: exitNegative, verdicts: []string{"A sec/op: regression", "B: removed", "Before: removed", "After: added", "New: added"},
			says: "Before",
		},
		{
			name: "nothing in common", old: a, new: b,
			code: exitError, verdicts: []string{"A: removed", "B: added"}, says: "could not compare: the two sides have no benchmark in common",
		},
		{
			name: "a benchmark failed", old: a, new: a + "BenchmarkB-2 \t--- FAIL: BenchmarkB-2\nFAIL\n",
			code: exitError, verdicts: []string{"A sec/op: no worse"}, says: "could not compare: a run failed: new.txt:11: BenchmarkB-2",
		},
		{
			name: "a benchmark panicked", old: a, new: "BenchmarkA-2 \tpanic: boom\nexit status 2\nFAIL\texample\n",
			code: exitError, says: "could not compare: the run failed: new.txt:",
		},
		{
			name: "one name in two packages", old: a + "pkg: example/other\n" + a, new: a + "pkg: example/other\n" + slowA,
			code: exitNegative, verdicts: []string{"A sec/op: no worse", "A sec/op: regression"}, says: "other",
		},
		{
			name: "0 allocs/op becomes 1", old: benchSamples("A", 100, "0 allocs/op"), new: benchSamples("A", 100, "1 allocs/op"),
			code: exitNegative, verdicts: []string{"A sec/op: no worse", "A allocs/op: regression"}, says: "allocs/op",
		},
		{
			name: "higher is better", old: "Unit hits better=higher\n" + benchSamples("A", 100, "5 hits 9 MB/s"),
			new:  "Unit hits better=higher\n" + benchSamples("A", 100, "6 hits 8 MB/s"),
			code: exitNegative, verdicts: []string{"A sec/op: no worse", "A hits: improvement", "A B/s: regression"}, says: "+20.0%",
		},
		{
			name: "faster, and recalls worse", old: wrong + benchSamples("A", 100, "500 wrong"), new: wrong + benchSamples("A", 50, "501 wrong"),
			code: exitNegative, verdicts: []string{"A sec/op: improvement", "A wrong: regression"}, says: "501",
		},
		{
			name: "no direction", old: benchSamples("A", 100, "1 x"), new: benchSamples("A", 100, "2 x"),
			code: exitSuccess, verdicts: []string{"A sec/op: no worse", "A x: not judged"}, says: "Unit x better=lower",
		},
		{
			name: "a one-off allocation", old: benchSamples("A", 100, "0 B/op"), new: benchSamples("A", 100, "3 B/op"),
			code: exitSuccess, verdicts: []string{"A sec/op: no worse", "A B/op: no worse"},
		},
		{
			name: "another CPU", old: benchSamples("A", 100, "1 allocs/op"), new: "cpu: Second\n" + benchSamples("A", 200, "1 allocs/op"),
			code: exitInconclusive, verdicts: []string{"A sec/op: not judged", "A allocs/op: no worse"},
			says: "Timings are not judged: the CPU differs",
		},
		{
			name: "another CPU, and only timings", old: a, new: "cpu: Second\n" + slowA,
			code: exitError, verdicts: []string{"A sec/op: not judged"}, says: "the CPU differs",
		},
		{
			name: "another GOMAXPROCS", old: a, new: strings.ReplaceAll(slowA, "-2", "-8"),
			code: exitError, verdicts: []string{"A sec/op: not judged"}, says: "2 in base and 8 in head",
		},
		{
			name: "a name like a suffix", old: strings.ReplaceAll(a, "-2", "-512"),
			new:  strings.ReplaceAll(a, "-2", "-512") + "BenchmarkB 1 1 ns/op\n",
			code: exitSuccess, verdicts: []string{"A-512 sec/op: no worse", "B: added"},
		},
		{
			name: "a single timing beside counts", old: "BenchmarkGet 100 50 ns/op 0 B/op 0 allocs/op\n",
			new:  "BenchmarkGet 100 5000 ns/op 0 B/op 0 allocs/op\n",
			code: exitInconclusive, verdicts: []string{"Get sec/op: not judged", "Get B/op: no worse", "Get allocs/op: no worse"},
			says: "-count 10",
		},
		{
			name: "allocations in most samples", old: series("A", "%s allocs/op", "0 0 0 0 0 0"),
			new:  series("A", "%s allocs/op", "0 0 900 900 900 900"),
			code: exitNegative, verdicts: []string{"A allocs/op: regression"}, says: "900",
		},
		{
			name: "bytes in one sample", old: series("A", "%s B/op", "0 0 0 0 0 0"), new: series("A", "%s B/op", "0 0 0 0 0 900"),
			code: exitInconclusive, verdicts: []string{"A B/op: in doubt"}, says: "do not rule out",
		},
		{
			name: "one count each", old: series("A", "%s allocs/op", "400000"), new: series("A", "%s allocs/op", "400003"),
			code: exitSuccess, verdicts: []string{"A allocs/op: no worse"},
		},
		{
			name: "one count each, from 0", old: series("A", "%s allocs/op", "0"), new: series("A", "%s allocs/op", "1"),
			code: exitNegative, verdicts: []string{"A allocs/op: regression"},
		},
		{
			name: "two counts each", old: series("A", "%s allocs/op", "10 10"), new: series("A", "%s allocs/op", "11 11"),
			code: exitInconclusive, verdicts: []string{"A allocs/op: in doubt"}, says: "do not show that a value is constant",
		},
		{
			name: "a constant count", old: benchSamples("A", 100, "400 allocs/op"), new: benchSamples("A", 100, "401 allocs/op"),
			code: exitNegative, verdicts: []string{"A sec/op: no worse", "A allocs/op: regression"}, says: "exact",
		},
		{
			name: "trimming leaves no variance", old: series("A", "%s ns/op", "10 10 10 10 10 14"),
			new:  series("A", "%s ns/op", "11 11 11 11 11 8"),
			code: exitSuccess, verdicts: []string{"A sec/op: in doubt"},
		},
		{
			name: "a rate has no direction", old: benchSamples("A", 100, "5 errors/s"), new: benchSamples("A", 100, "50 errors/s"),
			code: exitSuccess, verdicts: []string{"A sec/op: no worse", "A errors/s: not judged"}, says: "Unit errors/s better=",
		},
		{
			name: "a benchmark with nothing to judge", old: a + series("B", "%s x", "1 1"), new: a + series("B", "%s x", "2 2"),
			code: exitInconclusive, verdicts: []string{"A sec/op: no worse", "B x: not judged"}, says: "Unit x better=",
		},
		{
			name: "head drops -benchmem", old: benchSamples("A", 100, "0 allocs/op"), new: a,
			code: exitInconclusive, verdicts: []string{"A sec/op: no worse", "A allocs/op: not judged"}, says: "-benchmem",
		},
		{
			name: "base skips", old: a + "--- SKIP: BenchmarkB\n", new: a + b,
			code: exitInconclusive, verdicts: []string{"A sec/op: no worse", "B: not judged"}, says: "Base skips B",
		},
		{
			name: "head skips", old: a + b, new: a + "--- SKIP: BenchmarkB\n",
			code: exitInconclusive, verdicts: []string{"A sec/op: no worse", "B: not judged"}, says: "Head skips B",
		},
		{
			name: "a benchmark prints dots", old: a + dotted(benchSamples("B", 100, "1 allocs/op")),
			new:  a + dotted(benchSamples("B", 100, "20 allocs/op")),
			code: exitNegative, verdicts: []string{"A sec/op: no worse", "B sec/op: no worse", "B allocs/op: regression"},
		},
		{
			name: "a result is lost", old: a + b, new: a + ".BenchmarkB-2 \t...\nPASS\n",
			code: exitError, says: "new.txt:11: the result of BenchmarkB-2",
		},
		{
			name: "two configurations", old: "variant: x\n" + a + "variant: y\n" + a,
			new:  "variant: x\n" + a + "variant: y\n" + benchSamples("A", 200, ""),
			code: exitNegative, verdicts: []string{"A/variant=x sec/op: no worse", "A/variant=y sec/op: regression"},
		},
		{
			name: "two dates", old: "date: 1\n" + a + "date: 2\n" + a, new: "date: 3\n" + slowA + "date: 4\n" + slowA,
			code: exitNegative, verdicts: []string{"A sec/op: regression"},
		},
		{
			name: "one name in a package and its tests", old: a + b + a + "PASS\n", new: a + b + slowA + "PASS\n",
			code:     exitNegative,
			verdicts: []string{"A/declaration=1 sec/op: no worse", "B sec/op: no worse", "A/declaration=2 sec/op: regression"},
		},
		{
			name: "head declares a name again", old: a + b + "PASS\n", new: a + a + b + "PASS\n",
			code: exitError, says: "new.txt has BenchmarkA-2 twice in one run",
		},
		{
			name: "single samples", old: "BenchmarkA 1 1 ns/op\n", new: "BenchmarkA 1 9 ns/op\n",
			code: exitError, verdicts: []string{"A sec/op: not judged"}, says: "-count 10",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if strings.HasPrefix(c.new, "cpu: ") {
				saveRuns(t, benchHeader+c.old, strings.Replace(benchHeader, "cpu: First", "", 1)+c.new)
			} else {
				saveRuns(t, benchHeader+c.old, benchHeader+c.new)
			}
			got := compareSaved(t)
			if got.code != c.code || !strings.Contains(got.stdout+got.stderr, c.says) {
				t.Errorf("want exit %d and %q, got %d:\n%s%s", c.code, c.says, got.code, got.stdout, got.stderr)
			}
			saysPassed, saysInconclusive := strings.Contains(got.stdout, "No regression found"), strings.HasPrefix(got.stdout, "Inconclusive")
			if saysPassed != (c.code == exitSuccess) || saysInconclusive != (c.code == exitInconclusive) {
				t.Errorf("exit %d comes with\n%s", got.code, got.stdout)
			}
			got = compareSaved(t, "--json")
			if verdicts := verdictsOf(t, got.stdout); got.code != c.code || !slices.Equal(verdicts, c.verdicts) {
				t.Errorf("--json: exit %d and %q, want %q", got.code, verdicts, c.verdicts)
			}
		})
	}
}

func TestCompareFilesAsPeopleSaveThem(t *testing.T) {
	old, clean := benchHeader+benchSamples("A", 100, "0 allocs/op"), benchHeader+benchSamples("A", 120, "0 allocs/op")
	saveRuns(t, old, clean)
	want := compareSaved(t)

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
		if got := compareSaved(t); got != want || got.code != exitNegative {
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
	if got := compareSaved(t); got.code != exitNegative || !strings.Contains(got.stdout, "A/package=two") {
		t.Errorf("got %+v", got)
	}
	saveRuns(t, benchHeader+run("one", 100), run("one", 100))
	if got := compareSaved(t); got.code != exitError || !strings.Contains(got.stderr, `"pkg: example"`) {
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
			if compareSaved(t).code == exitNegative {
				alarms++
			}
		}
		t.Logf("%d samples: %d alarms in %d runs", samples, alarms, runs)
		if alarms > runs/20 {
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
	got := compareSaved(t, "--out", "out")
	data, _ := os.ReadFile("out/summary.md")
	summary := string(data)
	if !strings.HasPrefix(got.stdout, "Regression found: 250 regressions, 250 no worse.") || strings.Count(got.stdout, "sec/op") != 250 {
		t.Errorf("got %.300s", got.stdout)
	}
	if !strings.HasPrefix(summary, "## Regression found") || !strings.Contains(summary, "230 more rows") || len(summary) > 4000 {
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
