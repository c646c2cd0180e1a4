package report

import (
	"bytes"
	"embed"
	"encoding/base64"
	"html/template"

	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/outdir"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

//go:embed page.html page.css page.js
var pageSources embed.FS

var page = template.Must(template.New("page.html").Funcs(template.FuncMap{
	"text": table.Printable,
	"dataURL": func(svg []byte) template.URL {
		return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg))
	},
}).ParseFS(pageSources, "*"))

// The names of the two pages among the Files, and the folder of all others.
const (
	HTMLName      = "report.html"
	MarkdownName  = "report.md"
	FiguresFolder = "figures"
)

// A document is what a page shows.
type document struct {
	Settings []string
	Chapters []chapter
}

// Files returns report.html, which stands alone and holds its figures as SVG, and report.md with its figures in a format.
func (r *Report) Files(format figure.Format) ([]outdir.File, error) {
	d := document{Settings: r.settings(), Chapters: r.chapters()}
	var html bytes.Buffer
	if err := page.Execute(&html, d); err != nil {
		return nil, err
	}
	return append([]outdir.File{{Name: HTMLName, Data: html.Bytes()}}, d.markdown(format)...), nil
}
