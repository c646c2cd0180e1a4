package outdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// check applies the rule to one name. It returns the file that would be replaced, or nil if there is none.
func (d *Dir) check(name string) (fs.FileInfo, error) {
	path := d.join(name)
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, cannotWrite(path, err)
	case info.IsDir():
		return nil, refuse(path, "is a folder")
	case info.Mode()&fs.ModeSymlink != 0:
		return nil, refuse(path, "is a symbolic link")
	case !info.Mode().IsRegular():
		return nil, refuse(path, "is not a regular file")
	case d.inputs.find(info) != "":
		return nil, refuseInput(path)
	}
	sum, err := SumFile(path)
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	if !d.manifest.lists(name, sum) {
		// Another command may have written the file since the manifest was read.
		if err := d.readManifest(); err != nil {
			return nil, err
		}
	}
	switch {
	case d.manifest.lists(name, sum):
		return info, nil
	case d.manifest[name] != nil:
		return nil, refuse(path, "has changed since mlam wrote it")
	}
	return nil, refuse(path, "mlam has no record of writing")
}

func refuse(path, reason string) error {
	return fmt.Errorf("the output would replace %s, which %s: move or delete it, or choose another folder", path, reason)
}

func refuseInput(path string) error {
	return fmt.Errorf("the output would replace %s, which is an input: choose another folder", path)
}

// checkWritable reports whether files could be created in a folder, once it exists.
func checkWritable(folder string) error {
	for {
		_, err := os.Lstat(folder)
		if !errors.Is(err, fs.ErrNotExist) || folder == filepath.Dir(folder) {
			break
		}
		folder = filepath.Dir(folder)
	}
	probe, err := writeTemporary(folder, nil)
	if err != nil {
		return err
	}
	return os.Remove(probe)
}

// cannotWrite names the user's path in place of a temporary one.
func cannotWrite(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write to %s: %w", path, err)
}

// isAt reports whether a file is still at a path. A new file can take the identity of a deleted one.
func isAt(path string, file fs.FileInfo) bool {
	info, err := os.Lstat(path)
	return err == nil && os.SameFile(info, file)
}

// A fileSet finds a file under any of its names, in constant time. Its keys are those of fileHash.
type fileSet map[uint64][]namedFile

type namedFile struct {
	path string
	info fs.FileInfo
}

func (s fileSet) add(path string, info fs.FileInfo) {
	if s.find(info) == "" {
		s[fileHash(info)] = append(s[fileHash(info)], namedFile{path: path, info: info})
	}
}

// find returns the path with which the file was added, or "".
func (s fileSet) find(info fs.FileInfo) string {
	for _, file := range s[fileHash(info)] {
		if os.SameFile(file.info, info) {
			return file.path
		}
	}
	return ""
}
