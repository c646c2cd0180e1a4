package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const root = "../../.."

// pages returns the text of each Markdown file, by path.
func pages(t *testing.T) map[string]string {
	t.Helper()
	texts := map[string]string{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case filepath.Ext(path) != ".md":
			return nil
		}
		text, err := os.ReadFile(path)
		texts[path] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

var (
	shellBlock = regexp.MustCompile("(?s)```(sh|console)\n(.*?)```")
	runnable   = regexp.MustCompile(`^(mlam|printf) `)
	duration   = regexp.MustCompile(`[\d.]+ ?[nµm]?s\b`)
)

// withoutTimings makes outputs comparable: it drops timings and the spacing that they affect.
func withoutTimings(output string) string {
	return strings.Join(strings.Fields(duration.ReplaceAllString(output, "")), " ")
}

// buildMlam returns a folder that holds the command.
func buildMlam(t *testing.T) string {
	t.Helper()
	bin := t.TempDir()
	build := exec.CommandContext(t.Context(), "go", "build", "-o", bin, ".")
	build.Env = append(os.Environ(), "GOARCH=") // an emulator runs only this test
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return bin
}

// install puts the command on the PATH of a test that needs a POSIX shell.
func install(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the docs are written for a POSIX shell")
	}
	t.Setenv("PATH", buildMlam(t)+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// TestCommandsInTheDocs runs each mlam line of a sh or console block in a scratch
// folder. In a console block, the output must be what follows the line.
func TestCommandsInTheDocs(t *testing.T) {
	install(t)

	ran := 0
	for path, text := range pages(t) {
		for _, block := range shellBlock.FindAllStringSubmatch(text, -1) {
			dir, console := t.TempDir(), block[1] == "console"
			examples := strings.Split(block[2], "\n")
			if console {
				examples = strings.Split("\n"+block[2], "\n$ ")
			}
			for _, example := range examples {
				line, want, _ := strings.Cut(example, "\n")
				if !runnable.MatchString(line) {
					continue
				}
				shell := exec.CommandContext(t.Context(), "sh", "-c", line)
				shell.Dir = dir
				got, err := shell.CombinedOutput()
				ran++
				if err != nil || console && withoutTimings(string(got)) != withoutTimings(want) {
					t.Errorf("%s: %s\ngave (%v):\n%s", path, line, err, got)
				}
			}
		}
	}
	if ran < 10 {
		t.Errorf("found only %d commands", ran)
	}
}

func TestLinksAndTargetsInTheDocsExist(t *testing.T) {
	makefile, err := os.ReadFile(filepath.Join(root, "Makefile"))
	if err != nil {
		t.Fatal(err)
	}
	link, target := regexp.MustCompile(`\]\(([^)#:]+)[)#]`), regexp.MustCompile("(?m)(?:^|`)make ([a-z-]+)")
	for path, text := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), match[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
		for _, match := range target.FindAllStringSubmatch(text, -1) {
			if !strings.Contains(string(makefile), "\n"+match[1]+":") {
				t.Errorf("%s: there is no make %s", path, match[1])
			}
		}
	}
}

func TestImportsStayLight(t *testing.T) {
	linked := func(pattern, format string) []string {
		out, err := exec.CommandContext(t.Context(), "go", "list", "-C", root, "-deps", "-f", format, pattern).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.Fields(string(out))
	}
	for _, pkg := range linked("./reports/eval", "{{.ImportPath}}") {
		if pkg == "testing" || pkg == "pgregory.net/rapid" {
			t.Errorf("package eval links %s", pkg)
		}
	}
	allowed := []string{"github.com/mlam/mlam", "golang.org/x/sys", "gonum.org/v1/gonum"}
	for _, module := range linked("./impls/...", "{{with .Module}}{{.Path}}{{end}}") {
		if !slices.Contains(allowed, module) {
			t.Errorf("impls links %s", module)
		}
	}
}
