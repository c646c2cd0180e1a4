package cli

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReport(t *testing.T) {
	saveRuns(t, benchSamples("A/impl=naive", 300, "")+benchSamples("A/impl=mine", 10, ""), "no results\n")
	for _, c := range []struct {
		args string
		code int
		says string
	}{
		{args: "old.txt", code: exitSuccess, says: " 30.0× faster"},
		{args: "old.txt --json", code: exitSuccess, says: `"baseline":"naive","speedup":`},
		{args: "old.txt --out out", code: exitSuccess, says: "report.html"},
		{args: "old.txt --out new.txt", code: exitError, says: "cannot write to new.txt"},
		{args: "old.txt new.txt", code: exitError, says: "new.txt holds no benchmark results"},
		{args: "absent.txt", code: exitError, says: "absent.txt"},
		{args: "", code: exitError, says: "at least one file"},
	} {
		if got := mlam(t, "", strings.Fields("report "+c.args)...); got.code != c.code || !strings.Contains(got.stdout+got.stderr, c.says) {
			t.Errorf("%s: got %+v, want %q", c.args, got, c.says)
		}
	}
	for _, name := range []string{"out/report.html", "out/report.md"} {
		if page, err := os.ReadFile(name); !strings.Contains(string(page), "30.0×") {
			t.Errorf("%s lacks the speed-up: %v", name, err)
		}
	}
}

func TestReportPlotsTheLinesOfSeparateEvaluations(t *testing.T) {
	point := func(count string) string {
		return mlam(t, "", strings.Fields("eval --alphabet 4 --length 4 --erased 2 --trials 50 --model ml --json --count "+count)...).stdout
	}
	first, second := point("10"), point("20")
	saveRuns(t, first, second)
	if got := mlam(t, "", "report", "old.txt", "new.txt", "--out", "out", "--json"); got.code != exitSuccess || got.stdout != first+second {
		t.Fatalf("got %+v, want the lines\n%s", got, first+second)
	}
	for name, want := range map[string]string{
		"report.html": `<img alt="Word error`, "report.md": "ML floor",
		"figures/word-error-uniform-a-4-n-4-erased-2.svg": "stored words",
	} {
		if text, err := os.ReadFile("out/" + name); !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q: %v", name, want, err)
		}
	}
	saveRuns(t, first+"{\"model\":", "")
	if got := mlam(t, "", "report", "old.txt"); got.code != exitError || !strings.Contains(got.stderr, "old.txt: line 2") {
		t.Errorf("a line cut short gives %+v", got)
	}
}

func TestReportRemovesOnlyItsOwnStaleFigures(t *testing.T) {
	runOf := func(models ...string) (text string) {
		for _, model := range models {
			text += benchSamples("A/model="+model+"/impl=naive", 300, "")
		}
		return text
	}
	saveRuns(t, runOf("kept", "gone", "edited"), runOf("kept"))
	wantSuccess(t, "", smallEval+" --out out")
	wantSuccess(t, "", "report old.txt --out out")
	putFile(t, "out/figures/edited-time.svg", "mine")
	putFile(t, "out/figures/mine.svg", "mine")
	wantSuccess(t, "", "report new.txt --out out --figures png")

	left, _ := filepath.Glob("out/figures/*")
	want := "out/figures/edited-time.svg out/figures/kept-time.png out/figures/mine.svg"
	if got := filepath.ToSlash(strings.Join(left, " ")); got != want {
		t.Errorf("left %s, want %s", got, want)
	}
	for name, want := range map[string]string{"figures/kept-time.png": "PNG", "report.html": "data:image/svg", "eval.csv": "model"} {
		if text, err := os.ReadFile("out/" + name); !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q: %v", name, want, err)
		}
	}
}

func TestReportReadsACompressedRun(t *testing.T) {
	t.Chdir(t.TempDir())
	var file bytes.Buffer
	compressor := gzip.NewWriter(&file)
	_, err := compressor.Write([]byte(benchSamples("A", 300, "")))
	succeed(t, errors.Join(err, compressor.Close()))
	putFile(t, "run.txt.gz", file.String())
	putFile(t, "cut.txt.gz", file.String()[:file.Len()-1])
	if got := mlam(t, "", "report", "run.txt.gz"); !strings.Contains(got.stdout, "300 ns") {
		t.Errorf("got %+v", got)
	}
	if got := mlam(t, "", "report", "cut.txt.gz"); got.code != exitError || !strings.Contains(got.stderr, "cut.txt.gz") {
		t.Errorf("a file cut short gives %+v", got)
	}
}

func TestProgressHidesResultsAndShowsWhyARunFailed(t *testing.T) {
	const header, failure = "# skipped: A: no room\ngoos: linux\n", "--- FAIL: BenchmarkB\n    b_test.go:9: why\nFAIL"
	results := benchSamples("Retrieve/model=ml/impl=trie/set=english", 300, "")
	for run, want := range map[string]string{
		header + results + failure:  "|0s, benchmark 1: Retrieve ml |--- FAIL: BenchmarkB\n|    b_test.go:9: why\n|FAIL",
		header + results + "PASS\n": "|0s, benchmark 1: Retrieve ml |",
		header:                      "|" + header,
	} {
		var terminal strings.Builder
		succeed(t, followRun(&terminal, strings.NewReader(run), 30))
		if got := strings.ReplaceAll(terminal.String(), "\r\x1b[K", "|"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCompareGivesWrongAnswersTheirTotalThoughTheBaseHasNone(t *testing.T) {
	const unit, name = "Unit wrong-answers better=lower assume=exact\n", "Retrieve/impl=trie/q=erase1"
	const total = "# wrong-answers-of: Retrieve/impl=naive/q=erase1: 64\n"
	for wrong, want := range map[string]result{
		"3": {code: exitSuccess, stdout: "No regression found"},
		"9": {code: exitNegative, stdout: "3 of ?  9 of 64"},
	} {
		saveRuns(t, unit+benchSamples(name, 300, "3 wrong-answers"), unit+total+benchSamples(name, 300, wrong+" wrong-answers"))
		if got := mlam(t, "", "compare", "--files", "old.txt", "new.txt"); got.code != want.code || !strings.Contains(got.stdout, want.stdout) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
