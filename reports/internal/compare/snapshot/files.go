package snapshot

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// realPath returns a path without symbolic links, as far as it exists.
func realPath(path string) string {
	path = filepath.Clean(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// below returns the path from root to a path that is root or lies in it.
func below(root, path string) (relative string, ok bool) {
	relative, err := filepath.Rel(root, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

func isWithin(root, path string) bool {
	_, ok := below(realPath(root), realPath(path))
	return root != "" && ok
}

// copyWorkingTree copies every file that git does not ignore, so that neither a
// benchmark that writes files nor an edit during the run does any harm. It
// passes over the scratch folder, which may lie in the tree.
func (r repository) copyWorkingTree(ctx context.Context, dst, scratch string) error {
	paths, err := r.list(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return err
	}
	leftOut := map[string]bool{scratch: true, filepath.Join(r.root, ".git"): true}
	for _, path := range paths {
		leftOut[filepath.Join(r.root, path)] = true
	}
	return filepath.WalkDir(r.root, func(path string, entry fs.DirEntry, err error) error {
		target := filepath.Join(dst, strings.TrimPrefix(path, r.root))
		switch {
		case errors.Is(err, fs.ErrPermission) && path != r.root, leftOut[path] && entry.IsDir():
			return fs.SkipDir // git cannot see into the first kind either
		case err != nil || ctx.Err() != nil || leftOut[path]:
			return errors.Join(err, ctx.Err())
		case !entry.IsDir():
			return copyFile(path, target)
		}
		if nested, ok := nestedRepository(path); ok && path != r.root {
			if err := nested.copyWorkingTree(ctx, target, scratch); err != nil {
				return err
			}
			return fs.SkipDir
		}
		return os.MkdirAll(target, 0o777)
	})
}

// copyFile copies a regular file or a symbolic link, and passes over anything else.
func copyFile(src, dst string) error {
	info, err := os.Lstat(src)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(dst), 0o777); err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(src)
		if err != nil {
			return err
		}
		return os.Symlink(target, dst)
	}
	if !info.Mode().IsRegular() {
		return nil
	}
	in, err := os.Open(src)
	if err != nil {
		return err
	}
	defer in.Close()
	const ownerWrites = 0o200
	out, err := os.OpenFile(dst, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|ownerWrites)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

// replaceFile writes a file of the copy anew, so that nothing is written through a link.
func replaceFile(path string, data []byte) error {
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}

// addIgnored copies what git ignores and go test uses: generated sources,
// embedded files, test data, a vendor folder.
func (c *Copy) addIgnored(packages []Package) error {
	var paths []string
	for _, p := range packages {
		entries, _ := os.ReadDir(p.Dir) // go list has said so, if it cannot be read
		for _, entry := range entries {
			if !entry.IsDir() || entry.Name() == "testdata" {
				paths = append(paths, filepath.Join(p.Dir, entry.Name()))
			}
		}
		for _, name := range p.sources() {
			paths = append(paths, filepath.Join(p.Dir, name))
		}
		if p.Module != nil && p.Module.GoMod != "" {
			paths = append(paths, moduleFiles(filepath.Dir(p.Module.GoMod))...)
		}
	}
	if c.tree.env.GOWORK != "" {
		paths = append(paths, moduleFiles(filepath.Dir(c.tree.env.GOWORK))...)
	}
	for _, path := range paths {
		if err := c.add(path); err != nil {
			return err
		}
	}
	return nil
}

func moduleFiles(dir string) []string {
	return []string{filepath.Join(dir, "go.mod"), filepath.Join(dir, "go.sum"), filepath.Join(dir, "vendor", "modules.txt")}
}

// add copies a file or folder of the working tree, with the links that lead to it, where the copy lacks them.
func (c *Copy) add(path string) error {
	relative, ok := below(c.tree.root, path)
	if !ok || c.added[path] || !exists(path) || filepath.Base(path) == ".git" {
		return nil
	}
	c.added[path] = true
	for dir := filepath.Dir(path); dir != c.tree.root && path != c.tree.root; dir = filepath.Dir(dir) {
		if isLink(dir) {
			return errors.Join(c.addOne(dir), c.add(realPath(path)))
		}
	}
	if isLink(path) {
		return errors.Join(c.addOne(path), c.add(realPath(path)))
	}
	entries, err := os.ReadDir(path)
	if err != nil { // it is no folder
		return c.addOne(path)
	}
	for _, entry := range entries {
		if err := c.add(filepath.Join(path, entry.Name())); err != nil {
			return err
		}
	}
	return os.MkdirAll(filepath.Join(c.Root, relative), 0o777)
}

// addOne copies one file or link, to the place that it really has in the working tree.
func (c *Copy) addOne(path string) error {
	relative, ok := below(c.tree.root, filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path)))
	if target := filepath.Join(c.Root, relative); ok && !exists(target) {
		return copyFile(path, target)
	}
	return nil
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// dropHiddenTests removes the tests that a sparse checkout keeps out of the
// working tree, and so out of head. Their packages stay, as others may need them.
func (c *Copy) dropHiddenTests(ctx context.Context) error {
	hidden, err := c.tree.hiddenFiles(ctx)
	if err != nil {
		return err
	}
	tests, seen := []string{}, map[string]bool{}
	for _, path := range hidden {
		dir := filepath.Dir(path)
		tests = append(tests, path)
		if seen[dir] || exists(filepath.Join(c.tree.root, dir)) {
			continue
		}
		seen[dir] = true
		entries, _ := os.ReadDir(filepath.Join(c.Root, dir)) // this version may lack the folder
		for _, entry := range entries {
			tests = append(tests, filepath.Join(dir, entry.Name()))
		}
	}
	for _, path := range tests {
		path = filepath.Join(c.Root, path)
		if strings.HasSuffix(path, "_test.go") && isWithin(c.Root, filepath.Dir(path)) {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return err
}
