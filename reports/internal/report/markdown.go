package report

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/outdir"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// markdown returns the figures and the page that shows them.
func (d document) markdown(format figure.Format) (files []outdir.File) {
	out, names := bytes.NewBufferString("# Results\n"), fileNames{}
	paragraphs := func(texts []string) {
		for _, text := range texts {
			fmt.Fprintf(out, "\n%s\n", table.EscapeMarkdown(text))
		}
	}
	paragraphs(d.Settings)
	for _, c := range d.Chapters {
		fmt.Fprintf(out, "\n## %s\n", c.Title)
		paragraphs(c.Notes)
		for _, s := range c.Sections {
			if s.Title != "" {
				fmt.Fprintf(out, "\n### %s\n", table.EscapeMarkdown(s.Title))
			}
			paragraphs(s.Notes)
			if s.Table != nil {
				fmt.Fprint(out, "\n", s.Table.markdown())
			}
			if s.Evaluation != nil {
				fmt.Fprint(out, "\n", s.Evaluation.Markdown())
			}
			for _, f := range s.Figures {
				path := fmt.Sprintf("%s/%s.%s", FiguresFolder, names.take(f.name), format)
				fmt.Fprintf(out, "\n%s\n", format.Markdown(f.Title, path))
				files = append(files, outdir.File{Name: path, Data: f.Render(format)})
			}
		}
	}
	return append(files, outdir.File{Name: MarkdownName, Data: out.Bytes()})
}

// fileNames counts how often each name was asked for.
type fileNames map[string]int

var unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)

// take returns a name made of any text that is safe on every system and differs from all that it returned before.
func (n fileNames) take(text string) string {
	const longest = 100
	name := unsafeInName.ReplaceAllString(strings.ToLower(text), "-")
	name = strings.Trim(name[:min(len(name), longest)], "-")
	n[name]++
	if n[name] > 1 {
		return fmt.Sprint(name, "_", n[name])
	}
	return name
}

// markdown puts each row's label before its name, and lists skipped rows below.
func (g *grouped) markdown() string {
	t := g.flat()
	if g.HasLabels() {
		t.Header[0] = g.LabelHeader + ", " + g.NameHeader
	}
	next, gap := 0, ""
	var reasons strings.Builder
	for _, group := range g.Groups {
		for _, row := range group.Rows {
			name := strings.TrimPrefix(group.Label+", "+row.Name, ", ")
			if row.Skipped != "" {
				fmt.Fprintf(&reasons, "- Skipped %s\n", table.EscapeMarkdown(name+": "+row.Skipped))
				gap = "\n"
				continue
			}
			if row.Aside != "" {
				name += " (" + row.Aside + ")"
			}
			t.Rows[next][0] = name
			next++
		}
	}
	return t.Markdown() + gap + reasons.String()
}
