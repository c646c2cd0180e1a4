package cli

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mlam/mlam/reports/eval"
)

func evalRows(t *testing.T, args string) eval.Rows {
	t.Helper()
	got := mlam(t, "", strings.Fields("eval --json --trials 50 "+args)...)
	rows, err := eval.Read(strings.NewReader(got.stdout))
	if err != nil || got.code != exitSuccess || len(rows) == 0 {
		t.Fatalf("%s: got %+v, %v", args, got, err)
	}
	return rows
}

func TestEvalWordsIsExact(t *testing.T) {
	inUsersFolder(t)
	for args, want := range map[string]float64{
		"english --length 5 --erased 2": 0.630962074138,
		// Only with the last letter erased are heal and head lost to heat.
		"counts.txt --length 4 --erased 1": 1.0 / 4 * (3 + 1) / 9,
		// With only the legs or only the coat shown, one of the two furry rows is lost.
		"zoo.csv --header --columns 2-4 --erased 2": 2.0 / 3 * 1 / 3,
	} {
		if row := evalRows(t, "--model ml --words "+args)[0]; !row.Exact || math.Abs(row.Error-want) > 1e-11 {
			t.Errorf("%s: got %+v, want exactly %v", args, row.Result, want)
		}
	}
}

func TestEvalWordsSaysWhyAModelIsSkipped(t *testing.T) {
	rows := evalRows(t, "--words glyphs --erased 20 --model hopfield:rule=projection --model ml --memory 32KiB")
	if len(rows) != 2 || !strings.Contains(rows[0].Skipped, "too large") || rows[1].Result == nil {
		t.Errorf("got %+v", rows)
	}
}

func TestEvalWordsKeepsTheNameAsText(t *testing.T) {
	t.Chdir(t.TempDir())
	const name = "=a&[b](c).txt"
	if err := os.WriteFile(name, []byte("abc\nabd\nbcd\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	got := mlam(t, "", "eval", "--words", name, "--erased", "1,2", "--trials", "50", "--out", "out")
	if !strings.HasPrefix(got.stdout, name) || !strings.Contains(got.stdout, "not accuracy on new data") {
		t.Errorf("got %+v", got)
	}
	for file, want := range map[string]string{"eval.csv": ",'=a&", "eval.md": `=a\&\[b\](c)`, "eval-1-error.svg": "=a&amp;"} {
		text, err := os.ReadFile(filepath.Join("out", file))
		if err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %s (error %v)", file, want, err)
		}
	}
}

func TestEvalWordsRefusals(t *testing.T) {
	inUsersFolder(t)
	for args, want := range map[string]string{
		"--words counts.txt":                         "choose one of [2 4] with --length",
		"--words counts.txt --length 3":              "no word of length 3",
		"--words counts.txt --length 2 --erased 3":   "cannot erase 3",
		"--words counts.txt --set sparse:2":          "cannot go with --words",
		"--alphabet 2 --length 3 --count 2 --header": "need --words",
	} {
		got := mlam(t, "", strings.Fields("eval --erased 1 "+args)...)
		if got.code != exitError || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: got %+v, want %s", args, got, want)
		}
	}
}
