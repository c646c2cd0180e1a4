package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/mlam/mlam/reports/internal/shared/table"
)

func newReportProgress() *cobra.Command {
	return &cobra.Command{
		Use:    "progress",
		Hidden: true, // it serves make bench
		Short:  "Show how far a run of benchmarks has come",
		Long: `Show how far a run of benchmarks has come.

It reads the output of go test -bench. On a terminal, one line that names the
present benchmark stands for the results, and failures and logs are shown as
they are. Anywhere else, it copies its input.`,
		Example: "  go test -bench . | tee bench.txt | mlam progress",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			columns, _, err := term.GetSize(int(os.Stdout.Fd()))
			if err != nil { // it is no terminal
				_, err = io.Copy(cmd.OutOrStdout(), cmd.InOrStdin())
				return err
			}
			return followRun(cmd.OutOrStdout(), cmd.InOrStdin(), columns)
		},
	}
}

var (
	resultLine = regexp.MustCompile(`^Benchmark(\S*)\s+\d+\s+[\d.]+ ns/op`)
	headerLine = regexp.MustCompile(`^(# [a-z][\w-]*: |Unit |(goos|goarch|pkg|cpu): |PASS\s*$|ok\s)`)
	namedKeys  = strings.NewReplacer("/model=", " ", "/impl=", " ", "/set=", " ", "/q=", " ", "/", " ")
)

// followRun holds headers back, and shows them only if no result came: they then say why rows were skipped.
func followRun(terminal io.Writer, run io.Reader, columns int) error {
	const eraseLine = "\r\x1b[K"
	var headers strings.Builder
	lines, start, count, last := bufio.NewReader(run), time.Now(), 0, ""
	for {
		line, err := lines.ReadString('\n')
		switch result := resultLine.FindStringSubmatch(line); {
		case result != nil && result[1] != last:
			count, last = count+1, result[1]
			status := fmt.Sprintf("%v, benchmark %d: %s", time.Since(start).Round(time.Second), count, namedKeys.Replace(last))
			fmt.Fprint(terminal, eraseLine, cutToWidth(table.Printable(status), columns-1))
		case headerLine.MatchString(line):
			headers.WriteString(line)
		case result == nil:
			fmt.Fprint(terminal, eraseLine, line)
		}
		if err == io.EOF {
			break
		}
		if err != nil {
			return err
		}
	}
	if count == 0 {
		fmt.Fprint(terminal, headers.String())
	}
	return nil
}

// cutToWidth keeps a line from wrapping, after which it could not be erased. A terminal that reports no width cuts nothing.
func cutToWidth(text string, columns int) string {
	letters := []rune(text)
	for columns > 0 && table.Width(string(letters)) > columns {
		letters = letters[:len(letters)-1]
	}
	return string(letters)
}
