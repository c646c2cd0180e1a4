//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// cancelAsGroup gives cmd a process group of its own, all of which its Cancel kills.
func cancelAsGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
