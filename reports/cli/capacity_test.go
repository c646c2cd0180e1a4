package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/mlam/mlam/reports/eval"
)

func TestCapacityOfHebbsRuleGrowsWithTheLength(t *testing.T) {
	got := mlam(t, "", strings.Fields("capacity --alphabet 2 --length 64,128,256 --flipped 10% --model hopfield --precision 0.1 --json")...)
	previous := 0
	for line := range strings.Lines(got.stdout) {
		var row eval.CapacityRow
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		overLaw := float64(row.Capacity) / row.LawCapacity.Float64()
		if row.Capacity <= previous || overLaw < 0.8 || overLaw > 1.2 || row.WordsPerNeuron != float64(row.Capacity)/float64(row.Length) {
			t.Errorf("got %s", line)
		}
		previous = row.Capacity
	}
	if got.code != exitSuccess || strings.Count(got.stdout, `"channel":"flip:10%"`) != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestCapacityNamesBadInput(t *testing.T) {
	for args, cause := range map[string]string{
		"--length 8 --erased 1":                             "--alphabet is missing",
		"--alphabet 2 --length 8 --erased 1 --count 3":      "unknown flag",
		"--alphabet 2 --length 8 --erased 1 --target 0":     "--target is 0",
		"--alphabet 2 --length 8 --erased 1 --work 0s":      "--work is 0",
		"--alphabet 2 --length 8 --erased 1 --target 1":     "target error is 1",
		"--alphabet 2 --length 64,4 --erased 5 --json":      "cannot erase 5",
		"--alphabet 2 --length 64 --channel block:2x2":      "needs images",
		"--alphabet 3 --length 8 --set sparse:2 --erased 1": "must be 2",
	} {
		got := mlam(t, "", strings.Fields("capacity "+args)...)
		if got.code != exitError || got.stdout != "" || !strings.Contains(got.stderr, cause) {
			t.Errorf("%s: got %+v, want %q", args, got, cause)
		}
	}
}
