package compare

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mlam/mlam/reports/internal/compare/gomodule"
	"github.com/mlam/mlam/reports/internal/compare/verdict"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
)

// subject reports a time of its own choosing, so that no test depends on the
// machine. The file "names" lists its sub-benchmarks and their times.
const subject = `package example

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

func BenchmarkWork(b *testing.B) {
	names, _ := os.ReadFile("names")
	for line := range strings.Lines(string(names)) {
		var name string
		var ns float64
		fmt.Sscan(line, &name, &ns)
		b.Run(name, func(b *testing.B) {
			os.WriteFile("litter", nil, 0o666)
			os.WriteFile(os.TempDir()+"/litter", nil, 0o666)
			switch name {
			case "fails":
				b.Fatal("wrong answer")
			case "panics":
				panic("out of range")
			case "fails-later":
				if b.N > 1 {
					b.Fatal("wrong second answer")
				}
			case "exits":
				os.Exit(0)
			case "hangs":
				os.WriteFile(os.Getenv("HANGING"), nil, 0o666)
				time.Sleep(time.Hour)
			}
			b.ReportMetric(ns, "ns/op")
			b.ReportMetric(0, "B/op")
			b.ReportMetric(0, "allocs/op")
		})
	}
}
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func git(t *testing.T, dir gomodule.Dir, args ...string) {
	t.Helper()
	_, err := dir.Git(args...)
	must(t, err)
}

// newModule commits files, and checks at the end of the test that no temporary file is left.
func newModule(t *testing.T, files map[string]string) gomodule.Dir {
	t.Helper()
	dir, err := gomodule.Create(filepath.Join(t.TempDir(), "a module"), files)
	must(t, err)
	t.Setenv("GOARCH", "") // under an emulator, build for the real machine
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	t.Setenv("TMP", temporary)
	t.Cleanup(func() {
		if left, _ := os.ReadDir(temporary); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})
	return dir
}

var limits = verdict.Limits{Threshold: 0.05, Doubt: 0.25}

func options(dir gomodule.Dir) Options {
	return Options{
		Dir: string(dir), Base: "main", Packages: []string{"./..."}, Bench: ".", Limits: limits,
		SampleTime: time.Nanosecond, Budget: time.Hour, Timeout: time.Hour, Progress: func(string, int, int) {},
	}
}

// contents returns every file under dir, those of git included.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(data)
		return err
	}))
	return files
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

func TestWorkingTreeAgainstACommit(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds and times a module")
	}
	dir := newModule(t, map[string]string{
		"sub/work_test.go": strings.Replace(subject, `"fmt"`, `"fmt"; _ "outside"`, 1),
		"sub/names":        "a+(b|c)/n=10 100\na+(b|c)/n=1 100\ngone 1\n",
		"go.mod":           "module example\n\ngo 1.26\n\nrequire outside v0.0.0\n\nreplace outside => ../outside\n",
		".gitattributes":   "names export-ignore\n",
		"deleted.txt":      "",
	})
	must(t, dir.Write(map[string]string{"../outside/go.mod": "module outside\n", "../outside/outside.go": "package outside\n"}))
	must(t, dir.Write(map[string]string{"sub/names": "a+(b|c)/n=1 110\na+(b|c)/n=10 102\nnew 1\n"}))
	must(t, os.Remove(filepath.Join(string(dir), "deleted.txt")))
	must(t, os.Rename(filepath.Join(string(dir), "sub", "work_test.go"), filepath.Join(string(dir), "sub", "untracked_test.go")))
	before := contents(t, string(dir))

	o := options(dir)
	o.Dir = filepath.Join(o.Dir, "sub")
	comparison, err := Run(t.Context(), o)
	must(t, err)

	var got []string
	for _, row := range comparison.Rows {
		if !row.Exact {
			got = append(got, row.Name+" "+string(row.Verdict))
		}
	}
	slices.Sort(got)
	want := []string{"Work/a+(b|c)/n=1 regression", "Work/a+(b|c)/n=10 no worse", "Work/gone removed", "Work/new added"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if base, head := comparison.Base.Value("commit"), comparison.Head.Value("commit"); head != base+"-dirty" {
		t.Errorf("commits are %q and %q", base, head)
	}
	if diff := cmp.Diff(before, contents(t, string(dir))); diff != "" {
		t.Errorf("the repository changed:\n%s", diff)
	}
	if again := verdict.Judge(reread(t, comparison.Base), reread(t, comparison.Head), o.Limits); !slices.Equal(again.Rows, comparison.Rows) {
		t.Errorf("the saved files give %+v, not %+v", again.Rows, comparison.Rows)
	}
}

func reread(t *testing.T, file *benchfile.File) *benchfile.File {
	t.Helper()
	file, err := benchfile.Parse(file.Path, string(file.Format()))
	must(t, err)
	return file
}

func TestMissingRevision(t *testing.T) {
	dir := newModule(t, nil)
	git(t, dir, "branch", "other")
	must(t, dir.Commit(nil))
	git(t, dir, "clone", "--no-local", ".", "../full")
	git(t, dir, "clone", "--no-local", "--depth=1", ".", "../shallow")
	for _, c := range []struct{ clone, revision, want string }{
		{clone: "full", revision: "nowhere", want: `"nowhere" does not exist`},
		{clone: "full", revision: "other", want: `"origin/other" does`},
		{clone: "full", revision: "go.mod", want: "--files"},
		{clone: "shallow", revision: "main~1", want: "shallow clone"},
	} {
		o := options(gomodule.Dir(filepath.Join(string(dir), "..", c.clone)))
		o.Base = c.revision
		_, err := Run(t.Context(), o)
		wantError(t, err, c.want)
	}
}

func TestSideThatDoesNotCompile(t *testing.T) {
	dir := newModule(t, map[string]string{"work_test.go": subject + "var _ = missing\n"})
	must(t, dir.Write(map[string]string{"work_test.go": subject}))
	_, err := Run(t.Context(), options(dir))
	wantError(t, err, "base (main): does not compile", "work_test.go", "undefined: missing")
}

// newChangedModule has the subject, with a head whose test binary differs.
func newChangedModule(t *testing.T, names string) gomodule.Dir {
	t.Helper()
	dir := newModule(t, map[string]string{"work_test.go": subject, "names": names})
	must(t, dir.Write(map[string]string{"work_test.go": "\n" + subject}))
	return dir
}

func TestMisbehavingBenchmarks(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds and times a module")
	}
	o := options(newChangedModule(t, "fine 1\nfails 1\nlater 1\npanics 1\nhangs 1\nexits 1\nfails-later 1\n"))
	run := func(pattern string) error {
		o.Bench = pattern
		_, err := Run(t.Context(), o)
		return err
	}
	wantError(t, run("/fine|/fails$|/^later"), "BenchmarkWork/fails in example failed", "wrong answer")
	wantError(t, run("/fine|/panics"), "BenchmarkWork/panics in example failed", "panic: out of range")
	wantError(t, run("/fine|/exits"), "BenchmarkWork/exits in example failed", "os.Exit(0)")
	wantError(t, run("/fails-later"), "BenchmarkWork/fails-later in example failed", "wrong second answer")
	wantError(t, run("Nothing"), `no benchmark matches --bench "Nothing"`)
	wantError(t, run("("), "invalid regexp")

	// A slow machine may need longer to reach the benchmark at all.
	for o.Timeout = 500 * time.Millisecond; ; o.Timeout *= 2 {
		if err := run("/fine|/hangs"); strings.Contains(err.Error(), "BenchmarkWork/hangs in example hangs") {
			break
		} else if o.Timeout > 20*time.Second {
			t.Fatal(err)
		}
	}
}

// Only one process at a time can run this package, as if it listened on a fixed port.
const exclusive = `package example

import (
	"os"
	"testing"
)

func TestMain(m *testing.M) {
	if err := os.Mkdir(os.Getenv("LOCK"), 0o777); err != nil {
		panic(err)
	}
	defer os.Remove(os.Getenv("LOCK"))
	m.Run()
}

var sink []byte

func BenchmarkAllocate(b *testing.B) {
	for b.Loop() {
		for range 1 {
			sink = make([]byte, 64)
		}
	}
}
`

func TestSidesThatCannotRunTogetherRunApart(t *testing.T) {
	t.Setenv("LOCK", filepath.Join(t.TempDir(), "lock"))
	dir := newModule(t, map[string]string{"a_test.go": exclusive})
	must(t, dir.Write(map[string]string{"a_test.go": strings.Replace(exclusive, "range 1", "range 5", 1)}))
	o := options(dir)
	o.Budget = time.Millisecond
	comparison, err := Run(t.Context(), o)
	must(t, err)
	text := comparison.Text()
	if !regexp.MustCompile(`regression +Allocate +allocs/op +1 +5 `).MatchString(text) || !strings.Contains(text, "fresh process") {
		t.Errorf("got\n%s", text)
	}
}

func TestInterruptionLeavesNothing(t *testing.T) {
	hanging := filepath.Join(t.TempDir(), "hanging")
	t.Setenv("HANGING", hanging)
	dir := newChangedModule(t, "hangs 1\n")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	go func() {
		for _, err := os.Stat(hanging); err != nil && ctx.Err() == nil; _, err = os.Stat(hanging) {
			time.Sleep(10 * time.Millisecond)
		}
		interrupt()
	}()
	if _, err := Run(ctx, options(dir)); err == nil || ctx.Err() == nil {
		t.Errorf("got %v before the interruption", err)
	}
}
