package external

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// commandNotFound is the shell's exit code for that.
const commandNotFound = 9009

// shell returns a command line that is killed, with all that it started, once ctx is cancelled.
func shell(ctx context.Context, command string) (*exec.Cmd, error) {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /D /S /C "` + command + `"`}
	cmd.Cancel = func() error { return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() }
	return cmd, nil
}
