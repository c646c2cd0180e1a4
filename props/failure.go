package props

import (
	"fmt"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/mlam/mlam/impls"
)

// A failure is a case in which a memory broke a law.
type failure struct {
	set     *impls.Set
	query   *impls.Word // nil if the builder is at fault
	part    *Law
	problem string
}

func (c *Case) failure(format string, args ...any) *failure {
	return &failure{set: c.stored.Load(), query: c.asked.Load(), part: c.part.Load(), problem: fmt.Sprintf(format, args...)}
}

// formatFailure words a failure for the person who has to fix it.
func (l Law) formatFailure(f *failure) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s is broken: %s\n", l.Name, l.Sentence)
	if f.part != nil {
		fmt.Fprintf(&text, "%s is the one that fails: %s\n", f.part.Name, f.part.Sentence)
	}
	if f.set != nil {
		text.WriteString(formatSet(f.set))
	}
	if f.query != nil {
		fmt.Fprintf(&text, "query:  %v\n", *f.query)
	}
	return text.String() + "fault:  " + f.problem
}

// formatSet lists the words of a set, or the first and last few of a long one.
func formatSet(set *impls.Set) string {
	const ends = 6
	var text strings.Builder
	fmt.Fprintf(&text, "set:    A=%d n=%d m=%d\n", set.Shape().Alphabet, set.Shape().Length, set.Len())
	for rank := 0; rank < set.Len(); rank++ {
		if hidden := set.Len() - 2*ends; rank == ends && hidden > 1 {
			fmt.Fprintf(&text, "        ... %d more ...\n", hidden)
			rank += hidden
		}
		fmt.Fprintf(&text, "        %v", set.Word(rank))
		if !set.EqualWeights() {
			fmt.Fprintf(&text, " weighs %v", set.Weight(rank))
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// replayCommand returns the shell command that runs one test again on a seed.
func replayCommand(test, seed string) string {
	levels := strings.Split(test, "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	pattern := strings.ReplaceAll(strings.Join(levels, "/"), "'", `'\''`)
	pkg := "."
	if info, ok := debug.ReadBuildInfo(); ok {
		pkg = strings.TrimSuffix(info.Path, ".test")
	}
	command := fmt.Sprintf("go test -count=1 -run '%s' %s", pattern, pkg)
	if seed == "" {
		return command
	}
	return "RAPID_SEED=" + seed + " " + command
}

// panicSite cuts a stack taken in recovery down to the calls nearest the panic.
func panicSite(stack []byte) string {
	const calls, linesPerCall = 5, 2
	_, below, _ := strings.Cut(string(stack), "\npanic(")
	lines := strings.Split(below, "\n")
	lines = lines[min(linesPerCall, len(lines)):] // the call of panic itself
	return strings.Join(lines[:min(calls*linesPerCall, len(lines))], "\n")
}
