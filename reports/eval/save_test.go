package eval_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mlam/mlam/reports/eval"
)

func TestSaveReplacesOnlyItsOwnFiles(t *testing.T) {
	dir := t.TempDir()
	rows := eval.Rows{{Model: "ml", Alphabet: 2, Length: 2, Count: 1, Skipped: "no room"}}
	for range 2 {
		if err := rows.Save(dir); err != nil {
			t.Fatal(err)
		}
	}
	page := filepath.Join(dir, "eval.md")
	if err := os.WriteFile(page, []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	err := rows.Save(dir)
	if kept, _ := os.ReadFile(page); err == nil || !strings.Contains(err.Error(), page) || string(kept) != "mine" {
		t.Errorf("got %v, and the page is %q", err, kept)
	}
}
