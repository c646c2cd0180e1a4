package outdir

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/mlam/mlam/reports/internal/shared/interrupt"
)

// A File is one output.
type File struct {
	Name string // relative to the folder, with forward slashes
	Data []byte
}

// Write puts declared files in the folder, which it creates if need be. It checks
// the rule again, and replaces no file until all are written in full under
// temporary names. If ctx is cancelled before then, it replaces none.
func (d *Dir) Write(ctx context.Context, files ...File) error {
	if len(files) == 0 && (!d.unsorted || !d.Has(manifestName)) {
		return nil
	}
	return d.write(ctx, files, d.sortManifest)
}

// Replace is Write, and then removes the other files that mlam wrote in a subfolder.
// As ever, it leaves an input and a file that has changed.
func (d *Dir) Replace(ctx context.Context, subfolder string, files ...File) error {
	return d.write(ctx, files, func() error { return errors.Join(d.removeOthers(subfolder, files), d.sortManifest()) })
}

// removeOthers goes by the manifest as last read. The caller holds the lock.
func (d *Dir) removeOthers(subfolder string, kept []File) error {
	others := maps.Clone(d.manifest)
	for _, file := range kept {
		delete(others, file.Name)
	}
	for name := range others {
		if name != subfolder+"/"+filepath.Base(name) {
			continue
		}
		if info, _ := d.check(name); info == nil { // it is gone, or it is the user's
			continue
		}
		if err := os.Remove(d.join(name)); err != nil {
			return err
		}
	}
	return nil
}

// WritePart is Write in a time that depends only on these files, for a command
// that writes as it goes. A Write, with or without files, should follow the last
// part, to put the manifest in order.
func (d *Dir) WritePart(ctx context.Context, files ...File) error {
	if len(files) == 0 {
		return nil
	}
	return d.write(ctx, files, func() error { return nil })
}

// write calls finish once the files are in place, while it still holds the lock.
func (d *Dir) write(ctx context.Context, files []File, finish func() error) error {
	for _, file := range files {
		if !d.declared(file.Name) {
			return cannotWrite(d.join(file.Name), errors.New("the command did not declare it"))
		}
	}
	release, err := interrupt.Hold(ctx)
	if err != nil {
		return err
	}
	defer release()

	temporaries, err := d.writeTemporaries(ctx, files)
	defer func() {
		for _, path := range temporaries {
			os.Remove(path)
		}
	}()
	if err != nil {
		return err
	}
	unlock, err := d.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	entries, err := d.checkAgain(ctx, files)
	if err != nil {
		return err
	}
	// The manifest goes first, so that it lists each file whether a crash leaves the old one or the new.
	if err := d.record(entries); err != nil {
		return err
	}
	for _, file := range files {
		if err := rename(temporaries[0], d.join(file.Name)); err != nil {
			return err
		}
		temporaries = temporaries[1:]
	}
	return finish()
}

// rename is a variable so that a test can stop a write between two files.
var rename = os.Rename

// writeTemporaries returns the paths that it wrote, also with an error.
func (d *Dir) writeTemporaries(ctx context.Context, files []File) (paths []string, err error) {
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return paths, err
		}
		target := d.join(file.Name)
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return paths, cannotWrite(target, err)
		}
		path, err := writeTemporary(filepath.Dir(target), file.Data)
		if err != nil {
			return paths, cannotWrite(target, err)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// writeTemporary writes data to a new file in a folder. Unlike os.CreateTemp's,
// the file has the permissions of any other that the user creates.
func writeTemporary(folder string, data []byte) (string, error) {
	path := filepath.Join(folder, ".mlam-"+rand.Text())
	if err := os.WriteFile(path, data, 0o666); err != nil {
		os.Remove(path)
		return "", err
	}
	return path, nil
}

// checkAgain applies the rule to the files, and returns their entries for the manifest.
func (d *Dir) checkAgain(ctx context.Context, files []File) (manifest, error) {
	entries := manifest{}
	for _, file := range files {
		if _, err := d.check(file.Name); err != nil {
			return nil, err
		}
		entries.add(file.Name, sumData(file.Data))
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// lock waits until no other command is writing in the folder. The system drops the lock of a process that dies.
func (d *Dir) lock(ctx context.Context) (unlock func(), err error) {
	const retryAfter, giveUpAfter = 2 * time.Millisecond, time.Minute
	ctx, cancel := context.WithTimeoutCause(ctx, giveUpAfter, errors.New("another program keeps it locked"))
	defer cancel()
	for {
		if unlock, ok := tryLock(d.path); ok {
			return unlock, nil
		}
		select {
		case <-ctx.Done():
			return nil, cannotWrite(d.path, context.Cause(ctx))
		case <-time.After(retryAfter):
		}
	}
}
