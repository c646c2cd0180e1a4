package catalog_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// added tests RegisterImpl, which the page only names.
const added = `package main

import (
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

func init() {
	catalog.RegisterImpl("ml", "mine", func(set *impls.Set) (impls.Memory, error) { return newMemory(set, options{keep: set.Len()}) })
}
`

// TestReadmeExample follows the page in a module of its own, without a network.
func TestReadmeExample(t *testing.T) {
	t.Parallel()
	const module = "github.com/mlam/mlam"
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	page, dir := read("README.md"), t.TempDir()
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(page, -1)
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	// The project's requirements stand in for go mod tidy, which would use the network.
	goMod := strings.Replace(read("../../go.mod"), module, "example.com/mine", 1) +
		fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", module, root)
	for name, text := range map[string]string{
		"main.go": blocks[0][1], "main_test.go": blocks[1][1], "added.go": added, "go.mod": goMod, "go.sum": read("../../go.sum"),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run := func(program, args string, wanted ...string) {
		t.Helper()
		command := exec.CommandContext(t.Context(), program, strings.Fields(strings.ReplaceAll(args, "'", ""))...)
		command.Dir = dir
		command.Env = append(os.Environ(), "GOPROXY=off", "GOWORK=off", "GOFLAGS=", "GOOS=", "GOARCH=", "RAPID_SEED=1", "RAPID_CHECKS=30")
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s %s: %v\n%s", program, args, err, output)
		}
		for _, want := range wanted {
			if !regexp.MustCompile("(?m)" + want).Match(output) {
				t.Errorf("%s %s: no line matches %s:\n%s", program, args, want, output)
			}
		}
	}
	run("go", "test -vet=off -ldflags=-w -v -bench Packed -benchtime 1x",
		`--- PASS: TestPacked/KeepsTheHeaviest`, `--- PASS: TestPacked/SameAsNaive`,
		`^BenchmarkPacked/Batch/model=heaviest:keep=30/impl=naive/.* ns/op`, `^BenchmarkPacked/Store/model=heaviest:keep=30/impl=packed/.* ns/op`)
	run("go", "build -ldflags=-w -o mine.exe")

	mine, commands := filepath.Join(dir, "mine.exe"), regexp.MustCompile(`(?m)^go run \. (.*)`).FindAllStringSubmatch(page, -1)
	run(mine, commands[0][1]+" --json", `"model":"heaviest",.*"model_bits":2500\b`, `"model":"heaviest:keep=2000",.*"error":0\.6`)
	run(mine, commands[1][1], `^aback$`)
	run(mine, "recall --words english --impl mine --json m?m?ry", `"answer":"memory".*"impl":"mine"`)
}
