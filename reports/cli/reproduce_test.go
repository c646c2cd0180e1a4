package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReproduceOnePartKeepsThePage(t *testing.T) {
	dir := t.TempDir()
	page := filepath.Join(dir, "README.md")
	if err := os.WriteFile(page, []byte("whole"), 0o666); err != nil {
		t.Fatal(err)
	}
	got := mlam(t, "", "reproduce", "--only", "magnet", "--out", dir)
	if want := filepath.Join(dir, "magnet.svg"); got.code != exitSuccess || !strings.Contains(got.stdout, want) {
		t.Errorf("got %+v, want %s listed", got, want)
	}
	if kept, err := os.ReadFile(page); string(kept) != "whole" {
		t.Errorf("the page is now %q: %v", kept, err)
	}
	if got := mlam(t, "", "reproduce", "--out", page); got.code != exitError || !strings.Contains(got.stderr, "cannot write") {
		t.Errorf("a file as the folder gives %+v", got)
	}
}
