package cli

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	savedRun    = "BenchmarkA/m=1 1 5 ns/op\nBenchmarkA/m=1 1 5 ns/op\nBenchmarkA/m=2 1 6 ns/op\nBenchmarkA/m=2 1 6 ns/op\n"
	smallEval   = "eval --alphabet 4 --length 4 --count 5,9 --erased 1 --trials 10 --model ml"
	digitPixels = 64
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func putFile(t *testing.T, path, text string) {
	t.Helper()
	succeed(t, os.MkdirAll(filepath.Dir(path), 0o777))
	succeed(t, os.WriteFile(path, []byte(text), 0o666))
}

func wantSuccess(t *testing.T, stdin, args string) {
	t.Helper()
	if got := mlam(t, stdin, strings.Fields(args)...); got.code != exitSuccess {
		t.Fatalf("%s: got %+v", args, got)
	}
}

// inFolderOfInputs moves the test to a folder with run.txt, and two images each in stored and qb.
func inFolderOfInputs(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	putFile(t, "run.txt", savedRun)
	unknown := strings.Repeat("?", digitPixels-8)
	wantSuccess(t, "", "recall --words digits --out stored 00011000"+unknown+" 00111100"+unknown)
	wantSuccess(t, "", "recall --words digits --out qb 00001100"+unknown+" 00110000"+unknown)
}

// snapshot returns every path below the current folder, with its type and its text.
func snapshot(t *testing.T) map[string]string {
	t.Helper()
	texts := map[string]string{}
	succeed(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path) // a folder has none
		texts[path] = fmt.Sprint(entry.Type(), string(data))
		return err
	}))
	return texts
}

// wantRefused runs a command that must name a file and a way out, print no result and change nothing.
func wantRefused(t *testing.T, stdin io.Reader, args, file string) {
	t.Helper()
	before := snapshot(t)
	var stdout, stderr strings.Builder
	code := Run(t.Context(), strings.Fields(args), stdin, &stdout, &stderr)
	said := filepath.ToSlash(stderr.String())
	if code != exitError || stdout.Len() > 0 || !strings.Contains(said, file) || !strings.Contains(said, "another folder") {
		t.Errorf("%s: exit %d, want %s refused\n%s%s", args, code, file, &stdout, said)
	}
	if !cmp.Equal(before, snapshot(t)) {
		t.Errorf("%s changed the files", args)
	}
}

func TestOutReplacesOnlyWhatMlamWrote(t *testing.T) {
	unrelated := []string{"out/notes.md", "out/README.md", "out/data.csv", "out/figures/mine.svg", "out/eval-x.svg", "out/glyph.svg"}
	for _, c := range []struct{ args, file string }{
		{args: "report run.txt --out out", file: "out/report.md"},
		{args: "report run.txt --json --out out", file: "out/figures/time-against-words-stored.svg"},
		{args: "compare --files run.txt run.txt --out out", file: "out/summary.md"},
		{args: smallEval + " --json --out out", file: "out/eval.csv"},
		{args: smallEval + " --out out", file: "out/eval-2-memory.svg"},
		{args: "reproduce --only magnet --out out", file: "out/magnet.csv"},
		{args: "recall --words digits --out out qb/1.png qb/2.png", file: "out/2.png"},
		{args: "recall --words digits --out out/a.png qb/1.png", file: "out/a.png"},
	} {
		t.Run(c.file, func(t *testing.T) {
			inFolderOfInputs(t)
			for _, path := range append(unrelated, c.file) {
				putFile(t, path, "mine")
			}
			wantRefused(t, nil, c.args, c.file)

			succeed(t, os.Remove(c.file))
			wantSuccess(t, "", c.args)
			wantSuccess(t, "", c.args)
			for _, path := range unrelated {
				if kept, _ := os.ReadFile(path); string(kept) != "mine" {
					t.Errorf("%s is now %q", path, kept)
				}
			}

			succeed(t, os.Rename(c.file, "moved"))
			putFile(t, c.file, "edited")
			wantRefused(t, nil, c.args, c.file)

			succeed(t, os.Remove(c.file))
			moved, _ := filepath.Abs("moved")
			if err := os.Symlink(moved, c.file); err != nil {
				t.Skip(err)
			}
			wantRefused(t, nil, c.args, c.file)
		})
	}
}

func TestReproduceKeepsAUsersReadme(t *testing.T) {
	t.Chdir(t.TempDir())
	putFile(t, "README.md", "mine")
	wantRefused(t, nil, "reproduce --out .", "README.md")
}

func TestOutNeverReplacesAnInput(t *testing.T) {
	inFolderOfInputs(t)
	putFile(t, "eval.csv", "a,b\nc,d\n")
	putFile(t, "head.txt", savedRun)
	wantSuccess(t, "", "compare --files run.txt run.txt --out out")
	wantSuccess(t, "", smallEval+" --out out")
	succeed(t, os.Link("out/base.txt", "hard.txt"))
	succeed(t, os.Link("stored/1.png", "hard.png"))
	for args, file := range map[string]string{
		"eval --words eval.csv --erased 1 --model ml --out .":         "eval.csv",
		"eval --words out/eval.csv --erased 1 --model ml --out out":   "out/eval.csv",
		"compare --files head.txt run.txt --out .":                    "head.txt",
		"compare --files out/base.txt out/head.txt --out out":         "out/base.txt",
		"compare --files hard.txt run.txt --out qb/../out":            "out/base.txt",
		"recall --words stored --out stored qb/1.png":                 "stored/1.png",
		"recall --words digits --out stored hard.png qb/1.png":        "stored/1.png",
		"recall --words stored/2.png --out stored/2.png stored/1.png": "stored/2.png",
	} {
		wantRefused(t, nil, args, file+", which is an input")
	}
	wantRefused(t, strings.NewReader("hard.png\nqb/1.png\n"), "recall --words digits --out qb", "qb/1.png, which is an input")

	stdin, err := os.Open("qb/1.png")
	succeed(t, err)
	defer stdin.Close()
	wantRefused(t, stdin, "recall --words digits --out qb/1.png", "qb/1.png, which is an input")
}

func TestRecallKeepsAFileThatALaterLineNames(t *testing.T) {
	inFolderOfInputs(t)
	succeed(t, os.Link("stored/2.png", "new.png"))
	succeed(t, os.Link("qb/1.png", "later.png"))
	before := snapshot(t)
	stdin, questions := io.Pipe()
	defer questions.Close()
	answers, stdout := io.Pipe()
	exit := make(chan int)
	go func() {
		code := Run(t.Context(), strings.Fields("recall --words stored --out qb"), stdin, stdout, io.Discard)
		stdout.Close()
		exit <- code
	}()
	replies := bufio.NewScanner(answers)
	ask := func(query string) bool {
		fmt.Fprintln(questions, query)
		return replies.Scan()
	}
	if !ask("stored/1.png") || !ask("new.png") {
		t.Fatal("a line got no answer")
	}
	if _, err := os.Stat("qb/new.png"); err != nil {
		t.Errorf("a new image did not come with its answer: %v", err)
	}
	answered := ask("later.png")
	questions.Close()
	if code, path := <-exit, filepath.Join("qb", "1.png"); answered || code != exitError || snapshot(t)[path] != before[path] {
		t.Errorf("exit %d: want the last line refused, and %s as it was", code, path)
	}

	wantSuccess(t, "stored/1.png\nnew.png\n", "recall --words stored --out qb")
	if after := snapshot(t); after[filepath.Join("qb", "1.png")] != after[filepath.Join("stored", "1.png")] {
		t.Error("the end of the input did not replace the image")
	}
}
