package turns

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// added is the files that package testing gains.
//
//go:embed _testing/*.go
var added embed.FS

// edits lead benchmark.go to the added files. Each changes a name within a line.
var edits = []struct{ old, new string }{
	{old: "func (b *B) run1() bool {", new: "func (b *B) mlamRun1() bool {"},
	{old: "func (b *B) stopOrScaleBLoop() bool {", new: "func (b *B) mlamStopOrScaleBLoop() bool {"},
	{old: "func (b *B) Elapsed() time.Duration {", new: "func (b *B) mlamElapsed() time.Duration {"},
	{old: "\truntime.GC()", new: "\tb.mlamCollect()"},
	{old: "b.start = highPrecisionTimeNow()", new: "b.start = b.mlamNow()"},
	{old: "highPrecisionTimeSince(b.start)", new: "b.mlamSince()"},
}

// WriteOverlay writes, in dir, what makes the test binaries of a toolchain able
// to take turns. It returns the file for go build -overlay. The toolchain is not changed.
func WriteOverlay(goroot, dir string) (path string, err error) {
	testing := filepath.Join(goroot, "src", "testing")
	original, err := os.ReadFile(filepath.Join(testing, "benchmark.go"))
	if err != nil {
		return "", err
	}
	edited := string(original)
	for _, edit := range edits {
		if !strings.Contains(edited, edit.old) {
			return "", fmt.Errorf("the package testing of this Go version lacks %q", edit.old)
		}
		edited = strings.ReplaceAll(edited, edit.old, edit.new)
	}
	if err := os.CopyFS(dir, added); err != nil {
		return "", err
	}
	var overlay struct{ Replace map[string]string }
	overlay.Replace = map[string]string{filepath.Join(testing, "benchmark.go"): filepath.Join(dir, "benchmark.go")}
	names, _ := fs.Glob(added, "*/*.go") // the pattern is valid
	for _, name := range names {
		overlay.Replace[filepath.Join(testing, filepath.Base(name))] = filepath.Join(dir, name)
	}
	if err := os.WriteFile(filepath.Join(dir, "benchmark.go"), []byte(edited), 0o666); err != nil {
		return "", err
	}
	text, err := json.Marshal(overlay)
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, "overlay.json")
	return path, os.WriteFile(path, text, 0o666)
}
