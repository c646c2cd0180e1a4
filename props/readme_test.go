package props

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func readme() string {
	return strings.ReplaceAll(string(must(os.ReadFile("README.md"))), "\r\n", "\n")
}

func TestReadmeListsEveryLaw(t *testing.T) {
	var table strings.Builder
	table.WriteString("| law | says | from | binds |\n|---|---|---|---|\n")
	for _, s := range statutes() {
		fmt.Fprintf(&table, "| `%s` | %s | %s | %s |\n", s.name, s.sentence, s.source, s.scope.label)
	}
	if !strings.Contains(readme(), table.String()+"\n") {
		t.Errorf("README.md must have this table:\n%s", &table)
	}
}

// TestReadmeExample runs the example from a module of its own, without a network.
func TestReadmeExample(t *testing.T) {
	t.Parallel()
	const module = "github.com/mlam/mlam"
	_, example, _ := strings.Cut(readme(), "```go\n")
	example, _, _ = strings.Cut(example, "```")
	root, dir := must(filepath.Abs("..")), t.TempDir()
	// The project's requirements stand in for go mod tidy, which would use the network.
	for name, content := range map[string][]byte{
		"mine_test.go": []byte(example),
		"go.mod":       must(os.ReadFile(filepath.Join(root, "go.mod"))),
		"go.sum":       must(os.ReadFile(filepath.Join(root, "go.sum"))),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run := func(args ...string) string {
		command := exec.CommandContext(t.Context(), "go", args...)
		command.Dir = dir
		command.Env = append(os.Environ(), "GOPROXY=off", "GOWORK=off", "GOFLAGS=", "GOOS=", "GOARCH=", "RAPID_SEED=1", "RAPID_CHECKS=100")
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, output)
		}
		return string(output)
	}
	run("mod", "edit", "-module=example.com/mine", "-require="+module+"@v0.0.0", "-replace="+module+"="+root)
	output := run("test", "-v", "-vet=off", "-bench=Mine/Retrieve/ml/mine/english", "-benchtime=1x", "-count=1")
	for _, want := range []string{"--- PASS: TestMine/Theorem4", "--- PASS: TestMine/LargeSets", "impl=mine", "0 wrong-answers"} {
		if !strings.Contains(output, want) {
			t.Errorf("the output lacks %q:\n%s", want, output)
		}
	}
}
