package table

import "strings"

// LaTeX returns the table as a tabular, which needs no package.
func (t *Table) LaTeX() string {
	var text strings.Builder
	text.WriteString(`\begin{tabular}{`)
	for _, right := range t.figureColumns() {
		if right {
			text.WriteString("r")
		} else {
			text.WriteString("l")
		}
	}
	text.WriteString("}\n\\hline\n")
	for i, row := range t.cells(EscapeLaTeX) {
		text.WriteString(strings.Join(row, " & ") + " \\\\\n")
		if i == 0 || i == len(t.Rows) {
			text.WriteString("\\hline\n")
		}
	}
	return text.String() + "\\end{tabular}\n"
}

// A bracket or a star at the start of a row would be read as part of the \\ before it.
var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `%`, `\%`, `_`, `\_`,
	`^`, `\textasciicircum{}`, `~`, `\textasciitilde{}`, `<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`,
	`[`, `{[}`, `*`, `{*}`, `--`, `-{}-`,
	`×`, `$\times$`, `µ`, `$\mu$`, `±`, `$\pm$`, `≥`, `$\geq$`, `≤`, `$\leq$`, `≈`, `$\approx$`, `−`, `$-$`, `·`, `$\cdot$`,
)

// EscapeLaTeX returns LaTeX that shows text as it is.
func EscapeLaTeX(text string) string { return latexEscapes.Replace(Printable(text)) }
