package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mlam/mlam/reports/internal/compare/process"
)

// A repository is git's record of a folder. It is only ever read.
type repository struct {
	root   string // free of symbolic links
	gitDir string
}

// findRepository returns the repository of a folder, and the path from its root to the folder.
func findRepository(ctx context.Context, dir string) (r repository, prefix string, err error) {
	place := process.Place{Dir: dir}
	if tree := os.Getenv("GIT_WORK_TREE"); filepath.IsAbs(tree) && isWithin(tree, dir) && !exists(filepath.Join(tree, ".git")) {
		place.Env = []string{"GIT_WORK_TREE=" + tree, "GIT_DIR=" + os.Getenv("GIT_DIR")} // only they lead to it
	}
	out, err := place.Output(ctx, "git", "rev-parse", "--show-toplevel", "--absolute-git-dir", "--show-prefix")
	if err != nil {
		return r, "", err
	}
	root, rest, _ := strings.Cut(out, "\n")
	gitDir, prefix, _ := strings.Cut(rest, "\n")
	return repository{root: realPath(root), gitDir: filepath.FromSlash(gitDir)}, filepath.Clean(prefix), nil
}

// nestedRepository returns the submodule, or other repository, that is checked out at dir, if one is.
func nestedRepository(dir string) (repository, bool) {
	gitDir := filepath.Join(dir, ".git")
	return repository{root: dir, gitDir: gitDir}, exists(gitDir)
}

func (r repository) git(ctx context.Context, args ...string) (string, error) {
	return r.place().Output(ctx, "git", args...)
}

func (r repository) place() process.Place {
	// With its optional locks, git status rewrites the index.
	return process.Place{Dir: r.root, Env: []string{"GIT_DIR=" + r.gitDir, "GIT_WORK_TREE=" + r.root, "GIT_OPTIONAL_LOCKS=0"}}
}

// list returns what a git command prints under -z.
func (r repository) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.git(ctx, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// Range reads base and head as git diff does, so base may be "main..HEAD", or
// "main...HEAD" for the commit at which HEAD left main. An empty head is the working tree.
func (t *Tree) Range(ctx context.Context, base, head string) (from, to Version, err error) {
	left, right, isRange := strings.Cut(base, "..")
	if isRange && head != "" {
		return from, to, fmt.Errorf("the range %q names both sides, so leave out %q", base, head)
	}
	right, fromFork := strings.CutPrefix(right, ".")
	if isRange {
		base, head = cmp.Or(left, "HEAD"), cmp.Or(right, "HEAD")
	}
	from, err = t.resolve(ctx, base)
	if err != nil {
		return from, to, err
	}
	to, err = t.resolve(ctx, head)
	if err != nil {
		return from, to, err
	}
	if fromFork {
		fork, err := t.git(ctx, "merge-base", from.commit, to.commit)
		if err != nil {
			return from, to, fmt.Errorf("%q and %q have no commit in common here: in a shallow clone, %s", base, head, unshallow)
		}
		from = Version{Name: "where " + head + " left " + base, commit: fork}
	}
	return from, to, nil
}

const unshallow = "fetch more with git fetch --unshallow or, in GitHub Actions, fetch-depth: 0"

// resolve returns the version that a revision names, or the working tree for none.
func (t *Tree) resolve(ctx context.Context, revision string) (Version, error) {
	verify := func(revision string) (string, error) {
		return t.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	}
	if commit, err := verify(cmp.Or(revision, "HEAD")); err == nil {
		return Version{Name: cmp.Or(revision, "the working tree"), commit: commit, isWorkingTree: revision == ""}, nil
	}
	if _, err := verify("origin/" + revision); err == nil {
		return Version{}, fmt.Errorf("revision %q does not exist here, but %q does", revision, "origin/"+revision)
	}
	if info, err := os.Stat(filepath.Join(t.dir(), revision)); err == nil && info.Mode().IsRegular() {
		return Version{}, fmt.Errorf("revision %q does not exist: to compare saved files, use --files", revision)
	}
	if shallow, _ := t.git(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return Version{}, fmt.Errorf("revision %q is not in this shallow clone: %s", revision, unshallow)
	}
	return Version{}, fmt.Errorf("revision %q does not exist in %s", revision, t.root)
}

// Describe abbreviates a version's commit, and marks a working tree that departs from it.
func (t *Tree) Describe(ctx context.Context, v Version) (string, error) {
	short, err := t.git(ctx, "rev-parse", "--short", v.commit)
	if err != nil || !v.isWorkingTree {
		return short, err
	}
	changes, err := t.git(ctx, "status", "--porcelain")
	if changes != "" {
		short += "-dirty"
	}
	return short, err
}

// copyCommit writes a commit's files to dst through an index of its own. A
// worktree would be recorded in the repository, and git archive omits files
// marked export-ignore.
func (r repository) copyCommit(ctx context.Context, commit, dst string) error {
	if err := os.MkdirAll(dst, 0o777); err != nil {
		return err
	}
	index := dst + ".mlam-index"
	defer os.Remove(index)
	copied := repository{root: dst, gitDir: r.gitDir}
	place := copied.place()
	place.Env = append(place.Env, "GIT_INDEX_FILE="+index)
	for _, args := range [][]string{{"read-tree", commit}, {"checkout-index", "--all"}} {
		settings := []string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false"}
		if _, err := place.Output(ctx, "git", append(settings, args...)...); err != nil {
			return err
		}
	}
	entries, err := copied.list(ctx, "ls-tree", "-r", "-d", "-z", commit)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		const submoduleMode = "160000"
		link, isSubmodule := strings.CutPrefix(entry, submoduleMode+" commit ")
		if !isSubmodule {
			continue
		}
		commit, path, _ := strings.Cut(link, "\t")
		if sub, ok := r.submodule(ctx, copied, path); ok {
			if err := sub.copyCommit(ctx, commit, filepath.Join(dst, path)); err != nil {
				return fmt.Errorf("submodule %s: %w", path, err)
			}
		}
	}
	return nil
}

// submodule returns the repository that a copy of a commit has at path. Git keeps
// that of a submodule which was removed or moved since, under the submodule's name.
func (r repository) submodule(ctx context.Context, copied repository, path string) (repository, bool) {
	sub, isCheckedOut := nestedRepository(filepath.Join(r.root, path))
	if isCheckedOut {
		return sub, true
	}
	settings, _ := copied.list(ctx, "config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`) // fails if none
	for _, setting := range settings {
		if name, found := strings.CutSuffix(strings.TrimPrefix(setting, "submodule."), ".path\n"+path); found {
			sub.gitDir, _ = copied.git(ctx, "rev-parse", "--path-format=absolute", "--git-path", "modules/"+name)
		}
	}
	return sub, exists(sub.gitDir)
}

// hiddenFiles returns the tracked files that a sparse checkout leaves out.
func (r repository) hiddenFiles(ctx context.Context) (paths []string, err error) {
	entries, err := r.list(ctx, "ls-files", "-z", "-t")
	for _, entry := range entries {
		if path, skipped := strings.CutPrefix(entry, "S "); skipped && !exists(filepath.Join(r.root, path)) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// isClean reports whether a folder is under git, and has nothing uncommitted.
func isClean(ctx context.Context, dir string) bool {
	place := process.Place{Dir: dir, Env: []string{"GIT_OPTIONAL_LOCKS=0"}}
	changes, err := place.Output(ctx, "git", "status", "--porcelain", "--", ".")
	return err == nil && changes == ""
}
