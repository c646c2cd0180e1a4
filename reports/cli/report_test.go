package cli

import (
	"os"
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
		{args: "old.txt", code: exitSuccess, says: " 30× "},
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
		if page, err := os.ReadFile(name); !strings.Contains(string(page), "30×") {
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
		"report.html": `<img alt="Word error`, "report.md": "ML floor", "figures/evaluation-1.svg": "stored words",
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
