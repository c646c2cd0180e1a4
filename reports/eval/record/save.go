package record

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"

	"github.com/mlam/mlam/reports/internal/shared/outdir"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

const (
	csvName  = "eval.csv"
	pageName = "eval.md"
)

// Save writes eval.csv, the Figures, and eval.md, which shows those and the
// tables. It replaces only files that mlam wrote and nobody has changed since,
// and a refusal or a failure leaves the files that dir had.
func (rows Rows) Save(dir string) error {
	out, err := OpenOutput(dir)
	if err != nil {
		return err
	}
	return out.Save(context.Background(), rows)
}

// An Output is a folder in which rows may be saved.
type Output struct{ dir *outdir.Dir }

// OpenOutput says before a sweep whether [Rows.Save] would refuse dir, and writes
// nothing. It also refuses if saving would replace one of the inputs.
func OpenOutput(dir string, inputs ...fs.FileInfo) (*Output, error) {
	opened, err := outdir.Open(dir, outdir.Plan{
		Names:    []string{csvName, pageName},
		Numbered: []string{"eval-%d-error.svg", "eval-%d-memory.svg", "eval-%d-frontier.svg"},
		Inputs:   inputs,
	})
	if err != nil {
		return nil, err
	}
	return &Output{dir: opened}, nil
}

// Save is [Rows.Save], but writes nothing once ctx is cancelled.
func (o *Output) Save(ctx context.Context, rows Rows) error {
	files := []outdir.File{{Name: csvName, Data: []byte(rows.CSV())}}
	page := bytes.NewBufferString("# Evaluation\n\n" + rows.Markdown())
	for _, f := range rows.Figures() {
		files = append(files, outdir.File{Name: f.Name, Data: f.SVG})
		fmt.Fprintf(page, "\n![%s](%s)\n", table.EscapeMarkdown(f.Title), f.Name)
	}
	return o.dir.Write(ctx, append(files, outdir.File{Name: pageName, Data: page.Bytes()})...)
}
