package snapshot

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mlam/mlam/reports/internal/compare/process"
)

// A Package is what go list says of a package.
type Package struct {
	ImportPath, Dir string
	Match           []string // the patterns that name it; none for a package that is only imported
	Standard        bool
	Module          *struct{ Version, GoMod string }
	Imports         []string
	Deps            []string // all that it imports, directly or not
	Error           *struct{ Err string }

	GoFiles, CgoFiles, CFiles, CXXFiles, HFiles, SFiles, SysoFiles, EmbedFiles []string
	TestGoFiles, XTestGoFiles, InvalidGoFiles                                  []string
	CgoCFLAGS, CgoCPPFLAGS, CgoLDFLAGS                                         []string
}

// sources returns the files that the package is built from, relative to its folder.
func (p Package) sources() []string {
	return slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.SysoFiles, p.EmbedFiles)
}

// listPackages returns the packages that patterns name, and all that their tests
// import. It includes broken ones, and test variants such as "fmt [fmt.test]".
func listPackages(ctx context.Context, place process.Place, patterns []string, flags ...string) (packages []Package, err error) {
	args := slices.Concat([]string{"list", "-e", "-deps", "-test", "-buildvcs=false", "-json"}, flags, []string{"--"}, patterns)
	out, err := place.Output(ctx, "go", args...)
	for decoder := json.NewDecoder(strings.NewReader(out)); err == nil && decoder.More(); {
		var p Package
		err = decoder.Decode(&p)
		packages = append(packages, p)
	}
	return packages, err
}

func isBroken(p Package) bool { return p.Error != nil }

// checkIsolated fails if the copy takes a package from the user's tree.
func (c *Copy) checkIsolated() error {
	env := c.tree.env
	for _, p := range c.Packages {
		if p.Standard || p.Dir == "" {
			continue
		}
		paths := []string{p.Dir}
		for _, name := range p.sources() {
			if path := filepath.Join(p.Dir, name); isLink(path) {
				paths = append(paths, path)
			}
		}
		for _, flag := range slices.Concat(p.CgoCFLAGS, p.CgoCPPFLAGS, p.CgoLDFLAGS) {
			if at := strings.Index(flag, c.tree.root); at >= 0 {
				paths = append(paths, flag[at:])
			}
		}
		for _, path := range paths {
			if isWithin(c.tree.root, path) && !isWithin(c.scratch, path) && !isWithin(env.GOMODCACHE, path) {
				return fmt.Errorf("it would take %s from the working tree, at %s: refer to that folder by a relative path, from this repository",
					p.ImportPath, path)
			}
		}
	}
	return nil
}

// checkSame fails unless the copy builds the packages that go test would in the user's tree.
func (c *Copy) checkSame(wanted []Package) error {
	own := map[string]Package{}
	for _, p := range c.Packages {
		own[p.ImportPath] = p
	}
	for _, want := range wanted {
		got, found := own[want.ImportPath]
		isMain := strings.HasSuffix(want.ImportPath, ".test") // which go test generates, in its cache
		if isBroken(want) || isMain || found && slices.Equal(got.sources(), want.sources()) && got.version() == want.version() {
			continue
		}
		return fmt.Errorf("a copy of the working tree would not build %s as go test does from %s", want.ImportPath, want.Dir)
	}
	return nil
}

func (p Package) version() string {
	if p.Module == nil {
		return ""
	}
	return p.Module.Version
}
