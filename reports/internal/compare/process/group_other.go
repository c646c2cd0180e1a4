//go:build !unix

package process

import "os/exec"

// cancelAsGroup leaves cmd as it is. On Windows, Ctrl-C reaches every process of the console.
func cancelAsGroup(*exec.Cmd) {}
