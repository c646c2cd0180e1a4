// Package outdir holds the one rule for writing files: a command replaces only
// files that mlam wrote, never one of its inputs, and decides that before it
// starts work.
//
// A manifest in each output folder lists the name and SHA-256 of what mlam wrote
// there. A file that differs from its entry, or has none, is the user's.
//
// Call [Open] before the work and [Dir.Write] after it. A failure or an
// interruption never leaves a half-written file in place of a good one.
package outdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Plan is what a command may write, and what it reads. Names are relative to
// the folder, with forward slashes.
type Plan struct {
	Names    []string
	Numbered []string // names in lower case, whose last element has %d for any number from 1
	Inputs   []fs.FileInfo
}

// A Dir is an output folder, which need not exist yet. It is not safe for
// concurrent use, but several Dirs and processes may share a folder.
type Dir struct {
	path     string
	names    map[string]bool
	numbered []string
	inputs   fileSet
	existing fileSet  // the files that the declared names would replace
	manifest manifest // as last read
	unsorted bool     // this Dir has added to the manifest since it last sorted it
}

// Open returns an error unless all that the plan names may be written in the folder. It leaves no trace.
func Open(path string, plan Plan) (*Dir, error) {
	d := &Dir{path: filepath.Clean(path), names: map[string]bool{}, numbered: plan.Numbered, inputs: fileSet{}, existing: fileSet{}}
	if err := checkWritable(d.path); err != nil {
		return nil, cannotWrite(path, err)
	}
	if err := d.AddInputs(plan.Inputs...); err != nil {
		return nil, err
	}
	if info, err := os.Lstat(d.join(manifestName)); err == nil && d.inputs.find(info) != "" {
		return nil, refuseInput(d.join(manifestName))
	}
	if err := d.readManifest(); err != nil {
		return nil, err
	}
	names := slices.Clone(plan.Names)
	for _, format := range plan.Numbered {
		present, err := d.listNumbered(format)
		if err != nil {
			return nil, err
		}
		names = append(names, present...)
	}
	if err := d.Declare(names...); err != nil {
		return nil, err
	}
	return d, nil
}

// AddInputs adds to the plan's inputs. It fails if a declared name would replace one.
func (d *Dir) AddInputs(inputs ...fs.FileInfo) error {
	for _, input := range inputs {
		if path := d.existing.find(input); path != "" && isAt(path, input) {
			return refuseInput(path)
		}
		d.inputs.add(input.Name(), input)
	}
	return nil
}

// Declare adds to the plan's names, and returns an error unless all may be written.
func (d *Dir) Declare(names ...string) error {
	for _, name := range names {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("cannot write %q: it is not inside %s", name, d.path)
		}
		if strings.EqualFold(name, manifestName) {
			return cannotWrite(d.join(name), errors.New("mlam lists its files under that name: choose another"))
		}
		info, err := d.check(name)
		if err != nil {
			return err
		}
		if info != nil {
			d.existing.add(d.join(name), info)
		}
		d.names[name] = true
	}
	return nil
}

// Has reports whether writing the name would replace something.
func (d *Dir) Has(name string) bool {
	_, err := os.Lstat(d.join(name))
	return err == nil
}

func (d *Dir) join(name string) string { return filepath.Join(d.path, name) }

func (d *Dir) declared(name string) bool {
	return d.names[name] || slices.ContainsFunc(d.numbered, func(format string) bool { return hasFormat(name, format) })
}

func hasFormat(name, format string) bool {
	prefix, suffix, _ := strings.Cut(format, "%d")
	number, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(name, prefix), suffix))
	return err == nil && number > 0 && name == fmt.Sprintf(format, number)
}

// listNumbered returns the names of a format that may be taken. Whether one in
// another case is, only the file system can tell.
func (d *Dir) listNumbered(format string) (names []string, err error) {
	folder := format[:strings.LastIndex(format, "/")+1]
	if err := checkWritable(d.join(folder)); err != nil {
		return nil, cannotWrite(d.join(folder), err)
	}
	entries, err := os.ReadDir(d.join(folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if name := folder + strings.ToLower(entry.Name()); hasFormat(name, format) {
			names = append(names, name)
		}
	}
	return names, nil
}
