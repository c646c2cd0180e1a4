package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mlam/mlam/impls/catalog"
)

func TestNumberList(t *testing.T) {
	for text, want := range map[string]string{
		"3": "3", "1, 2,5": "1,2,5", "0..2": "0,1,2", "1-3": "1,2,3", "010": "10", "1e3..3500:1e3": "1000,2000,3000",
		"1.5e4": "15000", "10..1e3:x10,7": "10,100,1000,7", "9223372036854775806..9223372036854775807:5": "9223372036854775806",
		"": "", "-1": "", "1.5": "", "3..1": "", "1..3:0": "", "0..8:x2": "", "1..8:x1": "", "1e19": "", "1..1e15": "", "1,,2": "",
	} {
		var list numberList
		got := ""
		if list.Set(text) == nil {
			got = list.String()
		}
		if got != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
}

func TestTheoryKeepsTinyValuesInJSON(t *testing.T) {
	got := mlam(t, "", strings.Fields("theory --alphabet 65536 --length 256 --count 1e15 --erased 1 --json")...)
	if !regexp.MustCompile(`"error":3\.13748073\d*e-1214,`).MatchString(got.stdout) {
		t.Errorf("got %+v", got)
	}
}

func TestEvalLinesConcatenate(t *testing.T) {
	lines := func(counts string) string {
		got := mlam(t, "", strings.Fields("eval --alphabet 8 --length 4 --erased 1..2 --trials 200 --json --count "+counts)...)
		return regexp.MustCompile(`"ns_per_query":[^,]*`).ReplaceAllString(got.stdout, "")
	}
	if whole := lines("5,50"); strings.Count(whole, "\n") != 2*2*len(catalog.Models()) || whole != lines("5")+lines("50") {
		t.Errorf("one run gives\n%s", whole)
	}
}

func TestEvalPlotsASweep(t *testing.T) {
	dir := t.TempDir()
	const line = "eval --alphabet 2 --length 32 --count 4 --flipped 1..3 --trials 50 --model hopfield:self=true,steps=5 --out"
	got := mlam(t, "", append(strings.Fields(line), dir)...)
	if _, err := os.Stat(filepath.Join(dir, "eval-1-error.svg")); err != nil || strings.Count(got.stdout, "hopfield:self=true,steps=5") != 3 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTheoryAndEvalNameBadInput(t *testing.T) {
	for line, cause := range map[string]string{
		"theory --alphabet 2 --length 3 --count 8,9 --erased 1":              "only 8 words",
		"theory --alphabet 2 --length 3 --count 2 --erased 4":                "cannot erase 4",
		"theory --alphabet 2 --length 3 --count 2":                           "--erased is missing",
		"theory --alphabet 2 --length 3 --count 2 --erased 1 --target 2":     "target",
		"eval --alphabet 2 --length 3 --erased 1":                            "--count",
		"eval --alphabet 2 --length 3 --count 2":                             "erased",
		"eval --alphabet 2 --length 3 --count 2 --erased 1 --trials 0":       "--trials",
		"eval --alphabet 2 --length 3 --count 2 --erased 1 --impl quick":     "naive",
		"eval --alphabet 2 --length 3 --count 2 --erased 1 --out eval.go/in": "cannot write",
	} {
		if got := mlam(t, "", strings.Fields(line)...); got.code != exitError || got.stdout != "" || !strings.Contains(got.stderr, cause) {
			t.Errorf("%s: got %+v, want %q", line, got, cause)
		}
	}
}
