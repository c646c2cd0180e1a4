package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mlam/mlam/reports/internal/compare/gomodule"
)

// The subject allocates as often as package lib says, so a verdict takes no timing.
const allocating = `package app

import (
	"testing"

	"example.com/lib"
)

var sink []byte

func BenchmarkGet(b *testing.B) {
	for b.Loop() {
		for range lib.Allocations {
			sink = make([]byte, 64)
		}
	}
}
`

type files = map[string]string

func lib(allocations int) string {
	return fmt.Sprintf("package lib\n\nconst Allocations = %d\n", allocations)
}

func libModule(dir string, allocations int) files {
	return files{dir + "/go.mod": "module example.com/lib\n\ngo 1.26\n", dir + "/lib.go": lib(allocations)}
}

func app(replacement string) files {
	mod := "module example\n\ngo 1.26\n"
	if replacement != "" {
		mod += "\nrequire example.com/lib v0.0.0\n\nreplace example.com/lib => " + replacement + "\n"
	}
	return files{"go.mod": mod, "app_test.go": allocating}
}

// A tree is a user's repository, in a folder that has room beside it.
type tree struct {
	*testing.T
	gomodule.Dir
}

func (t tree) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t tree) write(sets ...files) {
	for _, set := range sets {
		t.must(t.Write(set))
	}
}

func (t tree) commit(sets ...files) {
	t.write(sets...)
	t.must(t.Commit(nil))
}

func (t tree) git(args ...string) {
	t.Helper()
	_, err := t.Git(slices.Concat([]string{"-c", "protocol.file.allow=always"}, args)...)
	t.must(err)
}

func (t tree) path(name string) string { return filepath.Join(string(t.Dir), name) }

func (t tree) link(target, name string) {
	if err := os.Symlink(target, t.path(name)); err != nil && runtime.GOOS == "windows" {
		t.Skip(err)
	}
}

// slowDown makes head allocate 20 times, in the benchmark's own file.
func (t tree) slowDown() {
	t.write(files{"app_test.go": strings.Replace(allocating, "lib.Allocations", "20 * lib.Allocations", 1)})
}

const bothModules = "go 1.26\n\nuse .\nuse "

// In each of these, go test in the tree shows 20 allocations, and at the base it shows 1.
var slowedTrees = map[string]func(t tree) (revision string){
	"an ignored go.work selects a sibling": func(t tree) string {
		t.commit(app("./pinned"), libModule("pinned", 1), libModule("lib", 1), files{".gitignore": "go.work\n"})
		t.write(files{"go.work": bothModules + "./lib\n", "lib/lib.go": lib(20)})
		return ""
	},
	"an ignored go.work selects a module outside": func(t tree) string {
		t.commit(app("./pinned"), libModule("pinned", 1), files{".gitignore": "go.work\n"})
		t.write(files{"go.work": bothModules + "../lib\n"}, libModule("../lib", 20))
		return ""
	},
	"a go.work above the repository": func(t tree) string {
		t.commit(app(""), libModule("../lib", 1), files{"../go.work": "go 1.26\n\nuse ./repo\nuse ./lib\n"})
		t.slowDown()
		return ""
	},
	"a committed go.work leads outside": func(t tree) string {
		t.commit(app(""), libModule("../lib", 1), files{"go.work": bothModules + "../lib\n"})
		t.slowDown()
		return ""
	},
	"an absolute replacement leads inside": func(t tree) string {
		t.commit(app(fmt.Sprintf("%q", t.path("lib"))), libModule("lib", 1))
		t.write(files{"lib/lib.go": lib(20)})
		return ""
	},
	"a replacement leads out and back in": func(t tree) string {
		t.link(t.path("lib"), "../alias")
		t.commit(app("../alias"), libModule("lib", 1))
		t.write(files{"lib/lib.go": lib(20)})
		return ""
	},
	"an absolute link leads inside": func(t tree) string {
		t.link(t.path("lib"), "alias")
		t.commit(app("./alias"), libModule("lib", 1))
		t.write(files{"lib/lib.go": lib(20)})
		return ""
	},
	"a relative link leads outside": func(t tree) string {
		t.link(filepath.Join("..", "lib"), "alias")
		t.commit(app("./alias"), libModule("../lib", 1))
		t.slowDown()
		return ""
	},
	"an ignored source file": func(t tree) string {
		t.commit(app("./lib"), libModule("lib", 1), files{"lib/lib.go": "package lib\n\nvar Allocations = 1\n", ".gitignore": "*_gen.go\n"})
		t.write(files{"lib/more_gen.go": "package lib\n\nfunc init() { Allocations = 20 }\n"})
		return ""
	},
	"a vendored replacement": func(t tree) string {
		t.commit(app("../lib"), libModule("../lib", 1), files{
			"vendor/example.com/lib/lib.go": lib(1),
			"vendor/modules.txt": "# example.com/lib v0.0.0 => ../lib\n## explicit; go 1.26\nexample.com/lib\n" +
				"# example.com/lib => ../lib\n",
		})
		t.write(files{"vendor/example.com/lib/lib.go": lib(20)})
		return ""
	},
	"a submodule has moved on": func(t tree) string {
		sub, err := gomodule.Create(t.path("lib"), libModule(".", 1))
		t.must(err)
		t.commit(app("./lib"))
		t.must(sub.Commit(files{"lib.go": lib(20)}))
		return ""
	},
	"head removed a submodule": func(t tree) string {
		_, err := gomodule.Create(t.path("../origin"), libModule(".", 1))
		t.must(err)
		t.git("submodule", "add", t.path("../origin"), "lib")
		t.commit(app("./lib"))
		t.git("rm", "lib")
		t.write(app("./own"), libModule("own", 20))
		return ""
	},
	"a folder became a file": func(t tree) string {
		t.commit(app("./lib"), libModule("lib", 1), files{"notes/a.txt": ""})
		t.must(os.RemoveAll(t.path("notes")))
		t.write(files{"notes": "", "lib/lib.go": lib(20)})
		return ""
	},
	"main...HEAD": func(t tree) string {
		t.commit(app("./lib"), libModule("lib", 1))
		t.git("branch", "change")
		t.commit(files{"lib/lib.go": lib(50)})
		t.git("switch", "change")
		t.commit(files{"lib/lib.go": lib(20)})
		return "main...HEAD"
	},
	"a sparse checkout": func(t tree) string {
		t.commit(app("./lib"), libModule("lib", 1), files{"hidden/app_test.go": allocating})
		t.git("sparse-checkout", "set", "lib")
		t.slowDown()
		return ""
	},
	"a benchmark prints dots": func(t tree) string {
		printing := strings.Replace(allocating, "\tfor b.Loop", "\tprint(\".\")\n\tfor b.Loop", 1)
		t.commit(app("./lib"), libModule("lib", 1), files{"app_test.go": printing})
		t.write(files{"lib/lib.go": lib(20)})
		return ""
	},
	"a benchmark asks for its own path": func(t tree) string {
		t.commit(app("./lib"), libModule("lib", 1), files{"path_test.go": `package app
			import ("os"; "runtime")
			func init() {
				_, path, _, _ := runtime.Caller(0)
				if _, err := os.Stat(path); err != nil { panic(err) }
			}`})
		t.slowDown()
		return ""
	},
}

func newTree(t *testing.T) tree {
	if testing.Short() {
		t.Skip("it builds and times a module")
	}
	t.Helper()
	if runtime.GOARCH != "amd64" && os.Getenv("GOARCH") != "" {
		t.Skip("an emulator cannot run what the go command builds")
	}
	dir, err := gomodule.Create(filepath.Join(t.TempDir(), "repo"), nil)
	if err != nil {
		t.Fatal(err)
	}
	return tree{T: t, Dir: dir}
}

// compare takes the two rounds that any budget gets.
func (t tree) compare(revision string, flags ...string) result {
	return mlam(t.T, "", slices.Concat([]string{"compare", cmp.Or(revision, "main"), "--dir", string(t.Dir), "--budget", "1ms"}, flags)...)
}

func (t tree) wantSlowdown(got result) {
	t.Helper()
	row := "regression Get allocs/op 1 20 "
	squeezed := strings.Join(strings.Fields(got.stdout), " ")
	if got.code != exitNegative || !strings.Contains(squeezed, row) || strings.Contains(got.stdout, "removed") {
		t.Errorf("want %q, got exit %d:\n%s%s", row, got.code, got.stdout, got.stderr)
	}
}

func TestCompareBuildsWhatGoTestWould(t *testing.T) {
	for name, arrange := range slowedTrees {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tree := newTree(t)
			tree.wantSlowdown(tree.compare(arrange(tree)))
		})
	}
}

func TestCompareFromAGitHook(t *testing.T) {
	tree := newTree(t)
	tree.commit(app("./lib"), libModule("lib", 1), files{"sub/a.txt": ""})
	tree.slowDown()
	t.Chdir(string(tree.Dir))
	t.Setenv("GIT_DIR", ".git")
	t.Setenv("GIT_INDEX_FILE", ".git/index")
	tree.Dir = gomodule.Dir(tree.path("sub"))
	tree.wantSlowdown(tree.compare("", "--pkg", ".."))
}

func TestCompareDoesNotPassWhatItCannotKeepApart(t *testing.T) {
	for name, c := range map[string]struct {
		arrange func(tree)
		code    int
		says    string
	}{
		"only an untracked go.work has the module": {code: exitInconclusive, says: "a change there is not measured", arrange: func(t tree) {
			t.commit(app(""), files{".gitignore": "go.work\n"})
			t.write(files{"go.work": bothModules + "../lib\n"}, libModule("../lib", 20))
		}},
		"another module leads into the tree": {code: exitError, says: "would take example.com/lib from the working tree", arrange: func(t tree) {
			t.commit(libModule("lib", 1), files{
				"go.mod": "module example\n\ngo 1.26\n\nrequire example.com/lib v0.0.0\n", "app_test.go": allocating,
				"go.work":         bothModules + "../other\n",
				"../other/go.mod": "module other\n\ngo 1.26\n\nreplace example.com/lib => ../repo/lib\n",
			})
			t.write(files{"lib/lib.go": lib(20)})
		}},
		"one name in a package and its tests": {code: exitError, says: "two benchmarks of example are named BenchmarkGet", arrange: func(t tree) {
			t.commit(app("./lib"), libModule("lib", 1), files{"outer_test.go": strings.Replace(allocating, "package app", "package app_test", 1)})
			t.slowDown()
		}},
		"TestMain hides a failure": {code: exitError, says: "BenchmarkBad in example failed", arrange: func(t tree) {
			t.commit(app("./lib"), libModule("lib", 1))
			t.write(files{"main_test.go": `package app
				import ("os"; "testing")
				func TestMain(m *testing.M) { m.Run(); os.Exit(0) }
				func BenchmarkBad(b *testing.B) { b.Fatal() }`})
		}},
		"a fixed port": {code: exitNegative, says: "seems to listen on a fixed port", arrange: func(t tree) {
			t.commit(app("./lib"), libModule("lib", 1), files{"serve.go": "package app\n\n// It would call net.Listen(\"tcp\", \":8080\").\n"})
			t.slowDown()
		}},
		"head skips a benchmark": {code: exitError, says: "Head skips Get", arrange: func(t tree) {
			t.commit(app("./lib"), libModule("lib", 1))
			t.write(files{"app_test.go": strings.Replace(allocating, "\tfor b.Loop", "\tb.Skip()\n\tfor b.Loop", 1)})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tree := newTree(t)
			c.arrange(tree)
			if got := tree.compare(""); got.code != c.code || !strings.Contains(got.stdout+got.stderr, c.says) {
				t.Errorf("want exit %d and %q, got %+v", c.code, c.says, got)
			}
		})
	}
}

// The factors are so large that no load on the machine can change a verdict.
func TestCompareSeesPastATableThatIsBuiltOnce(t *testing.T) {
	source := func(steps int, table string) files {
		return files{"a_test.go": fmt.Sprintf(`package app
			import ("sync"; "testing"; "time")
			var table, sink = sync.OnceValue(func() int { time.Sleep(25 * time.Millisecond); return 3 }), 0
			func BenchmarkGet(b *testing.B) {
				for b.Loop() {
					x := %s
					for range %d { x = x*x + 1 }
					sink = x
				}
			}`, table, steps)}
	}
	for want, sides := range map[string][2]files{
		"regression":  {source(100, "table()"), source(1000, "table()")},
		"improvement": {source(900, "3"), source(100, "table()")},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			tree := newTree(t)
			tree.commit(sides[0])
			tree.write(sides[1])
			if got := tree.compare("", "--budget", "2m", "--json"); !slices.Contains(verdictsOf(t, got.stdout), "Get sec/op: "+want) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestCompareAMapThatIsFilled(t *testing.T) {
	t.Parallel()
	const source = `package app
		import "testing"
		func BenchmarkFill(b *testing.B) {
			for b.Loop() {
				m := map[int]int{}
				for i := range 29_000 { m[i] = i }
			}
		}`
	tree := newTree(t)
	tree.commit(files{"a_test.go": source})
	tree.write(files{"a_test.go": "\n" + source})
	for seed := range 3 {
		if got := tree.compare("", "--seed", fmt.Sprint(seed)); got.code != exitInconclusive {
			t.Errorf("two rounds of a benchmark against itself give %+v", got)
		}
	}
}
