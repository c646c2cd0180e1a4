// Command goals holds saved benchmark results against the project's speed and
// size goals, and prints a Markdown table. It leaves out goals whose rows are missing.
//
//	go run ./goals FILE...
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Stdout, os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(w io.Writer, paths []string) error {
	fmt.Fprintln(w, "| work | against | measured | goal | |\n|---|---|---|---|---|")
	for _, path := range paths {
		r, err := read(path)
		if err != nil {
			return err
		}
		goals := slices.DeleteFunc(r.goals(), func(g goal) bool { return math.IsNaN(g.value) })
		if len(goals) == 0 {
			return errors.New(path + " has the rows of no goal")
		}
		for _, g := range goals {
			fmt.Fprintln(w, g)
		}
	}
	return nil
}

// A goal is a figure that should be at least, or at most, its target.
type goal struct {
	work, against, detail string
	value, target         float64
	unit                  string
	atMost                bool
}

func (g goal) String() string {
	bound, verdict := "≥", "met"
	if g.atMost {
		bound = "≤"
	}
	if g.atMost && g.value > g.target || !g.atMost && g.value < g.target {
		verdict = "**missed**"
	}
	return fmt.Sprintf("| %s | %s | **%s%s**%s | %s %v%s | %s |", g.work, g.against, round(g.value), g.unit, g.detail, bound, g.target, g.unit, verdict)
}

// round keeps three significant digits.
func round(x float64) string {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// A cell is a row's name without its implementation, such as "Retrieve ml uniform 256 8 1000000 erase4".
type cell string

type key struct {
	cell       cell
	impl, unit string
}

// results are the samples of one file. Times are in seconds.
type results struct {
	samples map[key][]float64
	cells   []cell
}

func read(path string) (*results, error) {
	r, files := &results{samples: map[key][]float64{}}, benchfmt.Files{Paths: []string{path}}
	for files.Scan() {
		switch record := files.Result().(type) {
		case *benchfmt.SyntaxError:
			return nil, record
		case *benchfmt.Result:
			r.add(record)
		}
	}
	return r, files.Err()
}

func (r *results) add(result *benchfmt.Result) {
	base, parts := result.Name.Parts()
	words, impl := []string{string(base)}, ""
	for _, part := range parts {
		if name, value, ok := strings.Cut(string(part), "="); name == "/impl" {
			impl = value
		} else if ok {
			words = append(words, value)
		}
	}
	c := cell(strings.Join(words, " "))
	if !slices.Contains(r.cells, c) {
		r.cells = append(r.cells, c)
	}
	for _, value := range result.Values {
		k := key{c, impl, value.Unit}
		r.samples[k] = append(r.samples[k], value.Value)
	}
}

// median returns the least median among some implementations, or NaN if one is missing.
func (r *results) median(c cell, unit string, impls ...string) float64 {
	least := math.Inf(1)
	for _, impl := range impls {
		samples := r.samples[key{c, impl, unit}]
		if samples == nil {
			return math.NaN()
		}
		least = min(least, benchmath.AssumeNothing.Summary(benchmath.NewSample(samples, &benchmath.DefaultThresholds), 0.95).Center)
	}
	return least
}

// time returns the time of one query, or of one build.
func (r *results) time(c cell, impls ...string) float64 {
	if strings.HasPrefix(string(c), "Batch") {
		return r.median(c, "sec/query", impls...)
	}
	return r.median(c, "sec/op", impls...)
}
