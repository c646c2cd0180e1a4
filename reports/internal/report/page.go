package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io/fs"
	"slices"
	"strings"

	"github.com/mlam/mlam/reports/internal/shared/outdir"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

//go:embed page.html
var pageSource string

var page = template.Must(template.New("page").Funcs(template.FuncMap{
	"text":    table.Printable,
	"percent": func(fraction float64) string { return fmt.Sprintf("%.1f", 100*fraction) },
	"dataURL": func(svg []byte) template.URL {
		return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg))
	},
}).Parse(pageSource))

// The names of the two pages among the Files.
const (
	HTMLName     = "report.html"
	MarkdownName = "report.md"
)

// The titles of the sections that have figures.
const (
	countTitle      = "Time against m"
	lengthTitle     = "Time against n"
	memoryTitle     = "Time against memory"
	evaluationTitle = "Evaluation"
)

// Plan names the Files that a report on these inputs may have.
func Plan(inputs []fs.FileInfo) outdir.Plan {
	plan := outdir.Plan{Names: []string{HTMLName, MarkdownName}, Inputs: inputs}
	for _, title := range []string{countTitle, lengthTitle, memoryTitle, evaluationTitle} {
		plan.Numbered = append(plan.Numbered, figureFormat(title))
	}
	return plan
}

// figureFormat returns the path of a section's figures, with %d for their number.
func figureFormat(title string) string {
	return "figures/" + strings.ReplaceAll(strings.ToLower(title), " ", "-") + "-%d.svg"
}

// Files returns report.html, which stands alone, and report.md with its figures.
func (r *Report) Files() ([]outdir.File, error) {
	sections := r.pages()
	var html bytes.Buffer
	if err := page.Execute(&html, sections); err != nil {
		return nil, err
	}
	markdown, figures := markdown(sections)
	return append([]outdir.File{{Name: HTMLName, Data: html.Bytes()}, {Name: MarkdownName, Data: markdown}}, figures...), nil
}

func markdown(sections []section) (text []byte, figures []outdir.File) {
	out := bytes.NewBufferString("# Results\n")
	for _, s := range sections {
		fmt.Fprintf(out, "\n## %s\n", table.EscapeMarkdown(s.Title))
		if s.Table != nil {
			fmt.Fprint(out, "\n", s.Table.markdown())
		}
		if s.Evaluation != nil {
			fmt.Fprint(out, "\n", s.Evaluation.Markdown())
		}
		for _, note := range s.Notes {
			fmt.Fprintf(out, "\n%s\n", table.EscapeMarkdown(note))
		}
		for i, f := range s.Figures {
			// Sections with figures have titles of ours, so no name in a file reaches a path.
			path := fmt.Sprintf(figureFormat(s.Title), i+1)
			fmt.Fprintf(out, "\n![%s](%s)\n", table.EscapeMarkdown(f.Title), path)
			figures = append(figures, outdir.File{Name: path, Data: f.SVG})
		}
	}
	return out.Bytes(), figures
}

// markdown puts the labels in a column of their own, and lists skipped rows below.
func (g *grouped) markdown() string {
	t := table.New(slices.Concat([]string{"workload"}, g.Header)...)
	var skipped strings.Builder
	for _, group := range g.Groups {
		label := group.Label
		for _, row := range group.Rows {
			if row.Skipped != "" {
				fmt.Fprintf(&skipped, "\n- Skipped %s\n", table.EscapeMarkdown(strings.TrimSpace(row.Cells[0]+" on "+group.Label)+": "+row.Skipped))
				continue
			}
			t.Add(slices.Concat([]string{label}, row.Cells)...)
			label = ""
		}
	}
	if !slices.ContainsFunc(g.Groups, func(g group) bool { return g.Label != "" }) {
		t = g.flat()
	}
	return t.Markdown() + strings.ReplaceAll(skipped.String(), "\n\n", "\n")
}

// HasBars reports whether the page needs a column for them.
func (g *grouped) HasBars() bool {
	return slices.ContainsFunc(g.Groups, func(g group) bool {
		return slices.ContainsFunc(g.Rows, func(r row) bool { return r.Bar > 0 })
	})
}
