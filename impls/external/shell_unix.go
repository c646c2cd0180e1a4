//go:build !windows

package external

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// commandNotFound is the shell's exit code for that.
const commandNotFound = 127

// guardedScript runs its argument beside a guard, which kills their process group when file 3 ends. That is
// a pipe from this process, so nothing is left running however this process ends, even by SIGKILL.
const guardedScript = `(read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec sh -c "$1" 3<&-`

// shell returns a command line that is killed, with all that it started, once ctx is cancelled.
func shell(ctx context.Context, command string) (*exec.Cmd, error) {
	guardEnd, ourEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() {
		guardEnd.Close()
		ourEnd.Close()
	})
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", guardedScript, "sh", command)
	cmd.ExtraFiles = []*os.File{guardEnd}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd, nil
}
