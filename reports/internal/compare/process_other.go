//go:build !unix

package compare

import "os/exec"

// runWithChildren runs cmd. On Windows, Ctrl-C reaches every process of the console.
func runWithChildren(cmd *exec.Cmd) error { return cmd.Run() }
