package cli

import (
	"encoding/json"
	"runtime"
	"strings"
	"testing"
)

func checkRecords(t *testing.T, stdout string) map[string]checkRecord {
	t.Helper()
	records := map[string]checkRecord{}
	for line := range strings.Lines(stdout) {
		var record checkRecord
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatalf("%v: %s", err, line)
		}
		records[record.Law] = record
	}
	return records
}

func TestCheckOfAnImplementation(t *testing.T) {
	got := mlam(t, "", "check", "--model", "gbnn", "--law", "WellFormed,SameAsNaive", "--cases", "10", "--json")
	records := checkRecords(t, got.stdout)
	asWanted := records["WellFormed"].Verdict == lawHolds && records["SameAsNaive"].Verdict == lawSkipped
	if got.code != exitSuccess || len(records) != 2 || !asWanted {
		t.Errorf("got %+v", got)
	}
}

func TestCheckRefusesBadFlags(t *testing.T) {
	for args, want := range map[string]string{
		"--impl naive":                       "--model",
		"--model lm":                         "choose from ml",
		"--model ml --impl fast":             "choose from naive",
		"--model ml --impl naive --exec cat": "one --exec, or --impl",
		"--model ml --exec=":                 "--exec is empty",
		"--model ml --law Nope":              "choose from Builds",
		"--model ml --seed 0":                "--seed is 0",
		"--model ml --cases 0":               "--cases is 0",
		"--model ml --timeout 0":             "--timeout is 0s",
	} {
		got := mlam(t, "", strings.Fields("check "+args)...)
		if got.code != exitError || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: got %+v, want %q", args, got, want)
		}
	}
}

// echoProgram answers each query with itself.
const echoProgram = `while read -r line; do case $line in *store*) echo '{}' ;; *) echo "{\"answers\":${line#*'"queries":'}" ;; esac; done`

func needShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the program is a script for a POSIX shell")
	}
}

func TestCheckOfAProgram(t *testing.T) {
	needShell(t)
	got := mlam(t, "", "check", "--model", "ml", "--exec", echoProgram, "--law", "NoErasureNoError,NoMatchIffEmpty,InPlace", "--json")
	records := checkRecords(t, got.stdout)
	for law, want := range map[string]string{"NoErasureNoError": lawHolds, "NoMatchIffEmpty": lawBroken, "InPlace": lawSkipped} {
		if records[law].Verdict != want {
			t.Errorf("%s: got %+v, want %s", law, records[law], want)
		}
	}
	if got.code != exitNegative || !strings.Contains(records["NoMatchIffEmpty"].Failure, "A=2 n=1 m=1\n") {
		t.Errorf("got %+v, want exit 1 and a set of one bit", got)
	}
}

func TestCheckOfAProgramThatFails(t *testing.T) {
	needShell(t)
	got := mlam(t, "", "check", "--model", "any", "--exec", "echo no numpy >&2")
	if got.code != exitError || got.stdout != "" || !strings.Contains(got.stderr, "lines:\n    no numpy") {
		t.Errorf("one that never starts: got %+v", got)
	}
	hangsOnOtherSets := strings.Replace(echoProgram, "*store*)", `*'"length":8,'*) echo '{}' ;; *store*) sleep 60;`, 1)
	got = mlam(t, "", "check", "--model", "any", "--exec", hangsOnOtherSets, "--timeout", "500ms")
	if got.code != exitNegative || !strings.Contains(got.stdout, "it hangs") || !strings.Contains(got.stdout, "0 held, 1 broken") {
		t.Errorf("one that hangs later: got %+v", got)
	}
}

func TestEvalAndCapacityOfAProgram(t *testing.T) {
	needShell(t)
	sized := strings.Replace(echoProgram, "'{}'", `'{"bytes":72,"model_bits":5}'`, 1)
	timed := strings.Replace(sized, `{\"answers`, `{\"seconds\":1,\"answers`, 1)
	for args, want := range map[string][]string{
		"eval --count 4 --trials 16 --sets 2": {`"error":0,`, `"ns_per_query":142857142.9,`},
		"capacity --max-count 4":              {`"capacity":4,`},
	} {
		flags := strings.Fields(args + " --alphabet 2 --length 8 --erased 0 --model ml --json")
		got := mlam(t, "", append(flags, "--exec", sized, "--exec", timed)...)
		lines := strings.Split(got.stdout, "\n")
		if got.code != exitSuccess || len(lines) != 4 || !strings.Contains(lines[1], `"clock":"wall"`) {
			t.Fatalf("%s: got %+v", args, got)
		}
		for _, field := range append(want, `"model":"exec"`, `"clock":"own"`, `"bytes":72,`, `"model_bits":5`) {
			if !strings.Contains(lines[2], field) {
				t.Errorf("%s: %s lacks %s", args, lines[2], field)
			}
		}
	}
}
