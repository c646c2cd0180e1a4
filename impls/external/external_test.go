//go:build !windows

package external_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/external"
)

// The programs here are shell scripts, so that the tests need no Python.

// firstWord answers one query with the first word that it holds.
const firstWord = `while read -r line; do case $line in
	*store*) word=${line#*'"words":['}; echo '{"bytes":72,"model_bits":3,"mine":true}' ;;
	*) echo a log line; echo "{\"answers\":[${word%%]*}]],\"seconds\":0.5}" ;;
esac; done`

// answering stores anything, and then runs a script for a retrieval.
func answering(script string) string { return "read -r _; echo '{}'; read -r _; " + script }

func builder(t *testing.T, program *external.Program) impls.Builder {
	t.Cleanup(program.Close)
	return program.Builder(t.Context())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func setOf(words ...impls.Word) *impls.Set {
	return must(impls.NewSet(impls.Shape{Alphabet: 2, Length: 3}, words, nil))
}

var query = impls.Word{1, impls.Erased, 0}

func ask(t *testing.T, memory impls.Memory) (impls.Word, impls.Outcome, impls.Timing) {
	answers, outcomes := impls.NewWords(1, len(query)), make([]impls.Outcome, 1)
	timing := must(impls.RetrieveTimed(t.Context(), memory, answers, []impls.Word{query}, outcomes))
	return answers[0], outcomes[0], timing
}

func TestRequestsAreThoseOfTheManual(t *testing.T) {
	dir := t.TempDir()
	const script = `read -r store; echo '{}'; read -r retrieve; printf '%s\n' "$store" "$retrieve" >requests
		echo '{"answers":[[1.0, -1, 0]],"outcomes":["no match"]}'`
	set := must(impls.NewSet(impls.Shape{Alphabet: 2, Length: 3}, []impls.Word{{0, 1, 1}, {1, 1, 0}}, []float64{1, 2.5}))
	memory := must(builder(t, &external.Program{Command: script, Dir: dir})(set))
	answer, outcome, timing := ask(t, memory)
	if outcome != impls.NoMatch || !slices.Equal(answer, query) || timing.Clock != impls.WallClock {
		t.Errorf("got %v (%v) in %v", answer, outcome, timing)
	}
	manual := string(must(os.ReadFile("README.md")))
	for request := range strings.Lines(string(must(os.ReadFile(filepath.Join(dir, "requests"))))) {
		if !strings.Contains(manual, "→ "+request) {
			t.Errorf("the manual lacks the request %s", request)
		}
	}
	if !strings.Contains(manual, "```python\n"+string(must(os.ReadFile("hopfield.py")))+"```") {
		t.Error("the manual does not have hopfield.py as it is")
	}
}

func TestMemoriesKeepTheirAnswers(t *testing.T) {
	program := &external.Program{Command: firstWord}
	words := []impls.Word{{1, 1, 0}, {0, 1, 1}}
	build := builder(t, program)
	memories := []impls.Memory{must(build(setOf(words[0]))), must(build(setOf(words[1])))}
	for range 2 {
		for i, memory := range memories {
			answer, _, timing := ask(t, memory)
			if timing != (impls.Timing{Elapsed: time.Second / 2, Clock: impls.OwnClock}) {
				t.Errorf("an answer of 0.5 s took %v", timing)
			}
			if !slices.Equal(answer, words[i]) || memory.Bytes() != 72 || !impls.GuessesOutcomes(memory) {
				t.Errorf("the memory of %v answers %v, and has %d bytes", words[i], answer, memory.Bytes())
			}
		}
		program.Close()
	}
}

func TestRefusalsAndBadQueries(t *testing.T) {
	_, err := builder(t, &external.Program{Command: `read -r _; echo '{"unsupported":"too short"}'`})(setOf(impls.Word{1, 1, 0}))
	if !errors.Is(err, impls.ErrUnsupported) || !strings.Contains(err.Error(), "too short") {
		t.Errorf("a refusal gives %v", err)
	}
	memory := must(builder(t, &external.Program{Command: firstWord})(setOf(impls.Word{1, 1, 0})))
	_, err = impls.RetrieveAll(t.Context(), memory, impls.NewWords(2, 3), []impls.Word{query, {2, 0, 0}})
	if bad, ok := errors.AsType[*impls.QueryError](err); !ok || bad.Index != 1 {
		t.Errorf("a bad query gives %v", err)
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	reply := func(line string) string { return answering("echo '" + line + "'") }
	for _, c := range []struct {
		command, want string
		timeout       time.Duration
	}{
		{command: "./no-such-program", want: "was not found"},
		{command: "echo oh dear >&2; exit 3", want: "without a reply (exit status 3)\nthe end of its stderr and log lines:\n    oh dear"},
		{command: "echo starting; sleep 60", timeout: time.Second, want: "no reply in 1s: it hangs"},
		{command: "while :; do echo chatter; done", timeout: 100 * time.Millisecond, want: "it hangs"},
		{command: "cat >/dev/null; echo '{}'", timeout: 100 * time.Millisecond, want: "flush each reply"},
		{command: `read -r _; echo "{'bytes': 1}"`, want: "printed broken JSON"},
		{command: `read -r _; echo '{"bytes": -1}'`, want: "a size that is negative"},
		{command: answering(`printf '{"answers":'; cat /dev/zero`), want: "a reply of over 1048688 bytes"},
		{command: reply(`{"loss":1}`), want: `a reply without "answers"`},
		{command: reply(`{"answers":[1,1,0]}`), want: `gave "answers" a JSON number`},
		{command: reply(`{"answers":[[1],[1],[0]]}`), want: "wrong number of answers: 3, want 1"},
		{command: reply(`{"answers":[[1,1]]}`), want: "wrong length to query 0: 2 symbols, want 3"},
		{command: reply(`{"answers":[[1,2,0]]}`), want: "the symbol 2, outside the alphabet of 2"},
		{command: reply(`{"answers":[[1,null,0]]}`), want: "answered with null"},
		{command: reply(`{"answers":[[1,0.5,0]]}`), want: "answered with 0.5"},
		{command: reply(`{"answers":[[1,1,0]],"outcomes":["fine"]}`), want: `the outcome "fine", want one of ["found" "no match"`},
		{command: reply(`{"answers":[[1,1,0]],"outcomes":[]}`), want: "wrong number of outcomes"},
		{command: reply(`{"answers":[[1,1,0]],"seconds":-1}`), want: "gave -1 seconds"},
	} {
		t.Run(c.want[:min(20, len(c.want))], func(t *testing.T) {
			t.Parallel()
			answer := impls.Word{0, 0, 0}
			memory, err := builder(t, &external.Program{Command: c.command, Timeout: c.timeout})(setOf(impls.Word{1, 1, 0}))
			if err == nil {
				_, err = memory.Retrieve(answer, query)
			}
			if err == nil || !strings.Contains(err.Error(), c.want) || slices.Max(answer) != 0 {
				t.Errorf("got %v and %v, want an error that says %q", answer, err, c.want)
			}
		})
	}
}

// A child of the program holds a FIFO open, which ends only when the child does.
func TestNoProcessIsLeft(t *testing.T) {
	for name, stop := range map[string]func(*external.Program, context.CancelFunc){
		"closed":    func(program *external.Program, _ context.CancelFunc) { program.Close() },
		"cancelled": func(_ *external.Program, cancel context.CancelFunc) { cancel() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			program := &external.Program{Command: "sleep 60 >fifo 2>&1 & " + firstWord, Dir: t.TempDir()}
			defer program.Close()
			fifo := filepath.Join(program.Dir, "fifo")
			must(fifo, syscall.Mkfifo(fifo, 0o600))
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			must(program.Builder(ctx)(setOf(impls.Word{1, 1, 0})))
			held := must(os.Open(fifo))
			defer held.Close()
			start := time.Now()
			stop(program, cancel)
			must(io.ReadAll(held))
			if waited := time.Since(start); waited > 30*time.Second {
				t.Errorf("the child slept on for %v", waited)
			}
		})
	}
}

func TestOneBuildersCancellationSparesTheNext(t *testing.T) {
	program := &external.Program{Command: firstWord}
	ctx, cancel := context.WithCancel(t.Context())
	must(program.Builder(ctx)(setOf(impls.Word{0, 0, 0})))
	cancel()
	if answer, _, _ := ask(t, must(builder(t, program)(setOf(impls.Word{1, 1, 0})))); answer.String() != "[1 1 0]" {
		t.Errorf("got %v", answer)
	}
}
