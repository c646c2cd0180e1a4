package outdir

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

const (
	manifestName = ".mlam.sum"

	// manifestHeader tells the manifest from a user's file of the same name.
	manifestHeader = "# The files that mlam wrote here. It replaces one only while it has this SHA-256."
)

// A manifest gives the SHA-256 of each file that mlam wrote, by name. While a file
// is being replaced, and after a crash at that time, it has the old sum and the new.
type manifest map[string][]string

func (m manifest) lists(name, sum string) bool { return slices.Contains(m[name], sum) }

func (m manifest) add(name, sum string) {
	if !m.lists(name, sum) {
		m[name] = append(m[name], sum)
	}
}

// lines returns a line for each sum and quoted name, in the order of the names.
func (m manifest) lines() []byte {
	var text bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(m)) {
		for _, sum := range m[name] {
			fmt.Fprintf(&text, "%s %q\n", sum, name)
		}
	}
	return text.Bytes()
}

func sumData(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// SumFile returns the SHA-256 of a file, in hexadecimal.
func SumFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// openManifest returns the manifest, read up to the end of its header. It refuses any other file of that name.
func (d *Dir) openManifest(flag int) (*os.File, error) {
	path := d.join(manifestName)
	info, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	foreign := refuse(path, "is not mlam's list of its files")
	if !info.Mode().IsRegular() {
		return nil, foreign
	}
	file, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return nil, err
	}
	header := make([]byte, len(manifestHeader))
	if _, err := io.ReadFull(file, header); err != nil || string(header) != manifestHeader {
		file.Close()
		return nil, foreign
	}
	return file, nil
}

// readManifest passes over a line that is not an entry, such as one that a crash cut short.
func (d *Dir) readManifest() error {
	d.manifest = manifest{}
	file, err := d.openManifest(os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := io.ReadAll(file)
	for line := range strings.Lines(string(text)) {
		sum, quoted, _ := strings.Cut(strings.TrimSpace(line), " ")
		if name, err := strconv.Unquote(quoted); err == nil {
			d.manifest.add(name, sum)
		}
	}
	return err
}

func (d *Dir) writeManifest() error {
	path := d.join(manifestName)
	temporary, err := writeTemporary(d.path, append([]byte(manifestHeader+"\n"), d.manifest.lines()...))
	if err != nil {
		return cannotWrite(path, err)
	}
	if err := os.Rename(temporary, path); err != nil {
		os.Remove(temporary)
		return err
	}
	return nil
}

// record adds entries to the manifest, and keeps those that it has. Every call
// but the first only appends, so that a stream of files takes linear time. The
// caller holds the lock.
func (d *Dir) record(entries manifest) error {
	if d.unsorted && d.Has(manifestName) {
		return d.appendToManifest(entries)
	}
	if err := d.readManifest(); err != nil {
		return err
	}
	for name, sums := range entries {
		for _, sum := range sums {
			d.manifest.add(name, sum)
		}
	}
	d.unsorted = true
	return d.writeManifest()
}

func (d *Dir) appendToManifest(entries manifest) error {
	file, err := d.openManifest(os.O_RDWR | os.O_APPEND)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "\n%s", entries.lines()) // the last line may have been cut short
	return errors.Join(err, file.Close())
}

// sortManifest leaves one entry for each file that is still there. The caller holds the lock.
func (d *Dir) sortManifest() error {
	if err := d.readManifest(); err != nil {
		return err
	}
	for name, sums := range d.manifest {
		info, err := os.Lstat(d.join(name))
		if errors.Is(err, fs.ErrNotExist) {
			delete(d.manifest, name)
		}
		if err != nil || len(sums) == 1 || !info.Mode().IsRegular() {
			continue
		}
		if sum, err := SumFile(d.join(name)); err == nil && slices.Contains(sums, sum) {
			d.manifest[name] = []string{sum}
		}
	}
	d.unsorted = false
	return d.writeManifest()
}
