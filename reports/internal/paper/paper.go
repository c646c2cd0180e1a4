// Package paper redraws the figures and tables of Gripon and Rabbat's paper and
// of Gerstner's lecture from the project's own models, and sets them on one page.
package paper

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/reports/internal/outdir"
)

// A part is a section of the page, which can also be redrawn alone.
type part struct {
	name, heading string
	write         func(*section)
}

var chapters = []struct {
	heading string
	parts   []part
}{
	{"The paper", []part{
		{"figure1", "Figure 1: the least possible error", figure1},
		{"figure2", "Figure 2: the networks against ML", figure2},
		{"figure3", "Figure 3: the least possible memory", figure3},
		{"table1", "Table I: memory at 1% error", table1},
		{"table2", "Table II: how time grows", table2},
		{"theorem6", "Theorem 6: every symbol must be read", theorem6},
	}},
	{"The lecture", []part{
		{"glyph", "A noisy glyph, step by step", glyph},
		{"magnet", "The magnet", magnet},
		{"overlaps", "Overlaps over time", overlaps},
		{"flips", "The chance that a neuron flips", flips},
		{"collapse", "The collapse of recall", collapse},
		{"temperature", "Temperature", temperature},
		{"exercises", "The four exercises", exercises},
	}},
	{"Every model on one yardstick", []part{
		{"capacity", "Capacity of the learning rules", capacity},
		{"frontier", "Error, memory and time", frontier},
	}},
}

// Parts returns the names of the parts, in the page's order.
func Parts() (names []string) {
	for _, chapter := range chapters {
		for _, p := range chapter.parts {
			names = append(names, p.name)
		}
	}
	return names
}

// Options say what to redraw.
type Options struct {
	Seed     uint64
	Only     []string // some of the Parts, whose files then come without the page
	Progress func(done, total int)

	thinning int // divides trials and the largest sets, so that tests can run every part
}

// Reproduce returns the figures as SVG, their data as CSV, and the page as README.md.
// Timings aside, they depend only on the seed.
func Reproduce(ctx context.Context, o Options) (files []outdir.File, err error) {
	wanted := Parts()
	for _, name := range o.Only {
		if !slices.Contains(wanted, name) {
			return nil, fmt.Errorf("unknown part %q: choose from %s", name, strings.Join(wanted, ", "))
		}
	}
	wanted = slices.DeleteFunc(wanted, func(name string) bool { return len(o.Only) > 0 && !slices.Contains(o.Only, name) })

	var page strings.Builder
	page.WriteString(introduction(o.Seed))
	for _, chapter := range chapters {
		page.WriteString("\n## " + chapter.heading + "\n")
		for _, p := range chapter.parts {
			done := slices.Index(wanted, p.name)
			if done < 0 {
				continue
			}
			if o.Progress != nil {
				o.Progress(done, len(wanted))
			}
			s := &section{ctx: ctx, Options: o}
			if err := s.run(p); err != nil {
				return nil, fmt.Errorf("%s: %w", p.name, err)
			}
			files = append(files, s.files...)
			page.WriteString(s.text.String())
		}
	}
	if len(o.Only) == 0 {
		files = append(files, outdir.File{Name: "README.md", Data: []byte(page.String())})
	}
	return files, nil
}

func introduction(seed uint64) string {
	return fmt.Sprintf(`# The paper and the lecture, reproduced

The figures and tables of Gripon and Rabbat's *Maximum Likelihood Associative Memories* and of Gerstner's lecture
*Networks of Neurons and Associative Memory*, from mlam's own models. The paper's misprints are under
[Departures from the paper](../../impls/README.md#departures-from-the-paper).

A is the alphabet size, n the word length, m the number of stored words and r the number of erasures. A Hopfield
network has N neurons and p patterns. Marks are simulation, bars are 95%% intervals, and lines without marks are theory
unless the legend says otherwise.

%s writes this page. Timings aside, the data depend only on the seed, here %d.
Timings are from %s on %s/%s with %d cores and the %s kernels.
`, "`mlam reproduce --out DIR`", seed, runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), impls.Kernel())
}
