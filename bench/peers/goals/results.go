package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"os"
	"path"
	"regexp"
	"slices"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"

	"github.com/mlam/mlam/bench/benchname"
)

// A row is one implementation in one cell. A cell is a name without its impl=, such
// as "Retrieve/model=ml/set=uniform/A=256/n=8/m=1000000/q=erase4".
type row struct{ cell, impl string }

func rowOf(name string) row {
	stem, _ := benchname.SplitProcs(name)
	n := benchname.Parse(stem)
	return row{cell: n.Replace("impl").String(), impl: n.Values().Impl}
}

type metric struct {
	row
	unit string
}

// results are the samples of one file. Times are in seconds.
type results struct {
	arePeers bool // they come from package peers
	cells    []string
	samples  map[metric][]float64
	skipped  map[row]bool
	missing  map[string]bool // what the goals asked for in vain, which makes the run fail
}

var skipLine = regexp.MustCompile(`(?m)^# skipped: (\S+): `)

func read(file string) (*results, error) {
	text, err := readFile(file)
	if err != nil {
		return nil, err
	}
	r := &results{samples: map[metric][]float64{}, skipped: map[row]bool{}, missing: map[string]bool{}}
	for _, match := range skipLine.FindAllSubmatch(text, -1) {
		r.skipped[rowOf(string(match[1]))] = true
	}
	reader := benchfmt.NewReader(bytes.NewReader(text), file)
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			return nil, record
		case *benchfmt.Result:
			r.add(record)
		}
	}
	return r, reader.Err()
}

// readFile unpacks a file whose name ends in .gz.
func readFile(name string) ([]byte, error) {
	data, err := os.ReadFile(name)
	if err != nil || path.Ext(name) != ".gz" {
		return data, err
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return io.ReadAll(unpacked)
}

func (r *results) add(result *benchfmt.Result) {
	r.arePeers = path.Base(result.GetConfig("pkg")) == "peers"
	own := rowOf(result.Name.String())
	if !slices.Contains(r.cells, own.cell) {
		r.cells = append(r.cells, own.cell)
	}
	for _, value := range result.Values {
		m := metric{row: own, unit: value.Unit}
		r.samples[m] = append(r.samples[m], value.Value)
	}
}

// median returns the least median among some implementations. If one has no samples, it notes that and returns NaN.
func (r *results) median(cell, unit string, impls ...string) float64 {
	const confidence = 0.95 // of an interval that is not used
	least := math.Inf(1)
	for _, impl := range impls {
		samples := r.samples[metric{row: row{cell: cell, impl: impl}, unit: unit}]
		if samples == nil {
			r.missing[fmt.Sprintf("%s of impl=%s in %s", unit, impl, cell)] = true
			return math.NaN()
		}
		least = min(least, benchmath.AssumeNothing.Summary(benchmath.NewSample(samples, &benchmath.DefaultThresholds), confidence).Center)
	}
	return least
}

// time returns the time of one query, or of one build.
func (r *results) time(cell string, impls ...string) float64 {
	if benchname.Parse(cell)[0] == "Batch" {
		return r.median(cell, "sec/query", impls...)
	}
	return r.median(cell, "sec/op", impls...)
}

// bytes returns the bytes a word of the memory that stores a set.
func (r *results) bytes(set, impl string) float64 { return r.median("Store"+set, "bytes/word", impl) }
