package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/mlam/mlam/reports/internal/compare/gomodule"
)

func TestBisectLineOfTheManual(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds and times a module")
	}
	install(t)
	t.Setenv("GOARCH", "") // under an emulator, build for the real machine
	page := pages(t)[filepath.Join(root, "reports", "manual", "compare.md")]
	line := regexp.MustCompile(`(?m)^git bisect run .*`).FindString(page)
	allocating := func(times string) map[string]string {
		return map[string]string{"a_test.go": fmt.Sprintf(`package app
			import "testing"
			var sink []byte
			func BenchmarkGet(b *testing.B) {
				for range b.N * %s { sink = make([]byte, 64) }
				b.ReportMetric(1, "ns/op")
			}`, times)}
	}
	check := func(_ string, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, err := gomodule.Create(t.TempDir(), allocating("1"))
	check("", err)
	check(dir.Git("tag", "v1.0.0"))
	for _, times := range []string{"doesNotCompile", "1", "20", "20 * 1"} {
		check("", dir.Commit(allocating(times)))
	}
	check(dir.Git("bisect", "start", "HEAD", "v1.0.0"))
	shell := exec.CommandContext(t.Context(), "sh", "-c", line)
	shell.Dir = string(dir)
	out, err := shell.CombinedOutput()
	if want, _ := dir.Git("rev-parse", "main~1"); err != nil || !strings.Contains(string(out), want+" is the first bad commit") {
		t.Errorf("%q gives %v:\n%s", line, err, out)
	}
}

// The make of macOS ignores .SHELLFLAGS, which this test sets back to its default.
func TestMakeFailsWithItsBenchmarks(t *testing.T) {
	if _, err := exec.LookPath("make"); err != nil || runtime.GOOS == "windows" {
		t.Skip("it needs make and a POSIX shell")
	}
	bin := buildMlam(t) // the go below builds nothing, so this is also the output folder
	const failingGo = "#!/bin/sh\n[ \"$1\" = test ] || exit 0\necho 'BenchmarkA 1 1 ns/op'\necho FAIL\nexit 1\n"
	if err := os.WriteFile(filepath.Join(bin, "go"), []byte(failingGo), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, target := range []string{"bench", "peers"} {
		out, err := exec.CommandContext(t.Context(), "make", "-C", root, target, "OUT="+bin, ".SHELLFLAGS=-c").CombinedOutput()
		if _, err := os.Stat(filepath.Join(bin, target+".txt")); err == nil {
			t.Errorf("make %s saves a failed run over the last good one", target)
		}
		if err == nil || !strings.Contains(string(out), "FAIL") {
			t.Errorf("make %s gives %v:\n%s", target, err, out)
		}
	}
}
