package compare

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

// execute runs a program to its end, with env added to the environment, and
// then stops any process that it started.
func execute(ctx context.Context, dir string, env []string, stdout, stderr io.Writer, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, stdout, stderr
	cmd.Env = append(cmd.Environ(), env...)
	cmd.WaitDelay = time.Second // for a child that holds the pipes open
	if err := runWithChildren(cmd); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}

// output returns what a program prints. If it fails, its complaint is the error.
func output(ctx context.Context, dir string, env []string, program string, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	err := execute(ctx, dir, env, &stdout, &stderr, program, args...)
	if err != nil && stderr.Len() > 0 {
		err = fmt.Errorf("%s: %s", program, strings.TrimPrefix(excerpt(stderr.String()), program+": "))
	}
	return strings.TrimSuffix(stdout.String(), "\n"), err
}

// excerpt returns as much of the start of a text as suits an error message.
func excerpt(text string) string {
	const mostLines, mostBytes = 20, 4000
	lines := strings.SplitN(strings.TrimSpace(text[:min(len(text), mostBytes)]), "\n", mostLines+1)
	if len(lines) > mostLines {
		lines[mostLines] = "..."
	}
	return strings.Join(lines, "\n")
}
