package benchfile

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchunit"
)

// What a benchmark prints without a line end comes before the next thing that go
// test prints, so most of these patterns may match in the middle of a line.
const name = `Benchmark(?:[^\sa-z]\S*)?`

var (
	factLine    = regexp.MustCompile(`^# ([a-z][\w-]*): +(.+)`)
	settingLine = regexp.MustCompile(`^([a-z][^\sA-Z:]*):[ \t]+(.+)`)
	systemLine  = regexp.MustCompile(`goos: [a-z\d]+$`)
	packageEnd  = regexp.MustCompile(`^ok +\s(\S+)\s+(\d|\(cached\))`)
	skipLine    = regexp.MustCompile(`--- SKIP: Benchmark(\S*)`)
	failureLine = regexp.MustCompile(`--- FAIL: |^(FAIL(\s|$)|panic: |fatal error: )`)
	// go test prints a name and a tab, runs the benchmark, and prints the
	// figures, so whatever the benchmark logs comes between the two.
	nameAndTab = regexp.MustCompile(`(` + name + `) *\t`)
	figures    = regexp.MustCompile(`\d+\t *[-\d.]+ \S+(?:\t|$)|^\s*\d+\s+[\d.]+ ns/op`)
	// These are figures for certain, and not a log line that resembles them.
	timedFigures = regexp.MustCompile(`\d+\t *[\d.]+ ns/op(?:\t|$)`)
	// Where tabs have become spaces, a line that starts like this may be a result.
	nameAndCount = regexp.MustCompile(`^` + name + `\s+\d+(\s|$)`)
	damagedLine  = regexp.MustCompile(`/op\b|^Benchmark\S+[\s\d.]+$`)
)

// Parse reads the output of go test -bench, with or without -json. It passes
// over log lines, but a benchmark that left no readable result is an error.
func Parse(path, text string) (*File, error) {
	p := parser{file: &File{Path: path, settings: map[string][]setting{}}}
	for number, line := range lines(text) {
		p.line = number
		if err := p.parse(line); err != nil {
			return nil, err
		}
	}
	if p.unfinished != nil {
		return nil, p.unfinished
	}
	p.file.units = p.reader.Units()
	p.file.markBlocks(p.runEnds)
	return p.file, Separate(p.file)
}

type parser struct {
	file   *File
	reader benchfmt.Reader
	line   int
	pkg    string

	runStart     int   // the index of the first result of the present run of a test binary
	runEnds      []int // the index after the last result of each earlier one
	packageStart int   // the index after the last result that an "ok" line followed

	awaited    string // a name whose figures are yet to come
	unfinished error  // what is wrong if they never do; nil if the name may be part of a log line
}

func (p *parser) parse(raw string) error {
	line := strings.TrimRight(raw, " \t\r\n")
	switch {
	case isFailure(line):
		p.file.Failures = append(p.file.Failures, fmt.Sprintf("%s:%d: %s", p.file.Path, p.line, strings.Join(strings.Fields(line), " ")))
		p.awaited, p.unfinished = "", nil
	case strings.Contains(line, "--- SKIP: Benchmark"):
		p.file.Note(skipKey, skipLine.FindStringSubmatch(line)[1])
		p.awaited, p.unfinished = "", nil
	case strings.Contains(line, "Benchmark") && (nameAndTab.MatchString(raw) || nameAndCount.MatchString(line)):
		return p.parseNamed(raw, line)
	case p.awaited != "" && figures.MatchString(line):
		p.finish(line)
	case timedFigures.MatchString(line) && !strings.HasPrefix(line, "    "): // as b.Log indents
		return fmt.Errorf("%s:%d: a result has no readable name of a benchmark before it", p.file.Path, p.line)
	default:
		p.parseHeader(line)
	}
	return nil
}

// isFailure leaves out what b.Log prints, which is indented and begins with a file's name.
func isFailure(line string) bool {
	return failureLine.MatchString(line) && (!strings.HasPrefix(line, " ") || strings.HasPrefix(strings.TrimSpace(line), "---"))
}

// parseHeader reads a line that is no part of a result.
func (p *parser) parseHeader(line string) {
	if system := systemLine.FindString(line); system != "" {
		line = system
		p.endRun()
	}
	if fact := factLine.FindStringSubmatch(line); fact != nil {
		p.file.Note(fact[1], fact[2])
	} else if pair := settingLine.FindStringSubmatch(line); pair != nil {
		p.set(pair[1], pair[2])
	} else if end := packageEnd.FindStringSubmatch(line); end != nil {
		p.endRun()
		p.file.set(packageKey, end[1], p.packageStart)
		p.packageStart = len(p.file.results)
	} else if line == "PASS" {
		p.file.markDeclarations(p.runStart)
		p.endRun()
	} else if strings.HasPrefix(line, "Unit ") {
		p.record(line) // the reader keeps it; one that it rejects is a log line
	}
}

func (p *parser) set(key, value string) {
	if key == "pkg" {
		p.pkg = value
		return
	}
	if key == "commit" || slices.Contains(machineKeys, key) {
		p.file.Note(key, value)
	}
	p.file.set(key, value, len(p.file.results))
}

func (p *parser) endRun() {
	p.runStart = len(p.file.results)
	p.runEnds = append(p.runEnds, p.runStart)
}

// finish completes the awaited result, if its figures end this line.
func (p *parser) finish(line string) {
	at := figures.FindStringIndex(line)
	if at == nil {
		return
	}
	if err := p.addResult(p.awaited + "\t" + line[at[0]:]); err == nil {
		p.awaited, p.unfinished = "", nil
	}
}

// parseNamed reads a line with a benchmark's name, and after it a tab or a count.
func (p *parser) parseNamed(raw, line string) error {
	tabbed := nameAndTab.FindStringSubmatchIndex(raw)
	start := 0
	if tabbed != nil && !nameAndCount.MatchString(line) {
		start = tabbed[0]
	}
	damage := p.addResult(line[start:])
	isRead := damage == nil
	if !isRead && tabbed == nil && !damagedLine.MatchString(line) {
		return nil //nolint:nilerr // it is a log line, such as "Benchmark 1 of 3 starting"
	}
	if !isRead && start > 0 && p.unfinished != nil {
		p.finish(line)
		return nil //nolint:nilerr // the awaited benchmark logged a name
	}
	if p.unfinished != nil {
		return p.unfinished
	}
	p.awaited = ""
	if isRead {
		return nil
	}
	// In the middle of a line, a name that follows a space is more likely logged than printed by go test.
	if start == 0 || !strings.ContainsAny(raw[start-1:start], " \t") {
		named := strings.Fields(line[start:])[0]
		p.unfinished = fmt.Errorf("%s:%d: the result of %s is damaged or cut off: %w", p.file.Path, p.line, named, damage)
	}
	if tabbed != nil {
		p.awaited = raw[tabbed[2]:tabbed[3]]
		p.finish(line[start+len(strings.Fields(line[start:])[0]):])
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
		b := &Benchmark{ID: ID{Package: p.pkg, Name: record.Name.String()}, Samples: map[string][]float64{}}
		b.figures = []string{strings.TrimPrefix(line, "Benchmark"+b.Name)}
		for _, v := range record.Values {
			value, unit := benchunit.Tidy(v.Value, v.Unit) // the reader leaves the unit of a zero as it was
			if !math.IsNaN(value) && !math.IsInf(value, 0) && b.Samples[unit] == nil {
				b.Units = append(b.Units, unit)
				b.Samples[unit] = []float64{value}
			}
		}
		p.file.results = append(p.file.results, b)
		return nil
	case *benchfmt.SyntaxError:
		return errors.New(record.Msg)
	}
	return errors.New("it has no figures")
}
