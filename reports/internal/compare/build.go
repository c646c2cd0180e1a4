package compare

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A side is one version of the module, in a folder of its own.
type side struct {
	name     string // base or head
	revision string // as the user gave it; empty for the working tree
	commit   string
	scratch  string
	timeout  time.Duration

	dir      string // the copy of the user's folder
	binaries []binary
}

// A binary is the compiled tests of one package.
type binary struct{ pkg, dir, path string }

func (s *side) String() string {
	return fmt.Sprintf("%s (%s)", s.name, cmp.Or(s.revision, "the working tree"))
}

func (s *side) tree() string { return filepath.Join(s.scratch, "tree") }

// env keeps the temporary files of a process, even a killed one, within the scratch folder.
func (s *side) env() (env []string) {
	for _, name := range []string{"TMPDIR", "TMP", "TEMP", "GOTMPDIR"} {
		env = append(env, name+"="+filepath.Join(s.scratch, "tmp"))
	}
	return env
}

func (s *side) goCommand(ctx context.Context, args ...string) (string, error) {
	return output(ctx, s.dir, s.env(), "go", args...)
}

func (s *side) copy(ctx context.Context, repo repository) error {
	err := os.MkdirAll(filepath.Join(s.scratch, "tmp"), 0o777)
	if err != nil {
		return err
	}
	if s.revision == "" {
		err = repo.copyWorkingTree(ctx, s.tree())
	} else {
		err = repo.copyCommit(ctx, s.commit, s.tree())
	}
	if err != nil {
		return err
	}
	s.dir = filepath.Join(s.tree(), repo.prefix)
	if _, err := os.Stat(s.dir); err != nil {
		return fmt.Errorf("it has no files in %s", filepath.Join(repo.root, repo.prefix))
	}
	return s.anchorReplacements(ctx, repo)
}

// anchorReplacements points each replace directive that leads out of the
// repository, such as "=> ../library", back at the folder that it meant.
func (s *side) anchorReplacements(ctx context.Context, repo repository) error {
	module := filepath.Clean(repo.prefix)
	for {
		if _, err := os.Stat(filepath.Join(s.tree(), module, "go.mod")); err == nil {
			break
		} else if module == "." {
			return nil // the build will say so
		}
		module = filepath.Dir(module)
	}
	text, err := s.goCommand(ctx, "mod", "edit", "-json")
	if err != nil {
		return err
	}
	var file struct {
		Replace []struct {
			Old, New struct{ Path, Version string }
		}
	}
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return err
	}
	for _, r := range file.Replace {
		target := filepath.Join(module, r.New.Path)
		if !strings.HasPrefix(r.New.Path, ".") || filepath.IsLocal(target) {
			continue
		}
		old := strings.TrimSuffix(r.Old.Path+"@"+r.Old.Version, "@")
		if _, err := s.goCommand(ctx, "mod", "edit", "-replace", old+"="+filepath.Join(repo.root, target)); err != nil {
			return err
		}
	}
	return nil
}

// A listedPackage is what go list says of a package.
type listedPackage struct {
	ImportPath, Dir           string
	TestGoFiles, XTestGoFiles []string
}

// hasBenchmarks saves linking the tests of a package that cannot have any.
func (p listedPackage) hasBenchmarks() bool {
	return slices.ContainsFunc(slices.Concat(p.TestGoFiles, p.XTestGoFiles), func(name string) bool {
		source, err := os.ReadFile(filepath.Join(p.Dir, name))
		return err != nil || bytes.Contains(source, []byte("func Benchmark"))
	})
}

func (s *side) build(ctx context.Context, patterns []string) error {
	list, err := s.goCommand(ctx, append([]string{"list", "-json=ImportPath,Dir,TestGoFiles,XTestGoFiles", "--"}, patterns...)...)
	if err != nil {
		return fmt.Errorf("does not compile, or lacks a package of --pkg: %w", err)
	}
	for decoder := json.NewDecoder(strings.NewReader(list)); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			return err
		}
		if !p.hasBenchmarks() {
			continue
		}
		path := filepath.Join(s.scratch, fmt.Sprintf("%d.test.exe", len(s.binaries))) // Windows needs the extension
		if _, err := s.goCommand(ctx, "test", "-c", "-vet=off", "-o", path, p.ImportPath); err != nil {
			return fmt.Errorf("does not compile: %w", err)
		}
		s.binaries = append(s.binaries, binary{p.ImportPath, p.Dir, path})
	}
	return nil
}
