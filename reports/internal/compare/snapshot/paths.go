package snapshot

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// This file mends the paths that a copy's files hold: the targets of links, and
// the folders in go.mod, go.work and vendor/modules.txt.

// locate returns the place that a path means for the copy, given the folder of
// the user's in which it was written. A place in the repository becomes the same
// place in the copy, and any other stays what it is.
func (c *Copy) locate(writtenIn, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(writtenIn, path)
	}
	relative, ok := below(c.tree.root, path)
	if !ok {
		relative, ok = below(c.tree.root, realPath(path))
	}
	if ok {
		return filepath.Join(c.Root, relative)
	}
	return path
}

// original returns the place in the user's tree of a place in the copy.
func (c *Copy) original(path string) string {
	relative, _ := below(c.Root, path)
	return filepath.Join(c.tree.root, relative)
}

// pathFrom writes a place as a file in dir should name it. Within the copy that is
// relative, so that the two sides of a comparison say the same.
func (c *Copy) pathFrom(dir, place string) string {
	relative, err := filepath.Rel(dir, place)
	if _, inCopy := below(c.Root, place); !inCopy || err != nil {
		return place
	}
	relative = filepath.ToSlash(relative)
	if modfile.IsDirectoryPath(relative) {
		return relative
	}
	return "./" + relative
}

func (c *Copy) relocateLinks() error {
	return filepath.WalkDir(c.Root, func(link string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&fs.ModeSymlink == 0 {
			return err
		}
		target, err := os.Readlink(link)
		if err != nil {
			return err
		}
		dir := filepath.Dir(link)
		place := c.locate(c.original(dir), target)
		if !filepath.IsAbs(target) && filepath.Join(dir, target) == place {
			return nil
		}
		return errors.Join(os.Remove(link), os.Symlink(c.pathFrom(dir, place), link))
	})
}

// findUp returns the nearest file of a name at or above the user's folder in the copy, or "".
func (c *Copy) findUp(name string) string {
	for dir := c.tree.prefix; ; dir = filepath.Dir(dir) {
		if path := filepath.Join(c.Root, dir, name); exists(path) {
			return path
		} else if dir == "." {
			return ""
		}
	}
}

// A rewrite is a replacement by a folder, and what the copy writes for that folder.
type rewrite struct {
	*modfile.Replace
	to string
}

// rewrites returns the replacements that a file in dir must write otherwise than one in writtenIn does.
func (c *Copy) rewrites(replacements []*modfile.Replace, writtenIn, dir string) (rewrites []rewrite, err error) {
	for _, r := range replacements {
		if r.New.Version != "" {
			continue
		}
		place := c.locate(writtenIn, r.New.Path)
		err = errors.Join(err, c.addModule(place))
		if filepath.Join(dir, r.New.Path) != place && r.New.Path != place {
			old := *r
			rewrites = append(rewrites, rewrite{Replace: &old, to: c.pathFrom(dir, place)})
		}
	}
	return rewrites, err
}

// addModule gives a copy of the working tree the go.mod of a module that git ignores.
func (c *Copy) addModule(place string) error {
	if _, inCopy := below(c.Root, place); !inCopy || !c.version.isWorkingTree {
		return nil
	}
	return c.add(filepath.Join(c.original(place), "go.mod"))
}

// relocateModule mends the go.mod of a module in the copy. It leaves a broken one to the build.
func (c *Copy) relocateModule(dir string) error {
	path := filepath.Join(dir, "go.mod")
	data, _ := os.ReadFile(path)
	file, _ := modfile.Parse(path, data, nil)
	if file == nil || !isWithin(c.Root, dir) {
		return nil
	}
	rewrites, err := c.rewrites(file.Replace, c.original(dir), dir)
	if err != nil || rewrites == nil {
		return err
	}
	for _, m := range rewrites {
		err = errors.Join(err, file.AddReplace(m.Old.Path, m.Old.Version, m.to, ""))
	}
	return errors.Join(err, replaceFile(path, modfile.Format(file.Syntax)))
}

// relocateVendor keeps the list of a vendor folder in dir in step with the replacements.
func (c *Copy) relocateVendor(dir string) error {
	path := filepath.Join(dir, "vendor", "modules.txt")
	data, err := os.ReadFile(path)
	if err != nil || !isWithin(c.Root, filepath.Dir(path)) {
		return nil //nolint:nilerr // nothing is vendored
	}
	lines := strings.Split(string(data), "\n")
	for i, line := range lines {
		module, folder, _ := strings.Cut(strings.TrimSpace(line), " => ")
		if !modfile.IsDirectoryPath(folder) {
			continue
		}
		if place := c.locate(c.original(dir), folder); filepath.Join(dir, folder) != place {
			lines[i] = module + " => " + c.pathFrom(dir, place)
		}
	}
	return replaceFile(path, []byte(strings.Join(lines, "\n")))
}

// relocateModules gives the copy its workspace, if it has one, and mends its main modules.
//
// A version that has no go.work of its own borrows one that git does not track, as
// it would if it were checked out. With ownOnly, it borrows only the modules that it has itself.
func (c *Copy) relocateModules(ctx context.Context, ownOnly bool) error {
	c.workspace = "off"
	path := c.findUp("go.work")
	if user := c.tree.env.GOWORK; os.Getenv("GOWORK") != "" && user != "" {
		path = c.locate("", user)
	}
	switch user := c.tree.env.GOWORK; {
	case user == "off":
	case isWithin(c.Root, path) && exists(path):
		return c.relocateWorkspace(path, c.original(filepath.Dir(path)), path, false)
	case user != "" && !c.tree.tracks(ctx, user):
		c.borrows = true
		return c.relocateWorkspace(user, filepath.Dir(user), filepath.Join(c.scratch, "go.work"), ownOnly)
	}
	if path := c.findUp("go.mod"); path != "" {
		return errors.Join(c.relocateModule(filepath.Dir(path)), c.relocateVendor(filepath.Dir(path)))
	}
	return nil
}

func (t *Tree) tracks(ctx context.Context, path string) bool {
	_, err := t.git(ctx, "ls-files", "--error-unmatch", "--", realPath(path))
	return err == nil
}

// relocateWorkspace writes the go.work at src to dst, and makes that the copy's.
func (c *Copy) relocateWorkspace(src, writtenIn, dst string, ownOnly bool) error {
	data, err := os.ReadFile(src)
	if err != nil {
		return err
	}
	file, err := modfile.ParseWork(src, data, nil)
	if err != nil {
		return err
	}
	dir := filepath.Dir(dst)
	var uses []string
	for _, use := range file.Use {
		place := c.locate(writtenIn, use.Path)
		err = errors.Join(err, c.addModule(place), c.relocateModule(place))
		keeps := c.useModule(place, ownOnly)
		if keeps {
			uses = append(uses, c.pathFrom(dir, place))
		}
	}
	file.SetUse(nil)
	file.Cleanup()
	for _, use := range uses {
		file.AddNewUse(use, "")
	}
	for _, r := range slices.Clone(file.Replace) {
		keeps := !ownOnly
		if r.New.Version == "" {
			keeps = c.useModule(c.locate(writtenIn, r.New.Path), ownOnly)
		}
		if c.borrows && !keeps {
			err = errors.Join(err, file.DropReplace(r.Old.Path, r.Old.Version))
		}
	}
	file.Cleanup()
	rewrites, rewriteErr := c.rewrites(file.Replace, writtenIn, dir)
	for _, m := range rewrites {
		err = errors.Join(err, file.AddReplace(m.Old.Path, m.Old.Version, m.to, ""))
	}
	if sums, missing := os.ReadFile(src + ".sum"); missing == nil {
		err = errors.Join(err, replaceFile(dst+".sum", sums))
	}
	c.workspace = dst
	return cmp.Or(err, rewriteErr, replaceFile(dst, modfile.Format(file.Syntax)), c.relocateVendor(dir))
}

// useModule notes the module at a place if it is borrowed from outside, and reports whether the workspace keeps it.
func (c *Copy) useModule(place string, ownOnly bool) bool {
	switch {
	case !c.borrows || c.version.isWorkingTree:
		return true
	case isWithin(c.Root, place):
		return exists(filepath.Join(place, "go.mod"))
	case !ownOnly:
		c.borrowed = append(c.borrowed, place)
	}
	return !ownOnly
}
