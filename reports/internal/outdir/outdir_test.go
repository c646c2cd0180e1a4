package outdir

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCheckLeavesNoTrace(t *testing.T) {
	root := t.TempDir()
	if err := Check(filepath.Join(root, "a", "b")); err != nil {
		t.Fatal(err)
	}
	if entries, _ := os.ReadDir(root); len(entries) != 0 {
		t.Errorf("left %v", entries)
	}
}

func TestCheckRefusesAFileAsFolder(t *testing.T) {
	root := t.TempDir()
	if err := Write(root, File{Name: "file"}); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{filepath.Join(root, "file"), filepath.Join(root, "file", "below")} {
		if err := Check(dir); err == nil || !strings.Contains(err.Error(), dir) {
			t.Errorf("Check(%s) = %v", dir, err)
		}
	}
}

func TestFailedWriteReplacesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	if err := Write(dir, File{"good", []byte("old")}, File{Name: "folder/inner"}); err != nil {
		t.Fatal(err)
	}
	for _, bad := range []string{"folder", "good/below", "../outside"} {
		if Write(dir, File{"good", []byte("new")}, File{Name: bad}) == nil {
			t.Errorf("wrote %s", bad)
		}
		data, _ := os.ReadFile(filepath.Join(dir, "good"))
		if entries, _ := os.ReadDir(dir); string(data) != "old" || len(entries) != 2 {
			t.Errorf("after %s: good holds %q among %v", bad, data, entries)
		}
	}
}
