package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/fixtures/dataset"
	"github.com/mlam/mlam/reports/internal/recall"
	"github.com/mlam/mlam/reports/internal/shared/outdir"
)

// An imageWriter saves recalled images as --out asks, and without --out does nothing.
// An image that replaces a file waits for the last query, since a later one may name that file.
type imageWriter struct {
	dir     *outdir.Dir // nil without --out
	folder  string
	file    string // empty if each image is named after its query
	stream  bool   // new files are written with their batch, not at the end
	queries int
	taken   map[string]bool // in lower case, as some file systems compare names

	names    []string // of the batch's queries that are yet to be answered
	ready    []outdir.File
	deferred []outdir.File
}

func newImageWriter(cmd *cobra.Command, words, out string, stream bool) (*imageWriter, error) {
	w := &imageWriter{folder: out, stream: stream, taken: map[string]bool{}}
	if out == "" {
		return w, nil
	}
	plan := outdir.Plan{Inputs: inputs(cmd, dataset.Files(words)...)}
	if isPNGName(out) {
		w.folder, w.file = filepath.Dir(out), filepath.Base(out)
		plan.Names = []string{w.file}
	}
	var err error
	w.dir, err = outdir.Open(w.folder, plan)
	return w, err
}

// declare returns an error unless the answer to every query of a batch may be written.
func (w *imageWriter) declare(batch []dataset.Query) error {
	if w.dir == nil {
		return nil
	}
	var paths []string
	for _, q := range batch {
		paths = append(paths, q.File)
		w.names = append(w.names, w.nextName(q))
	}
	if err := w.dir.AddInputs(statAll(paths)...); err != nil {
		return err
	}
	for _, name := range w.names {
		if w.taken[strings.ToLower(name)] {
			return fmt.Errorf("two answers would be written to %s: give --out a folder, and the queries different names",
				filepath.Join(w.folder, name))
		}
		w.taken[strings.ToLower(name)] = true
	}
	return w.dir.Declare(w.names...)
}

func (w *imageWriter) nextName(q dataset.Query) string {
	w.queries++
	switch {
	case w.file != "":
		return w.file
	case q.File != "":
		return pngName(filepath.Base(q.File))
	}
	return fmt.Sprintf("%d.png", w.queries)
}

// pngName gives the answer to an image of any format the extension of what is written.
func pngName(name string) string {
	if isPNGName(name) {
		return name
	}
	return strings.TrimSuffix(name, filepath.Ext(name)) + ".png"
}

func isPNGName(name string) bool { return strings.EqualFold(filepath.Ext(name), ".png") }

// add takes the answers in the order of the declared queries.
func (w *imageWriter) add(data *dataset.Dataset, a recall.Answer) error {
	if w.dir == nil {
		return nil
	}
	name := w.names[0]
	w.names = w.names[1:]
	if a.Word == nil {
		return nil
	}
	image, err := data.PNG(a.Word)
	if err != nil {
		return err
	}
	file := outdir.File{Name: name, Data: image}
	if w.stream && !w.dir.Has(name) {
		w.ready = append(w.ready, file)
	} else {
		w.deferred = append(w.deferred, file)
	}
	return nil
}

// endBatch writes the images that need not wait.
func (w *imageWriter) endBatch(ctx context.Context) error {
	if w.dir == nil {
		return nil
	}
	files := w.ready
	w.ready = nil
	return w.dir.WritePart(ctx, files...)
}

// finish writes the other images. It must not be called while a query may be unread.
func (w *imageWriter) finish(ctx context.Context) error {
	if w.dir == nil {
		return nil
	}
	return w.dir.Write(ctx, w.deferred...)
}
