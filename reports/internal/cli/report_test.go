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
		{"old.txt", exitSuccess, " 30× "},
		{"old.txt --json", exitSuccess, `"baseline":"naive","speedup":`},
		{"old.txt --out out", exitSuccess, "report.html"},
		{"old.txt --out new.txt", exitError, "cannot write to new.txt"},
		{"old.txt new.txt", exitError, "new.txt holds no benchmark results"},
		{"absent.txt", exitError, "absent.txt"},
		{"", exitError, "at least one file"},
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
