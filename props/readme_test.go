package props

import (
	"cmp"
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

// TestReadmeListsEveryLaw wants a table of the laws of all models, and one for each that has its own.
func TestReadmeListsEveryLaw(t *testing.T) {
	rows := map[string]string{}
	for _, law := range registered() {
		when := law.When.Label
		if law.ExactTies {
			when = strings.TrimPrefix(when+", with `ExactTies`", ", ")
		}
		if law.GoOnly {
			when = strings.TrimPrefix(when+", in Go", ", ")
		}
		rows[law.Model] += fmt.Sprintf("| `%s` | %s | %s | %s |\n", law.Name, law.Sentence, law.Source, cmp.Or(when, "always"))
	}
	for model, rows := range rows {
		if table := "| law | says | from | binds |\n|---|---|---|---|\n" + rows; !strings.Contains(readme(), table+"\n") {
			t.Errorf("README.md must have this table for %s:\n%s", cmp.Or(model, "all models"), table)
		}
	}
}

// TestReadmeExample runs the example from a module of its own, without a network.
func TestReadmeExample(t *testing.T) {
	t.Parallel()
	const module = "github.com/mlam/mlam"
	var example string
	for _, block := range strings.Split(readme(), "```go\n")[1:] {
		code, _, _ := strings.Cut(block, "```")
		example += code
	}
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
	for _, want := range []string{"--- PASS: TestMine/LargeSets", "--- PASS: TestMine/AnswerIsFinal", "impl=mine", "0 wrong-answers"} {
		if !strings.Contains(output, want) {
			t.Errorf("the output lacks %q:\n%s", want, output)
		}
	}
}
