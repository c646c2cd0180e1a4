package compare

import (
	"bytes"
	"crypto/sha256"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mlam/mlam/reports/internal/compare/snapshot"
)

// A reach is what a package's tests may use as they run, as far as the sources in
// the repository show. They can always read the files below their own folder.
type reach struct {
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

// reachOf reads the sources of the packages that a test binary has from the copy.
func reachOf(c *snapshot.Copy, pkg string) (r reach) {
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
		r.sources = r.sources || slices.Contains(p.Imports, "os/exec")
		r.outside = r.outside || r.sources || len(p.CgoFiles) > 0
		if !c.Holds(p) {
			continue
		}
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
			text, _ := os.ReadFile(filepath.Join(p.Dir, name)) // the build will say if it cannot be read
			r.ownPath = r.ownPath || bytes.Contains(text, []byte("runtime.Caller"))
			r.sources = r.sources || readsSources.Match(text)
			r.documents = r.documents || readsDocument.Match(text)
			r.outside = r.outside || r.ownPath || r.sources || leavesFolder.Match(text)
			listens = listens || bytes.Contains(text, []byte(".Listen"))
			hasPort = hasPort || namesPort.Match(text)
		}
	}
	r.fixedPort = listens && hasPort
	return r
}

// covers reports whether tests that run in dir may read a file. Both paths are from the root of the repository.
func (r reach) covers(dir, file string) bool {
	name, isBelow := filepath.Base(file), dir == "." || strings.HasPrefix(file, dir+string(filepath.Separator))
	switch {
	case !isBelow && !r.outside:
		return false
	case slices.Contains(strings.Split(filepath.ToSlash(file), "/"), "testdata"):
		return true
	case document.MatchString(name):
		return r.documents
	case source.MatchString(name):
		return r.sources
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
				sums[i][relative], err = checksum(path)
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

func checksum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return string(hash.Sum(nil)), err
}

// isUnchanged reports whether a package has the same test binary on both sides, and the same files to read.
func (d difference) isUnchanged(base, head *binary) bool {
	r := head.reach
	if slices.ContainsFunc(d.links, func(link string) bool { return reach{sources: true, documents: true}.covers(head.dirInTree, link) }) {
		r = reach{outside: true, sources: true, documents: true} // a link can lead to anything
	}
	if base.checksum != head.checksum || base.dirInTree != head.dirInTree {
		return false
	}
	return !slices.ContainsFunc(d.files, func(file string) bool { return r.covers(head.dirInTree, file) })
}
