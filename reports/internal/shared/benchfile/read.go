package benchfile

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"os"
	"regexp"
	"strings"

	"github.com/mlam/mlam/fixtures/textfile"
)

// ReadText returns the text of a file in UTF-8, or in UTF-16 with a byte order mark.
// A file whose name ends in .gz is decompressed first.
func ReadText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var source io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		source, err = gzip.NewReader(file)
		if err != nil {
			return "", fmt.Errorf("%s: %w", path, err)
		}
	}
	data, err := io.ReadAll(textfile.NewReader(source))
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return string(data), nil
}

// Read is [ReadText] and then [ParseSaved].
func Read(path string) (*File, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	return ParseSaved(path, text)
}

// ParseSaved is [Parse] for a file that must have something to say: a result, or
// that a benchmark was unchanged.
func ParseSaved(path, text string) (*File, error) {
	file, err := Parse(path, text)
	switch {
	case err != nil:
		return nil, err
	case len(file.Benchmarks) > 0 || len(file.Unchanged()) > 0:
		return file, nil
	case len(file.Failures) > 0:
		return nil, fmt.Errorf("the run failed: %s", file.Failures[0])
	case strings.TrimSpace(text) == "":
		return nil, fmt.Errorf("%s is empty", path)
	}
	return nil, fmt.Errorf("%s holds no benchmark results: want the output of go test -bench", path)
}

var eventLine = regexp.MustCompile(`(?m)^\x{FEFF}?\{.*"Action": ?"`)

// HasEvents reports whether text is the output of go test -json.
func HasEvents(text string) bool {
	return strings.Contains(text, `"Action":`) && eventLine.MatchString(text)
}

// An event is a line of go test -json.
type event struct{ Action, Package, Output string }

func parseEvent(line string, hasEvents bool) (e event, isEvent bool) {
	if !hasEvents {
		return e, false
	}
	err := json.Unmarshal([]byte(line), &e)
	return e, err == nil && e.Action != ""
}

// lines yields each line that go test printed, with its number in the text. It
// takes those of go test -json out of their events, which may split a line.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number, hasEvents := 0, HasEvents(text)
		begun := map[string]string{} // by package, the line so far
		for line := range strings.Lines(text) {
			number++
			line = strings.TrimPrefix(line, "\uFEFF")
			if e, isEvent := parseEvent(line, hasEvents); isEvent {
				line = begun[e.Package] + e.Output
				if !strings.HasSuffix(line, "\n") {
					begun[e.Package] = line
					continue
				}
				delete(begun, e.Package)
			}
			for printed := range strings.Lines(line) {
				if !yield(number, printed) {
					return
				}
			}
		}
		for _, cutOff := range begun {
			if !yield(number, cutOff) {
				return
			}
		}
	}
}
