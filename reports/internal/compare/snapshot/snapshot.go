// Package snapshot copies a version of a Go module under git, a commit or the
// working tree, to a folder of its own.
//
// A copy of the working tree builds what go test would build in that tree, and no
// copy takes a package from the tree itself. The repository is only read.
package snapshot

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mlam/mlam/reports/internal/compare/process"
)

// A Tree is the user's folder in a git working tree.
type Tree struct {
	repository
	prefix string // from the root to the folder
	env    struct{ GOWORK, GOFLAGS, GOMOD, GOMODCACHE string }
}

// A Version is a commit, or the working tree.
type Version struct {
	Name          string // as the user knows it
	commit        string
	isWorkingTree bool
}

// Open returns the tree of a folder.
func Open(ctx context.Context, dir string) (*Tree, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	t := new(Tree)
	t.repository, t.prefix, err = findRepository(ctx, dir)
	if err != nil {
		return nil, err
	}
	env, err := t.goPlace().Output(ctx, "go", "env", "-json", "GOWORK", "GOFLAGS", "GOMOD", "GOMODCACHE")
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(env), &t.env); err != nil {
		return nil, err
	}
	for flag := range strings.FieldsSeq(t.env.GOFLAGS) {
		name, path, _ := strings.Cut(strings.Trim(flag, `-"'`), "=")
		if name == "overlay" || name == "modfile" && !filepath.IsLocal(path) {
			return nil, fmt.Errorf("GOFLAGS has -%s, whose files cannot be given to one side alone: put the change in the working tree", name)
		}
	}
	return t, nil
}

func (t *Tree) dir() string { return filepath.Join(t.root, t.prefix) }

func (t *Tree) goPlace() process.Place { return process.Place{Dir: t.dir()} }

// A Copy is one version in a folder of its own.
type Copy struct {
	Root     string    // of the copied repository
	Packages []Package // those that the patterns name, and all that their tests import

	// Unversioned is the folders outside the repository that the copy had to take from
	// an untracked go.work, and that may hold uncommitted changes.
	Unversioned []string

	tree    *Tree
	version Version
	scratch string
	added   map[string]bool // paths of the working tree

	workspace string // the value of GOWORK
	borrows   bool   // that is made from a go.work which the version does not have
	borrowed  []string
}

// A Request says what to copy, and where to.
type Request struct {
	Version  Version
	Against  Version  // what the copy will be compared with
	Patterns []string // of packages, as for go test in the user's folder
	Scratch  string   // a new folder, in one that holds nothing but copies
}

// Copy copies a version.
func (t *Tree) Copy(ctx context.Context, r Request) (*Copy, error) {
	c := &Copy{tree: t, version: r.Version, scratch: realPath(r.Scratch), added: map[string]bool{}}
	c.Root = filepath.Join(c.scratch, "tree")
	if err := os.MkdirAll(c.temporary(), 0o777); err != nil {
		return nil, err
	}
	prepare := c.fromCommit
	if r.Version.isWorkingTree {
		prepare = c.fromWorkingTree
	}
	if err := prepare(ctx, r); err != nil {
		return nil, err
	}
	return c, c.checkIsolated()
}

func (c *Copy) fromWorkingTree(ctx context.Context, r Request) error {
	var flags []string
	if env := c.tree.env; strings.Contains(env.GOFLAGS, "-mod=mod") && env.GOMOD != os.DevNull { // which lets go list edit these files
		flags = []string{"-modfile=" + filepath.Join(c.scratch, "own.mod")}
		_ = copyFile(realPath(env.GOMOD), filepath.Join(c.scratch, "own.mod")) // go list says if one is missing
		_ = copyFile(realPath(filepath.Join(filepath.Dir(env.GOMOD), "go.sum")), filepath.Join(c.scratch, "own.sum"))
	}
	wanted, err := listPackages(ctx, c.tree.goPlace(), r.Patterns, flags...)
	if err != nil {
		return fmt.Errorf("does not compile: %w", err)
	}
	if err := c.tree.copyWorkingTree(ctx, c.Root, filepath.Dir(c.scratch)); err != nil {
		return err
	}
	local := slices.DeleteFunc(slices.Clone(wanted), func(p Package) bool { return p.Standard || isWithin(c.tree.env.GOMODCACHE, p.Dir) })
	if err := errors.Join(c.addIgnored(local), c.relocateLinks()); err != nil {
		return err
	}
	if err := c.list(ctx, r.Patterns, false); err != nil {
		return err
	}
	return c.checkSame(wanted)
}

func (c *Copy) fromCommit(ctx context.Context, r Request) error {
	copyAndList := func(ownOnly bool) error {
		if err := errors.Join(os.RemoveAll(c.Root), c.tree.copyCommit(ctx, c.version.commit, c.Root), c.relocateLinks()); err != nil {
			return err
		}
		if r.Against.isWorkingTree {
			if err := c.dropHiddenTests(ctx); err != nil {
				return err
			}
		}
		return c.list(ctx, r.Patterns, ownOnly)
	}
	// The modules that an untracked go.work adds from elsewhere are part of the working
	// tree. So a commit that is compared with that tree does without them, if it can.
	err := copyAndList(r.Against.isWorkingTree)
	if !c.borrows || !r.Against.isWorkingTree || err == nil && !slices.ContainsFunc(c.Packages, isBroken) {
		return err
	}
	if err := copyAndList(false); err != nil {
		return err
	}
	for _, dir := range c.borrowed {
		isUsed := slices.ContainsFunc(c.Packages, func(p Package) bool { return !p.Standard && isWithin(dir, p.Dir) })
		if isUsed && !isClean(ctx, dir) {
			c.Unversioned = append(c.Unversioned, dir)
		}
	}
	return nil
}

// list mends the modules of the copy, and lists its packages.
func (c *Copy) list(ctx context.Context, patterns []string, ownOnly bool) (err error) {
	if !exists(c.Place().Dir) {
		return fmt.Errorf("it has no files in %s", c.tree.dir())
	}
	if err := c.relocateModules(ctx, ownOnly); err != nil {
		return err
	}
	patterns = slices.Clone(patterns)
	for i, pattern := range patterns {
		if filepath.IsAbs(pattern) {
			patterns[i] = c.locate("", pattern)
		}
	}
	c.Packages, err = listPackages(ctx, c.Place(), patterns)
	if err != nil {
		return fmt.Errorf("does not compile: %w", err)
	}
	return nil
}

func (c *Copy) temporary() string { return filepath.Join(c.scratch, "tmp") }

// Place returns the copy of the user's folder. Its environment keeps the temporary
// files of a program, even a killed one, within the scratch folder.
func (c *Copy) Place() process.Place {
	place := process.Place{Dir: filepath.Join(c.Root, c.tree.prefix), Env: []string{"GOWORK=" + c.workspace}}
	for _, name := range []string{"TMPDIR", "TMP", "TEMP", "GOTMPDIR"} {
		place.Env = append(place.Env, name+"="+c.temporary())
	}
	return place
}

// Holds reports whether a package's files are in the copy, and not in a cache or another folder.
func (c *Copy) Holds(p Package) bool {
	_, ok := below(c.Root, p.Dir)
	return ok
}
