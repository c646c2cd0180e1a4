// Package process runs other programs, and leaves none of them or their children running.
package process

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A Place is where programs run.
type Place struct {
	Dir string
	Env []string // added to this process's environment
}

// hookVariables are set by git for its hooks. They would lead another git to the wrong repository or index.
var hookVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"}

// Command returns a program that cancelling ctx stops, with all that it started. Wait for it with [Wait].
func (p Place) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = p.Dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(hookVariables, name)
	})
	cmd.Env = append(cmd.Env, p.Env...)
	cmd.WaitDelay = time.Second // for a child that holds the pipes open
	cancelAsGroup(cmd)
	return cmd
}

// Wait waits for a started command, and then stops any process that it left.
func Wait(cmd *exec.Cmd) error {
	defer cmd.Cancel() //nolint:errcheck // they are usually gone already
	if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}

// Run starts a command and waits for it.
func Run(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	return Wait(cmd)
}

// Output returns what a program prints, less the last line end. If it fails, its complaint is the error.
func (p Place) Output(ctx context.Context, program string, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	cmd := p.Command(ctx, program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := Run(cmd)
	if err != nil && stderr.Len() > 0 {
		err = fmt.Errorf("%s: %s", program, strings.TrimPrefix(Excerpt(stderr.String()), program+": "))
	}
	return strings.TrimSuffix(stdout.String(), "\n"), err
}

// Excerpt returns as much of the start of a text as suits an error message.
func Excerpt(text string) string {
	const mostLines, mostBytes = 20, 4000
	lines := strings.SplitN(strings.TrimSpace(text[:min(len(text), mostBytes)]), "\n", mostLines+1)
	if len(lines) > mostLines {
		lines[mostLines] = "..."
	}
	return strings.Join(lines, "\n")
}
