package cli

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/props"
)

const (
	lawHolds   = "holds"
	lawBroken  = "broken"
	lawSkipped = "skipped"
)

// A checkRecord is one line of mlam check --json.
type checkRecord struct {
	Model    string `json:"model"`
	Law      string `json:"law"`
	Sentence string `json:"sentence"`
	Verdict  string `json:"verdict"`
	Cases    int    `json:"cases"`
	Reason   string `json:"reason,omitempty"`
	Failure  string `json:"failure,omitempty"`
	Replay   string `json:"replay,omitempty"`
}

func newCheckRecord(law props.Law, v props.Verdict, replay string) checkRecord {
	r := checkRecord{Model: law.Model, Law: law.Name, Sentence: law.Sentence, Verdict: lawHolds, Cases: v.Cases}
	switch {
	case v.Failure != "":
		r.Verdict, r.Failure, r.Replay = lawBroken, v.Failure, replay
	case v.Skipped != "":
		r.Verdict, r.Reason = lawSkipped, v.Skipped
	}
	return r
}

func (r checkRecord) print(cmd *cobra.Command) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, r)
	}
	var rest string
	switch r.Verdict {
	case lawHolds:
		rest = fmt.Sprintf(" (cases: %d)", r.Cases)
	case lawSkipped:
		rest = ": " + r.Reason
	case lawBroken:
		rest = strings.ReplaceAll("\n"+r.Failure+"\nreplay: "+r.Replay, "\n", "\n    ")
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%-7s  %s%s\n", r.Verdict, r.Law, rest)
	return err
}

// replayCommand returns the command line that was given, for one law alone.
func (f *checkFlags) replayCommand(cmd *cobra.Command, law props.Law) string {
	words := []string{cmd.CommandPath()}
	for _, name := range []string{"model", "impl", "timeout", "exact-ties", "seed", "cases"} {
		if flag := cmd.Flag(name); flag.Changed {
			words = append(words, "--"+name+"="+shellQuote(flag.Value.String()))
		}
	}
	for _, command := range f.exec.commands {
		words = append(words, "--exec="+shellQuote(command))
	}
	return strings.Join(append(words, "--law="+shellQuote(law.Name)), " ")
}

var plainWord = regexp.MustCompile(`^[\w.,:=/+-]+$`)

// shellQuote makes text one word for a POSIX shell.
func shellQuote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
