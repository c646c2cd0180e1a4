package external

import (
	"bytes"
	"strings"
	"sync"
	"unicode"
)

// A tail keeps the end of what is written to it. It is safe for concurrent use.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(piece []byte) (int, error) {
	const keptBytes = 2000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, piece...)
	t.text = t.text[max(0, len(t.text)-keptBytes):]
	return len(piece), nil
}

// String returns the last lines as the end of an error message, or nothing if there are none.
func (t *tail) String() string {
	const keptLines = 10
	t.mu.Lock()
	defer t.mu.Unlock()
	text := strings.TrimSpace(string(t.text))
	if text == "" {
		return ""
	}
	lines := strings.Split(text, "\n")
	lines = lines[max(0, len(lines)-keptLines):]
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return "\nthe end of its stderr and log lines:\n    " + strings.Join(lines, "\n    ")
}

// excerpt returns as much of the start of a line as suits an error message.
func excerpt(line []byte) string {
	const shownBytes = 80
	line = bytes.TrimSpace(line)
	if len(line) > shownBytes {
		return printable(string(line[:shownBytes])) + "..."
	}
	return printable(string(line))
}

// printable drops the control characters of a program's text, which a terminal would obey.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return -1
		}
		return r
	}, text)
}
