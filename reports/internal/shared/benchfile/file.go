// Package benchfile reads and writes the output of go test -bench, as people
// save it: among log lines, as -json events, with CRLF, or in UTF-16.
package benchfile

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/mlam/mlam/bench/benchname"
)

// The units of go test. They are kept as benchstat shows them, in seconds and bytes, so Time is printed as ns/op.
const (
	Time   = "sec/op"
	Bytes  = "B/op"
	Allocs = "allocs/op"
)

// A File is a run of benchmarks. The zero value is empty and ready to use.
type File struct {
	Path       string
	Facts      []Fact       // distinct, in order of appearance
	Benchmarks []*Benchmark // in order of first appearance
	Failures   []string     // lines that report a failure, each after its file and line number

	units benchfmt.UnitMetadataMap
	byID  map[ID]*Benchmark
	noted map[Fact]bool

	// A parsed file keeps what [Separate] needs.
	results  []*Benchmark         // a sample each, under the name that go test printed
	settings map[string][]setting // by key
}

// A Fact is a "# key: value" comment, or a line of go test's that describes the machine.
type Fact struct{ Key, Value string }

// machineKeys are the facts that go test prints as configuration lines.
var machineKeys = []string{"goos", "goarch", "cpu"}

// An ID tells benchmarks apart. Name lacks the prefix "Benchmark", and ends in
// the GOMAXPROCS suffix if go test printed one.
type ID struct{ Package, Name string }

// A Benchmark holds every sample of one benchmark.
type Benchmark struct {
	ID
	Units   []string             // in the order printed
	Samples map[string][]float64 // by unit, in the order of the file

	figures []string // of each sample: its line, after the name
}

// Printed returns the values of the last sample, by the units that go test printed.
func (b *Benchmark) Printed() map[string]float64 {
	values := map[string]float64{}
	for pairs := strings.Fields(b.figures[len(b.figures)-1])[1:]; len(pairs) >= 2; pairs = pairs[2:] {
		values[pairs[1]], _ = strconv.ParseFloat(pairs[0], 64) // the parser has accepted it
	}
	return values
}

// Repeated returns a name that has several results in a parsed file, if one has.
func (f *File) Repeated() (name string, found bool) {
	seen := map[ID]bool{}
	for _, result := range f.results {
		if seen[result.ID] {
			return result.Name, true
		}
		seen[result.ID] = true
	}
	return "", false
}

// Find returns the benchmark with this ID, or nil.
func (f *File) Find(id ID) *Benchmark { return f.byID[id] }

// Values returns what the file says under a fact's key.
func (f *File) Values(key string) (values []string) {
	for _, fact := range f.Facts {
		if fact.Key == key {
			values = append(values, fact.Value)
		}
	}
	return values
}

// Value returns [File.Values] as one text.
func (f *File) Value(key string) string { return strings.Join(f.Values(key), ", ") }

// Note adds a fact, unless the file has it.
func (f *File) Note(key, value string) {
	fact := Fact{Key: key, Value: value}
	if f.noted[fact] {
		return
	}
	if f.noted == nil {
		f.noted = map[Fact]bool{}
	}
	f.noted[fact] = true
	f.Facts = append(f.Facts, fact)
}

// Skipped returns the benchmarks that skipped themselves, with the reason if they gave one.
func (f *File) Skipped() map[string]string {
	reasons := map[string]string{}
	for _, fact := range slices.Concat(f.Values(skipKey), f.Values("skipped")) {
		name, reason, _ := strings.Cut(fact, ": ")
		reasons[name] = reason
	}
	return reasons
}

// NoteUnchanged records that a benchmark was not timed, as its package is the same in another version.
func (f *File) NoteUnchanged(id ID) { f.Note(unchangedKey, id.Package+" "+id.Name) }

// Unchanged returns the benchmarks given to [File.NoteUnchanged].
func (f *File) Unchanged() (ids []ID) {
	for _, fact := range f.Values(unchangedKey) {
		pkg, name, _ := strings.Cut(fact, " ")
		ids = append(ids, ID{Package: pkg, Name: name})
	}
	return ids
}

const skipKey, unchangedKey = "skip", "unchanged"

// Better returns +1 if more of a unit is better and -1 if less is. It returns 0
// if the file does not say, and the unit is neither a time nor one of go test's own.
func (f *File) Better(unit string) int {
	switch declared := f.units.GetBetter(unit); {
	case declared != 0:
		return declared
	case strings.HasPrefix(unit, "sec/"):
		return -1
	}
	return 0
}

// A Kind says how far the samples of a unit may differ when the code does not.
type Kind uint8

// The kinds, from the least certain to the most.
const (
	Timing Kind = iota // noise moves it
	Count              // allocs/op or B/op: often constant, but not always
	Exact              // declared with assume=exact
)

// Kind returns the kind of a unit.
func (f *File) Kind(unit string) Kind {
	assume := f.units.Get(unit, "assume")
	switch {
	case assume != nil && assume.Value == "exact":
		return Exact
	case assume == nil && (unit == Allocs || unit == Bytes):
		return Count
	}
	return Timing
}

// ProcsSuffix returns the GOMAXPROCS suffix, such as "-8", if all benchmarks
// have the same one. Otherwise such an ending may be part of a name.
func (f *File) ProcsSuffix() (suffix string) {
	for i, b := range f.Benchmarks {
		_, own := benchname.SplitProcs(b.Name)
		if i > 0 && own != suffix {
			return ""
		}
		suffix = own
	}
	return suffix
}

// Add appends the samples of b.
func (f *File) Add(b *Benchmark) {
	own := f.byID[b.ID]
	if own == nil {
		if f.byID == nil {
			f.byID = map[ID]*Benchmark{}
		}
		own = &Benchmark{ID: b.ID, Samples: map[string][]float64{}}
		f.byID[b.ID] = own
		f.Benchmarks = append(f.Benchmarks, own)
	}
	for _, unit := range b.Units {
		if own.Samples[unit] == nil {
			own.Units = append(own.Units, unit)
		}
		own.Samples[unit] = append(own.Samples[unit], b.Samples[unit]...)
	}
	own.figures = append(own.figures, b.figures...)
}

// AddHeader adds the facts and Unit lines of another file.
func (f *File) AddHeader(other *File) {
	for _, fact := range other.Facts {
		f.Note(fact.Key, fact.Value)
	}
	if f.units == nil {
		f.units = benchfmt.UnitMetadataMap{}
	}
	maps.Copy(f.units, other.units)
}

// Format returns the file as go test would print it, without log lines. Facts
// other than the machine's are comments, so benchstat compares any two files.
func (f *File) Format() []byte {
	var out bytes.Buffer
	for _, fact := range f.Facts {
		if !slices.Contains(machineKeys, fact.Key) {
			out.WriteString("# ")
		}
		fmt.Fprintf(&out, "%s: %s\n", fact.Key, fact.Value)
	}
	var units []string
	for _, unit := range f.units {
		units = append(units, fmt.Sprintf("Unit %s %s=%s\n", unit.OrigUnit, unit.Key, unit.Value))
	}
	slices.Sort(units)
	out.WriteString(strings.Join(units, ""))

	pkg := ""
	for _, b := range f.Benchmarks {
		if b.Package != pkg {
			pkg = b.Package
			fmt.Fprintf(&out, "pkg: %s\n", pkg)
		}
		for _, figures := range b.figures {
			fmt.Fprintf(&out, "Benchmark%s%s\n", b.Name, figures)
		}
	}
	return out.Bytes()
}
