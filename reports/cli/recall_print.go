package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/fixtures/dataset"
	"github.com/mlam/mlam/reports/internal/recall"
)

// An answerPrinter writes recall's answers as text or JSON, and their reasons to standard error.
type answerPrinter struct {
	cmd     *cobra.Command
	data    *dataset.Dataset
	options recall.Options
	json    bool
	stdout  *bufio.Writer
	printed int
}

// An answerRecord is one line of recall --json.
type answerRecord struct {
	Query   string        `json:"query"`
	Answer  *string       `json:"answer"` // null if nothing matches
	Cells   []string      `json:"cells,omitempty"`
	Outcome string        `json:"outcome"`
	Model   string        `json:"model"`
	Impl    string        `json:"impl,omitempty"`
	Matches []string      `json:"matches,omitzero"`
	Steps   []recall.Step `json:"steps,omitempty"`
}

func newAnswerPrinter(cmd *cobra.Command, data *dataset.Dataset, options recall.Options) *answerPrinter {
	stdout := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
	cmd.SetOut(stdout)
	return &answerPrinter{cmd: cmd, data: data, options: options, json: wantsJSON(cmd), stdout: stdout}
}

// flush reports the first error in writing, which print may not have.
func (p *answerPrinter) flush() error { return p.stdout.Flush() }

func (p *answerPrinter) print(a recall.Answer) error {
	if a.Query.Word == nil {
		if !p.json {
			p.line(a.Query.Text)
		}
		return nil
	}
	record := p.record(a)
	if !p.json {
		p.printText(record)
	} else if err := printJSON(p.cmd, record); err != nil {
		return err
	}
	return cmp.Or(p.note(a.Query, a.Reason), p.note(a.Query, p.data.Remark(a.Query, a.Word)))
}

// note writes a message about a query to standard error, unless it is empty.
func (p *answerPrinter) note(q dataset.Query, message string) error {
	if message == "" {
		return nil
	}
	err := p.flush() // keeps the message beside its answer on a terminal
	fmt.Fprintf(p.cmd.ErrOrStderr(), "%.60s: %s\n", strings.ReplaceAll(q.Text, "\n", " "), message)
	return err
}

func (p *answerPrinter) record(a recall.Answer) answerRecord {
	record := answerRecord{Query: a.Query.Text, Outcome: a.Outcome.String(), Model: p.options.Model, Impl: a.Impl, Steps: a.Steps}
	if a.Word != nil {
		record.Answer, record.Cells = new(p.data.Spell(a.Query, a.Word)), p.data.Cells(a.Query, a.Word)
	}
	if p.options.All {
		record.Matches = make([]string, len(a.Matches))
		for i, match := range a.Matches {
			record.Matches[i] = p.data.Spell(a.Query, match)
		}
	}
	return record
}

func (p *answerPrinter) printText(record answerRecord) {
	drawn := p.data.Multiline()
	if p.printed > 0 && (p.options.All || p.options.Trace) {
		p.line("")
	}
	if p.printed > 0 && drawn {
		p.line("")
	}
	p.printed++
	if record.Steps != nil && drawn {
		printDrawnSteps(p.stdout, record.Steps)
	} else if record.Steps != nil {
		printSteps(p.stdout, record.Steps)
	}
	switch {
	case record.Answer == nil:
		p.line("-")
	case p.options.All:
		for i, match := range record.Matches {
			if i > 0 && drawn {
				p.line("")
			}
			p.line(match)
		}
	default:
		p.line(*record.Answer)
	}
}

func (p *answerPrinter) line(text string) { fmt.Fprintln(p.stdout, text) }

func printSteps(w io.Writer, steps []recall.Step) {
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(columns, "step\toverlap with %s\tenergy\tstate\n", steps[0].Closest)
	for i, step := range steps {
		fmt.Fprintf(columns, "%d\t%.3f\t%.8g\t%s\n", i, step.Overlap, cmp.Or(step.Energy, 0), step.State)
	}
	columns.Flush()
}

// printDrawnSteps is printSteps for states of several lines.
func printDrawnSteps(w io.Writer, steps []recall.Step) {
	fmt.Fprintf(w, "overlaps are with\n%s\n\n", steps[0].Closest)
	for i, step := range steps {
		fmt.Fprintf(w, "step %d: overlap %.3f, energy %.8g\n%s\n\n", i, step.Overlap, cmp.Or(step.Energy, 0), step.State)
	}
}
