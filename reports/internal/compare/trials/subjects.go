package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/mlam/mlam/reports/internal/compare/gomodule"
	"github.com/mlam/mlam/reports/internal/compare/process"
)

// A subject returns the files of a module, and those that head changes.
type subject func(ctx context.Context) (base, changed map[string]string, err error)

var (
	//go:embed testdata/subject_test.go
	tenBenchmarks string
	//go:embed testdata/planted_test.go
	plantedBenchmarks string
)

// A work is the constants of the embedded benchmarks.
type work struct{ arithmeticSteps, cacheMisses, tableBytes, bufferBytes int }

var baseWork = work{arithmeticSteps: 1000, cacheMisses: 100, tableBytes: 256 << 10, bufferBytes: 1 << 10}

func (w work) file() string {
	return fmt.Sprintf("package subject\n\nconst arithmeticSteps, cacheMisses, tableBytes, bufferBytes = %d, %d, %d, %d\n",
		w.arithmeticSteps, w.cacheMisses, w.tableBytes, w.bufferBytes)
}

// harmless is a file that alters a package's binary and costs its benchmarks nothing.
// Without it, mlam would find the package unchanged and time nothing.
func harmless(pkg string) string {
	return "package " + pkg + "\n\nvar trialMarks = map[string]int{}\n\nfunc init() { trialMarks[\"head\"] = len(trialMarks) }\n"
}

// embedded is some of the embedded benchmarks, whose work head changes.
func embedded(benchmarks string, change func(*work)) subject {
	return func(context.Context) (base, changed map[string]string, err error) {
		headWork := baseWork
		change(&headWork)
		return map[string]string{"subject_test.go": benchmarks, "work_test.go": baseWork.file()},
			map[string]string{"work_test.go": headWork.file(), "trial.go": harmless("subject")}, nil
	}
}

// thisProject is mlam, as it stands in the working folder.
func thisProject(ctx context.Context) (base, changed map[string]string, err error) {
	names, err := process.Place{}.Output(ctx, "git", "ls-files", "go.mod", "go.sum", "bench", "fixtures", "impls")
	base = map[string]string{}
	for name := range strings.SplitSeq(names, "\n") {
		text, readErr := os.ReadFile(name)
		base[name], err = string(text), errors.Join(err, readErr)
	}
	return base, map[string]string{"impls/trial.go": harmless("impls")}, err
}

// withoutFanOut is thisProject with a head in which parallel starts no goroutine.
func withoutFanOut(ctx context.Context) (base, changed map[string]string, err error) {
	const file, helpers = "impls/internal/fanout/fanout.go", "min(tasks, runtime.GOMAXPROCS(0)) - 1"
	base, _, err = thisProject(ctx)
	if err == nil && !strings.Contains(base[file], helpers) {
		err = fmt.Errorf("%s no longer has %q", file, helpers)
	}
	return base, map[string]string{file: strings.Replace(base[file], helpers, "0", 1)}, err
}

// standardPackages have benchmarks of their own, and import nothing internal.
var standardPackages = []string{"encoding/hex", "encoding/base32", "encoding/csv", "container/heap", "html"}

// standardLibrary is a module of copies of the standardPackages.
func standardLibrary(ctx context.Context) (base, changed map[string]string, err error) {
	root, err := process.Place{}.Output(ctx, "go", "env", "GOROOT")
	base, changed = map[string]string{}, map[string]string{}
	for _, pkg := range standardPackages {
		files, _ := filepath.Glob(filepath.Join(root, "src", pkg, "*.go")) // the pattern is valid
		for _, file := range files {
			text, readErr := os.ReadFile(file)
			base[path.Join(pkg, filepath.Base(file))], err = string(text), errors.Join(err, readErr)
		}
		changed[path.Join(pkg, "trial.go")] = harmless(path.Base(pkg))
	}
	return base, changed, err
}

// A pair is a subject on disk. The working tree of base is its main branch. Head
// has the same main branch, and the change on top.
type pair struct{ base, head gomodule.Dir }

func (s subject) create(ctx context.Context, dir string) (pair, error) {
	files, changed, err := s(ctx)
	if err != nil {
		return pair{}, err
	}
	base, baseErr := gomodule.Create(filepath.Join(dir, "base"), files)
	head, headErr := gomodule.Create(filepath.Join(dir, "head"), files)
	return pair{base: base, head: head}, errors.Join(baseErr, headErr, head.Write(changed))
}
