package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// exampleCommand writes the manual's NumPy network with some text replaced, and returns its command line.
func exampleCommand(t *testing.T, replacements ...string) string {
	t.Helper()
	python := os.Getenv("MLAM_PYTHON")
	if python == "" {
		t.Skip("set MLAM_PYTHON to a Python that has NumPy")
	}
	source, err := os.ReadFile(filepath.Join(root, "impls", "external", "hopfield.py"))
	if err != nil {
		t.Fatal(err)
	}
	changed := strings.NewReplacer(replacements...).Replace(string(source))
	if len(replacements) > 0 && changed == string(source) {
		t.Fatalf("hopfield.py no longer has %q", replacements[0])
	}
	path := filepath.Join(t.TempDir(), "mine.py")
	if err := os.WriteFile(path, []byte(changed), 0o600); err != nil {
		t.Fatal(err)
	}
	return python + " '" + path + "'"
}

func TestPythonExamplePassesAndRaces(t *testing.T) {
	command := exampleCommand(t)
	install(t)
	for _, c := range []struct {
		args []string
		want string
	}{
		{args: []string{"mlam", "check", "--model", "hopfield", "--exact-ties", "--exec", command}, want: " 0 broken"},
		{
			args: append(strings.Fields("mlam eval --alphabet 2 --length 64 --count 4 --flipped 6 --trials 500 --model ml --exec"), command),
			want: " own",
		},
		{
			args: []string{"make", "-C", root, "bench", "MODEL=hopfield", "EXEC=" + command, "FLAGS=-benchtime 1x -count 1", "OUT=" + t.TempDir()},
			want: "own clock: Batch of exec, Retrieve of exec",
		},
	} {
		out, err := exec.CommandContext(t.Context(), c.args[0], c.args[1:]...).CombinedOutput()
		if err != nil || !strings.Contains(string(out), c.want) {
			t.Errorf("%q gave %v, want %q in:\n%s", c.args, err, c.want, out)
		}
	}
}

var shrunkSet = regexp.MustCompile(`set: +A=\d+ n=(\d+) m=(\d+)`)

func TestPythonFaultsAreCaughtAndShrunk(t *testing.T) {
	const learning = "        weights = patterns.T @ patterns\n"
	for _, c := range []struct {
		name, law  string
		old, fault string
		maxSymbols int // of the shrunk set
	}{
		{name: "sign(0)", law: "FixedPoint", old: "weights >= 0", fault: "weights > 0", maxSymbols: 2},
		{name: "kept diagonal", law: "SettlesAsDefined", old: "np.fill_diagonal(weights, 0)", fault: "pass", maxSymbols: 2},
		{
			name: "int8 sum", law: "LargeSets", maxSymbols: 128 * 16, // no fewer words can overflow
			old: learning, fault: "        weights = patterns.astype(np.int8).T @ patterns.astype(np.int8)\n",
		},
		{
			name: "stale state", law: "SetsKeptApart", maxSymbols: 12,
			old: learning, fault: "        stale = globals().get('weights', np.zeros(0))\n" + learning +
				"        weights += stale if stale.shape == weights.shape else 0\n",
		},
		{name: "transposed batch", law: "Batch", old: "settle(queries)", fault: "settle(queries).T.reshape(queries.shape)", maxSymbols: 4},
	} {
		t.Run(c.name, func(t *testing.T) {
			command := exampleCommand(t, c.old, c.fault)
			install(t)
			out, _ := exec.CommandContext(t.Context(), "mlam", "check", "--model=hopfield", "--exec", command, "--law", c.law, "--json").Output()
			var record struct{ Failure, Replay string }
			if err := json.Unmarshal(out, &record); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			t.Log(record.Failure)
			size := shrunkSet.FindStringSubmatch(record.Failure)
			if size == nil {
				t.Fatalf("it was not caught: %s", out)
			}
			length, _ := strconv.Atoi(size[1])
			count, _ := strconv.Atoi(size[2])
			if length*count > c.maxSymbols {
				t.Errorf("the set has %d symbols, want at most %d", length*count, c.maxSymbols)
			}
			replay := exec.CommandContext(t.Context(), "sh", "-c", record.Replay)
			out, _ = replay.CombinedOutput()
			if replay.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), c.law+" is broken") {
				t.Errorf("%s gave:\n%s", record.Replay, out)
			}
		})
	}
}
