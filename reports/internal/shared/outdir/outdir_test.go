package outdir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string, names ...string) *Dir {
	t.Helper()
	d, err := Open(dir, Plan{Names: names})
	must(t, err)
	return d
}

func withText(text string, names ...string) (files []File) {
	for _, name := range names {
		files = append(files, File{Name: name, Data: []byte(text)})
	}
	return files
}

// run does what a command does.
func run(ctx context.Context, dir, text string, names ...string) error {
	d, err := Open(dir, Plan{Names: names})
	if err != nil {
		return err
	}
	return d.Write(ctx, withText(text, names...)...)
}

// contents returns the text of each file in a folder.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	texts := map[string]string{}
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name())) // a folder has none
		texts[entry.Name()] = string(data)
	}
	return texts
}

func wantRefusal(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}

func TestOpenLeavesNoTrace(t *testing.T) {
	root := t.TempDir()
	open(t, filepath.Join(root, "a", "b"), "file")
	if left := contents(t, root); len(left) != 0 {
		t.Errorf("left %v", left)
	}
}

func TestOpenRefusesAFileAsFolder(t *testing.T) {
	root := t.TempDir()
	must(t, run(t.Context(), root, "", "file"))
	for _, dir := range []string{filepath.Join(root, "file"), filepath.Join(root, "file", "below")} {
		wantRefusal(t, run(t.Context(), dir, ""), dir)
	}
	_, err := Open(root, Plan{Numbered: []string{"file/%d.svg"}})
	wantRefusal(t, err, filepath.Join(root, "file"))
}

func TestFailedWriteReplacesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	must(t, run(t.Context(), dir, "old", "good", "folder/inner"))
	before := contents(t, dir)
	for _, bad := range []string{"folder", "good/below", "../outside", manifestName} {
		wantRefusal(t, run(t.Context(), dir, "new", "good", bad), filepath.Base(bad))
	}
	wantRefusal(t, open(t, dir, "good").Write(t.Context(), withText("new", "good", "other")...), "did not declare")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	wantRefusal(t, run(cancelled, dir, "new", "good"), "canceled")
	if diff := cmp.Diff(before, contents(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestWriteChecksAgain(t *testing.T) {
	dir := t.TempDir()
	d := open(t, dir, "a", "b")
	must(t, os.WriteFile(filepath.Join(dir, "b"), []byte("mine"), 0o666))
	wantRefusal(t, d.Write(t.Context(), withText("new", "a", "b")...), "no record")
	if diff := cmp.Diff(map[string]string{"b": "mine"}, contents(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestNumberedNamesAreTight(t *testing.T) {
	for name, want := range map[string]bool{
		"f-1.svg": true, "f-120.svg": true, "f-0.svg": false, "f-01.svg": false, "f-+1.svg": false, "f-x.svg": false, "1": false,
	} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o666))
		if _, err := Open(dir, Plan{Numbered: []string{"f-%d.svg"}}); (err != nil) != want {
			t.Errorf("a user's %s gives %v", name, err)
		}
	}
}

func TestAUsersFileWithTheManifestsNameIsKept(t *testing.T) {
	for _, text := range []string{"", "mine\n", strings.Repeat("mine\n", 100)} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, manifestName), []byte(text), 0o666))
		wantRefusal(t, run(t.Context(), dir, "new", "a"), manifestName)
		if diff := cmp.Diff(map[string]string{manifestName: text}, contents(t, dir)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestTheManifestDependsOnlyOnTheFiles(t *testing.T) {
	direct, indirect := t.TempDir(), t.TempDir()
	must(t, run(t.Context(), direct, "new", "a", "b c", "é"))
	must(t, run(t.Context(), indirect, "old", "é", "gone"))
	must(t, os.Remove(filepath.Join(indirect, "gone")))
	d := open(t, indirect, "a", "b c", "é")
	for _, name := range []string{"é", "b c", "a"} {
		must(t, d.WritePart(t.Context(), withText("new", name)...))
	}
	must(t, d.Write(t.Context()))
	if diff := cmp.Diff(contents(t, direct), contents(t, indirect)); diff != "" {
		t.Error(diff)
	}
}

func TestARunAfterACrashSucceeds(t *testing.T) {
	defer func() { rename = os.Rename }()
	names := []string{"a", "b", "c"}
	for _, lastRename := range names {
		dir := t.TempDir()
		must(t, run(t.Context(), dir, "first", "a", "c"))
		rename = func(from, to string) error {
			return errors.Join(os.Rename(from, to), map[string]error{lastRename: errors.New("crash")}[filepath.Base(to)])
		}
		wantRefusal(t, run(t.Context(), dir, "second", names...), "crash")
		wantRefusal(t, run(t.Context(), dir, "third", names...), "crash")
		rename = os.Rename
		must(t, run(t.Context(), dir, "fourth", names...))
	}
}

// Appending is also what keeps a stream of files linear.
func TestPartsAreAppendedAfterALineCutShort(t *testing.T) {
	dir := t.TempDir()
	d := open(t, dir, "a", "b")
	must(t, d.WritePart(t.Context(), withText("old", "b")...))
	cut := contents(t, dir)[manifestName] + `0123 "oth`
	must(t, os.WriteFile(filepath.Join(dir, manifestName), []byte(cut), 0o666))
	must(t, d.WritePart(t.Context(), withText("old", "a")...))
	if got := contents(t, dir)[manifestName]; !strings.HasPrefix(got, cut) {
		t.Errorf("the manifest was rewritten:\n%s", got)
	}
	must(t, run(t.Context(), dir, "new", "a", "b"))
}

func TestConcurrentCommandsKeepEachOthersEntries(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	var names []string
	var commands sync.WaitGroup
	for i := range 40 {
		name := fmt.Sprint(i)
		names = append(names, name)
		commands.Go(func() {
			if err := run(t.Context(), dir, name, name); err != nil {
				t.Error(err)
			}
		})
	}
	commands.Wait()
	open(t, dir, names...)
}

func TestThePublishedPaperCanBeRewritten(t *testing.T) {
	d := &Dir{path: "../../../paper"} // Open would try to write in the source tree
	names, err := fs.Glob(os.DirFS(d.path), "[^.]*")
	if err != nil || len(names) == 0 {
		t.Fatalf("%s has no files: %v", d.path, err)
	}
	for _, name := range names {
		_, err := d.check(name)
		must(t, err)
	}
}
