package compare

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mlam/mlam/reports/internal/compare/snapshot"
	"github.com/mlam/mlam/reports/internal/shared/outdir"
)

// A usage is what a package's tests may use as they run, as far as the sources in
// the repository show. They can always read the files below their own folder.
type usage struct {
	outside   bool // any other data in the repository
	sources   bool // Go files and go.mod, as when they run the go command
	documents bool // README.md and its like
	ownPath   bool // they ask where their source is, which -trimpath would hide
	fixedPort bool // they listen on one, so one side could end up measuring the other's server
}

var (
	leavesFolder  = regexp.MustCompile("[\"`/]\\.\\.[\"`/\\\\]|os\\.Getwd|filepath\\.Abs\\(")
	readsSources  = regexp.MustCompile("os\\.StartProcess|\"go/parser\"|\\.go[\"`]")
	readsDocument = regexp.MustCompile("(\\.md|README|LICENSE)[\"`]")
	namesPort     = regexp.MustCompile(`:[1-9]\d{3,4}"`)
	document      = regexp.MustCompile(`(?i)^(README|LICEN[CS]E|CHANGELOG)(\.(txt|rst))?$|\.md$`)
	source        = regexp.MustCompile(`\.go$|^go\.(mod|sum|work|work\.sum)$`)
)

// usageOf reads the sources of the packages that a test binary has from the copy.
func usageOf(c *snapshot.Copy, pkg string) (u usage) {
	linked := map[string]bool{}
	if i := slices.IndexFunc(c.Packages, func(p snapshot.Package) bool { return p.ImportPath == pkg+".test" }); i >= 0 {
		for _, path := range c.Packages[i].Deps {
			linked[path] = true
		}
	}
	listens, hasPort := false, false
	for _, p := range c.Packages {
		if !linked[p.ImportPath] || p.Standard {
			continue
		}
		u.sources = u.sources || slices.Contains(p.Imports, "os/exec")
		u.outside = u.outside || u.sources || len(p.CgoFiles) > 0
		if !c.Holds(p) {
			continue
		}
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
			text, _ := os.ReadFile(filepath.Join(p.Dir, name)) // the build will say if it cannot be read
			u.ownPath = u.ownPath || bytes.Contains(text, []byte("runtime.Caller"))
			u.sources = u.sources || readsSources.Match(text)
			u.documents = u.documents || readsDocument.Match(text)
			u.outside = u.outside || u.ownPath || u.sources || leavesFolder.Match(text)
			listens = listens || bytes.Contains(text, []byte(".Listen"))
			hasPort = hasPort || namesPort.Match(text)
		}
	}
	u.fixedPort = listens && hasPort
	return u
}

// mayRead reports whether tests that run in dir may read a file. Both paths are from the root of the repository.
func (u usage) mayRead(dir, file string) bool {
	name, isBelow := filepath.Base(file), dir == "." || strings.HasPrefix(file, dir+string(filepath.Separator))
	switch {
	case !isBelow && !u.outside:
		return false
	case slices.Contains(strings.Split(filepath.ToSlash(file), "/"), "testdata"):
		return true
	case document.MatchString(name):
		return u.documents
	case source.MatchString(name):
		return u.sources
	}
	return true
}

// A difference is what tells the files of two copies apart, by path from their roots.
type difference struct {
	files []string // that differ, or that only one has
	links []string // that either has
}

func differenceOf(a, b *snapshot.Copy) (d difference, err error) {
	var sums [2]map[string]string
	for i, root := range []string{a.Root, b.Root} {
		sums[i] = map[string]string{}
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			relative := path[len(root)+1:]
			if entry.Type()&fs.ModeSymlink != 0 {
				d.links = append(d.links, relative)
				sums[i][relative], err = os.Readlink(path)
			} else {
				sums[i][relative], err = outdir.SumFile(path)
			}
			return err
		})
		if err != nil {
			return d, err
		}
	}
	all := maps.Clone(sums[0])
	maps.Copy(all, sums[1])
	for path := range all {
		if sums[0][path] != sums[1][path] {
			d.files = append(d.files, path)
		}
	}
	return d, nil
}

// isUnchanged reports whether a package has the same test binary on both sides, and the same files to read.
func (d difference) isUnchanged(base, head *binary) bool {
	u, ownFolder := head.usage, usage{sources: true, documents: true}
	if slices.ContainsFunc(d.links, func(link string) bool { return ownFolder.mayRead(head.dirInTree, link) }) {
		u = usage{outside: true, sources: true, documents: true} // a link can lead to anything
	}
	if base.checksum != head.checksum || base.dirInTree != head.dirInTree {
		return false
	}
	return !slices.ContainsFunc(d.files, func(file string) bool { return u.mayRead(head.dirInTree, file) })
}
