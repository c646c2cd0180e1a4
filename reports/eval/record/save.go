package record

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"strings"

	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/outdir"
)

// Results are Rows or CapacityRows.
type Results interface {
	Text() string
	Markdown() string
	LaTeX() string
	CSV() string
	Figures() []Figure
}

// Files is how the names of the files of some Results begin.
type Files string

// The Files of Rows and of CapacityRows.
const (
	EvalFiles     Files = "eval"
	CapacityFiles Files = "capacity"
)

// A Format is a kind of file for figures: "svg", "pdf" or "png".
type Format = figure.Format

// A Figure is a plot or a sheet of pictures, with a file name that is unique among those of its rows.
type Figure struct {
	Name, Title string
	SVG         []byte
	Drawing     figure.Drawing // renders it in any Format
}

// How the names of figures end.
const errorFigure, memoryFigure, frontierFigure, sheetFigure, sizeFigure = "error", "memory", "frontier", "sheet", "size"

// figureName returns a format for the figure's number.
func (f Files) figureName(kind string, format Format) string {
	return fmt.Sprintf("%s-%%d-%s.%s", f, kind, format)
}

type figureList struct {
	files   Files
	figures []Figure
}

func (l *figureList) add(kind string, d figure.Drawing) {
	name := fmt.Sprintf(l.files.figureName(kind, figure.SVG), len(l.figures)+1)
	l.figures = append(l.figures, Figure{Name: name, Title: d.Title, SVG: d.SVG(), Drawing: d})
}

// Save writes eval.csv, eval.tex, the Figures, and eval.md, which shows those and the
// tables. It replaces only files that mlam wrote and nobody has changed since,
// and a refusal or a failure leaves the files that dir had.
func (rows Rows) Save(dir string) error { return save(dir, EvalFiles, rows) }

// Save is as [Rows.Save], with names that begin with "capacity".
func (rows CapacityRows) Save(dir string) error { return save(dir, CapacityFiles, rows) }

func save(dir string, files Files, results Results) error {
	out, err := OpenOutput(dir, files, figure.SVG)
	if err != nil {
		return err
	}
	return out.Save(context.Background(), results)
}

// An Output is a folder in which Results may be saved.
type Output struct {
	dir    *outdir.Dir
	stem   string
	format Format
}

// OpenOutput says before the work whether [Rows.Save] would refuse dir, and writes
// nothing. It also refuses if saving would replace one of the inputs.
func OpenOutput(dir string, files Files, format Format, inputs ...fs.FileInfo) (*Output, error) {
	if err := format.Validate(); err != nil {
		return nil, err
	}
	stem := string(files)
	plan := outdir.Plan{Names: []string{stem + ".csv", stem + ".tex", stem + ".md"}, Inputs: inputs}
	for _, kind := range []string{errorFigure, memoryFigure, frontierFigure, sheetFigure, sizeFigure} {
		plan.Numbered = append(plan.Numbered, files.figureName(kind, format))
	}
	opened, err := outdir.Open(dir, plan)
	if err != nil {
		return nil, err
	}
	return &Output{dir: opened, stem: stem, format: format}, nil
}

// Save is [Rows.Save], but writes nothing once ctx is cancelled.
func (o *Output) Save(ctx context.Context, results Results) error {
	files := []outdir.File{{Name: o.stem + ".csv", Data: []byte(results.CSV())}, {Name: o.stem + ".tex", Data: []byte(results.LaTeX())}}
	page := bytes.NewBufferString("# Evaluation\n\n" + results.Markdown())
	for _, f := range results.Figures() {
		file := outdir.File{Name: f.Name, Data: f.SVG}
		if o.format != figure.SVG {
			file = outdir.File{Name: strings.TrimSuffix(f.Name, string(figure.SVG)) + string(o.format), Data: f.Drawing.Render(o.format)}
		}
		files = append(files, file)
		fmt.Fprintf(page, "\n%s\n", o.format.Markdown(f.Title, file.Name))
	}
	return o.dir.Write(ctx, append(files, outdir.File{Name: o.stem + ".md", Data: page.Bytes()})...)
}
