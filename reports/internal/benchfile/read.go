package benchfile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchunit"

	"github.com/mlam/mlam/fixtures/textfile"
)

// ReadText returns the text of a file in UTF-8, or in UTF-16 with a byte order mark.
func ReadText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(textfile.NewReader(file))
	return string(data), err
}

// Read is [ReadText] and then [ParseSaved].
func Read(path string) (*File, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	return ParseSaved(path, text)
}

// ParseSaved is [Parse] for a file that must hold at least one result.
func ParseSaved(path, text string) (*File, error) {
	file, err := Parse(path, text)
	switch {
	case err != nil:
		return nil, err
	case len(file.Benchmarks) > 0:
		return file, nil
	case len(file.Failures) > 0:
		return nil, fmt.Errorf("the run failed: %s", file.Failures[0])
	case strings.TrimSpace(text) == "":
		return nil, fmt.Errorf("%s is empty", path)
	}
	return nil, fmt.Errorf("%s holds no benchmark results: want the plain output of go test -bench", path)
}

var (
	factLine    = regexp.MustCompile(`^# ([a-z][\w-]*): +(.+)`)
	failureLine = regexp.MustCompile(`^(\s*--- FAIL: |Benchmark\S*\s+--- FAIL: |FAIL(\s|$)|panic: |fatal error: )`)
	// go test prints a name and a tab, runs the benchmark, and prints the
	// figures, so whatever the benchmark logs comes between the two.
	nameAndTab = regexp.MustCompile(`^(Benchmark\S*) *\t`)
	figures    = regexp.MustCompile(`(?:^|\s)\d+\t *[-\d.]+ \S+(?:\t|$)|^\s*\d+\s+[\d.]+ ns/op`)
	// A line that starts like this is a result, or a damaged one.
	nameAndCount = regexp.MustCompile(`^Benchmark(?:[^\sa-z]\S*)?\s+\d+(\s|$)`)
)

// Parse reads the output of go test -bench. It passes over log lines, but a
// result that is damaged or cut off is an error.
func Parse(path, text string) (*File, error) {
	p := parser{file: &File{Path: path}}
	for line := range strings.Lines(text) {
		p.line++
		if err := p.parse(strings.TrimPrefix(line, "\uFEFF")); err != nil {
			return nil, err
		}
	}
	p.file.units = p.reader.Units()
	return p.file, p.unfinished
}

type parser struct {
	file   *File
	reader benchfmt.Reader
	line   int
	pkg    string

	awaited    string // a name whose figures are yet to come
	unfinished error  // what is wrong if they never do
}

func (p *parser) parse(raw string) error {
	line := strings.TrimRight(raw, " \t\r\n")
	switch key, value, _ := strings.Cut(line, ": "); {
	case key == "pkg":
		p.pkg = value
	case slices.Contains(machineKeys, key), key == "commit":
		p.file.Note(key, strings.TrimSpace(value))
	case strings.HasPrefix(line, "#"):
		if fact := factLine.FindStringSubmatch(line); fact != nil {
			p.file.Note(fact[1], fact[2])
		}
	case strings.HasPrefix(line, "Unit "):
		p.record(line) // the reader keeps it; one that it rejects is a log line
	case failureLine.MatchString(line):
		p.file.Failures = append(p.file.Failures, fmt.Sprintf("%s:%d: %s", p.file.Path, p.line, strings.Join(strings.Fields(line), " ")))
		p.awaited, p.unfinished = "", nil
	case strings.HasPrefix(line, "Benchmark"):
		return p.parseNamed(raw, line)
	case p.awaited != "":
		p.finish(line)
	}
	return nil
}

// finish completes the awaited result, if its figures end this line.
func (p *parser) finish(line string) {
	if at := figures.FindStringIndex(line); at != nil && p.addResult(p.awaited+"\t"+line[at[0]:]) == nil {
		p.awaited, p.unfinished = "", nil
	}
}

// parseNamed reads a line that starts with "Benchmark".
func (p *parser) parseNamed(raw, line string) error {
	name := nameAndTab.FindStringSubmatch(raw)
	if name == nil && !nameAndCount.MatchString(line) {
		return nil // a log line, or a name that -v announces
	}
	if p.unfinished != nil {
		return p.unfinished
	}
	if err := p.addResult(line); err != nil {
		p.unfinished = fmt.Errorf("%s:%d: the result of %s is damaged or cut off: %w", p.file.Path, p.line, strings.Fields(line)[0], err)
		if name != nil {
			p.awaited = name[1]
			p.finish(line)
		}
	}
	return nil
}

func (p *parser) record(line string) benchfmt.Record {
	p.reader.Reset(strings.NewReader(line), p.file.Path)
	var last benchfmt.Record
	for p.reader.Scan() {
		last = p.reader.Result()
	}
	return last
}

func (p *parser) addResult(line string) error {
	switch record := p.record(line).(type) {
	case *benchfmt.Result:
		b := &Benchmark{ID: ID{p.pkg, record.Name.String()}, Iterations: record.Iters, Samples: map[string][]float64{}, lines: []string{line}}
		for _, v := range record.Values {
			value, unit := benchunit.Tidy(v.Value, v.Unit) // the reader leaves the unit of a zero as it was
			if !math.IsNaN(value) && !math.IsInf(value, 0) && b.Samples[unit] == nil {
				b.Units, b.Samples[unit] = append(b.Units, unit), []float64{value}
			}
		}
		p.file.Add(b)
		return nil
	case *benchfmt.SyntaxError:
		return errors.New(record.Msg)
	}
	return errors.New("it has no figures")
}
