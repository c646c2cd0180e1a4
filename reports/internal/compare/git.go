package compare

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A repository is a git working tree, which is only ever read.
type repository struct {
	root   string
	prefix string // from root to the user's folder
}

func openRepository(ctx context.Context, dir string) (repository, error) {
	out, err := repository{root: dir}.git(ctx, nil, "rev-parse", "--show-toplevel", "--show-prefix")
	root, prefix, _ := strings.Cut(out, "\n")
	return repository{filepath.FromSlash(root), filepath.FromSlash(prefix)}, err
}

func (r repository) git(ctx context.Context, env []string, args ...string) (string, error) {
	// Without this, git status rewrites the index.
	return output(ctx, r.root, append(env, "GIT_OPTIONAL_LOCKS=0"), "git", args...)
}

// resolve returns the commit that a revision names, or HEAD's for none.
func (r repository) resolve(ctx context.Context, revision string) (string, error) {
	if revision == "" {
		revision = "HEAD"
	}
	verify := func(revision string) (string, error) {
		return r.git(ctx, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	}
	if commit, err := verify(revision); err == nil {
		return commit, nil
	}
	if _, err := verify("origin/" + revision); err == nil {
		return "", fmt.Errorf("revision %q does not exist here, but %q does", revision, "origin/"+revision)
	}
	if shallow, _ := r.git(ctx, nil, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return "", fmt.Errorf("revision %q is not in this shallow clone: fetch it, with git fetch --unshallow or, in GitHub Actions, fetch-depth: 0", revision)
	}
	if info, err := os.Stat(filepath.Join(r.root, r.prefix, revision)); err == nil && info.Mode().IsRegular() {
		return "", fmt.Errorf("revision %q does not exist: to compare saved files, use --files", revision)
	}
	return "", fmt.Errorf("revision %q does not exist in %s", revision, r.root)
}

// describe abbreviates a commit, and marks a working tree that departs from it.
func (r repository) describe(ctx context.Context, revision, commit string) (string, error) {
	short, err := r.git(ctx, nil, "rev-parse", "--short", commit)
	if err != nil || revision != "" {
		return short, err
	}
	changes, err := r.git(ctx, nil, "status", "--porcelain")
	if changes != "" {
		short += "-dirty"
	}
	return short, err
}

// submodule returns the repository that is checked out at path, if one is.
func (r repository) submodule(path string) (repository, bool) {
	root := filepath.Join(r.root, path)
	_, err := os.Stat(filepath.Join(root, ".git"))
	return repository{root: root}, err == nil
}

// copyCommit writes a commit's files to dst through an index of its own. A
// worktree would be recorded in the repository, and git archive omits files
// marked export-ignore.
func (r repository) copyCommit(ctx context.Context, commit, dst string) error {
	index := dst + ".mlam-index"
	defer os.Remove(index)
	env := []string{"GIT_INDEX_FILE=" + index}
	if _, err := r.git(ctx, env, "-c", "core.splitIndex=false", "read-tree", "--no-sparse-checkout", commit); err != nil {
		return err
	}
	if _, err := r.git(ctx, env, "checkout-index", "--all", "--prefix="+filepath.ToSlash(dst)+"/"); err != nil {
		return err
	}
	entries, err := r.git(ctx, nil, "ls-tree", "-r", "-d", "-z", commit)
	if err != nil {
		return err
	}
	for entry := range strings.SplitSeq(entries, "\x00") {
		link, isLink := strings.CutPrefix(entry, "160000 commit ")
		if !isLink {
			continue
		}
		commit, path, _ := strings.Cut(link, "\t")
		if sub, ok := r.submodule(path); ok {
			if err := sub.copyCommit(ctx, commit, filepath.Join(dst, path)); err != nil {
				return fmt.Errorf("submodule %s: %w", path, err)
			}
		}
	}
	return nil
}

// copyWorkingTree copies every file that git does not ignore, so that neither a
// benchmark that writes files nor an edit during the run does any harm.
func (r repository) copyWorkingTree(ctx context.Context, dst string) error {
	paths, err := r.git(ctx, nil, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate")
	if err != nil {
		return err
	}
	for path := range strings.FieldsFuncSeq(paths, func(r rune) bool { return r == 0 }) {
		if sub, ok := r.submodule(path); ok {
			err = sub.copyWorkingTree(ctx, filepath.Join(dst, path))
		} else {
			err = copyFile(filepath.Join(r.root, path), filepath.Join(dst, path))
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func copyFile(src, dst string) error {
	info, err := os.Lstat(src)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // deleted, and not yet committed
	} else if err != nil {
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
	out, err := os.OpenFile(dst, os.O_WRONLY|os.O_CREATE, info.Mode().Perm()|0o200)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
