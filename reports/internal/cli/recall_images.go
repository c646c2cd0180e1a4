package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mlam/mlam/fixtures/dataset"
	"github.com/mlam/mlam/reports/internal/outdir"
	"github.com/mlam/mlam/reports/internal/recall"
)

// An imageWriter saves recalled images as --out asks. It replaces neither a
// query, nor a stored image, nor an earlier answer.
type imageWriter struct {
	data    *dataset.Dataset
	words   string
	dir     string // empty without --out
	file    string // empty if each image is named after its query
	queries int
	taken   map[string]bool // in lower case, as some file systems compare names
	pending []outdir.File
}

func newImageWriter(data *dataset.Dataset, words, out string) (*imageWriter, error) {
	w := &imageWriter{data: data, words: words, dir: out, taken: map[string]bool{}}
	if out == "" {
		return w, nil
	}
	if data.Format() != dataset.PNG {
		return nil, errors.New("--out writes images, and the data is text: redirect standard output")
	}
	if strings.EqualFold(filepath.Ext(out), ".png") {
		w.dir, w.file = filepath.Dir(out), filepath.Base(out)
	}
	return w, outdir.Check(w.dir)
}

func (w *imageWriter) add(a recall.Answer) error {
	if w.dir == "" {
		return nil
	}
	w.queries++
	name := w.file
	switch {
	case name != "":
	case a.Query.File != "":
		name = filepath.Base(a.Query.File)
	default:
		name = fmt.Sprintf("%d.png", w.queries)
	}
	target := filepath.Join(w.dir, name)
	switch {
	case w.taken[strings.ToLower(name)]:
		return fmt.Errorf("two answers would be written to %s: give --out a folder, and the queries different names", target)
	case sameFile(target, a.Query.File) || sameFile(target, w.words) || sameFile(target, filepath.Join(w.words, name)):
		return fmt.Errorf("--out would replace %s, which is an input", target)
	}
	w.taken[strings.ToLower(name)] = true
	if a.Word == nil {
		return nil
	}
	image, err := w.data.PNG(a.Word)
	w.pending = append(w.pending, outdir.File{Name: name, Data: image})
	return err
}

func (w *imageWriter) flush() error {
	files := w.pending
	w.pending = nil
	return outdir.Write(w.dir, files...)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
