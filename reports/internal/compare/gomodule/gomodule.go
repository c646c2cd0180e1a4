// Package gomodule makes small Go modules under git, for the tests and trials
// of mlam compare.
package gomodule

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Dir is the folder of a module.
type Dir string

// Create starts the module "example" in a repository on the branch main, and
// commits the files, given by name.
func Create(dir string, files map[string]string) (Dir, error) {
	d := Dir(dir)
	if err := d.Write(map[string]string{"go.mod": "module example\n\ngo 1.26\n"}); err != nil {
		return d, err
	}
	if _, err := d.Git("init", "--initial-branch=main"); err != nil {
		return d, err
	}
	return d, d.Commit(files)
}

// Write saves files in the working tree.
func (d Dir) Write(files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(string(d), name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// Commit saves files and commits the whole working tree.
func (d Dir) Commit(files map[string]string) error {
	if err := d.Write(files); err != nil {
		return err
	}
	if _, err := d.Git("add", "--all"); err != nil {
		return err
	}
	_, err := d.Git("-c", "user.name=mlam", "-c", "user.email=mlam@example.com", "commit", "--allow-empty", "--message=Change")
	return err
}

// Git runs git in the folder, free of the user's configuration, and of the
// variables by which a hook's git would lead it to another repository.
func (d Dir) Git(args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = string(d), []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "GIT_") {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out)), nil
}
