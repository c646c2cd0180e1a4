package table

import "testing"

func TestLaTeXKeepsTextAsText(t *testing.T) {
	table := New("set", "time")
	table.Add(`[a]_\input{x} & 5%`, "3 µs")
	const want = `\begin{tabular}{lr}
\hline
set & time \\
\hline
{[}a]\_\textbackslash{}input\{x\} \& 5\% & 3 $\mu$s \\
\hline
\end{tabular}
`
	if got := table.LaTeX(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
