// Package outdir writes a command's output files so that a failure or an
// interruption never leaves a half-written file in place of a good one.
//
// Call [Check] before long work and [Write] after it.
package outdir

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A File is one output.
type File struct {
	Name string // relative to the folder, with forward slashes
	Data []byte
}

// Check reports whether Write could create files in dir. It leaves no trace.
func Check(dir string) error {
	existing := filepath.Clean(dir)
	for {
		_, err := os.Lstat(existing)
		if !errors.Is(err, fs.ErrNotExist) || existing == filepath.Dir(existing) {
			break
		}
		existing = filepath.Dir(existing)
	}
	probe, err := stage(existing, nil)
	if err != nil {
		return cannotWrite(dir, err)
	}
	return os.Remove(probe)
}

// Write puts files in dir, creating folders as needed. It replaces no file
// until all are written in full under temporary names.
func Write(dir string, files ...File) error {
	var staged []string
	defer func() {
		for _, name := range staged {
			os.Remove(name) // fails harmlessly once renamed
		}
	}()
	for _, file := range files {
		if !filepath.IsLocal(file.Name) {
			return fmt.Errorf("cannot write %q: it is not inside %s", file.Name, dir)
		}
		target := filepath.Join(dir, file.Name)
		if info, err := os.Stat(target); err == nil && info.IsDir() {
			return cannotWrite(target, errors.New("it is a folder"))
		}
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return cannotWrite(target, err)
		}
		name, err := stage(filepath.Dir(target), file.Data)
		if err != nil {
			return cannotWrite(target, err)
		}
		staged = append(staged, name)
	}
	for i, file := range files {
		if err := os.Rename(staged[i], filepath.Join(dir, file.Name)); err != nil {
			return err
		}
	}
	return nil
}

// stage writes data to a new file in dir. Unlike os.CreateTemp's, the file
// has the permissions of any other that the user creates.
func stage(dir string, data []byte) (string, error) {
	name := filepath.Join(dir, ".mlam-"+rand.Text())
	if err := os.WriteFile(name, data, 0o666); err != nil {
		os.Remove(name)
		return "", err
	}
	return name, nil
}

// cannotWrite names the user's path in place of a temporary one.
func cannotWrite(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write to %s: %w", path, err)
}
