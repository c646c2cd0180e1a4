// Package paper redraws the figures and tables of Gripon and Rabbat's paper and
// of Gerstner's lecture from the project's own models, and sets them on one page.
package paper

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/reports/eval"
	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/outdir"
)

// A part is a section of the page, which can also be redrawn alone.
type part struct {
	name, heading string
	write         func(*section)
	figures       []string // each is written in the format asked for, with its data as CSV
	tables        []string // each is written as CSV and LaTeX
	others        []string // whole names
}

const pageName = "README.md"

var chapters = []struct {
	heading string
	parts   []part
}{
	{heading: "The paper", parts: []part{
		{name: "figure1", heading: "Figure 1: the least possible error", write: figure1, figures: []string{"figure1"}},
		{name: "figure2", heading: "Figure 2: the networks against ML", write: figure2, figures: []string{"figure2"}},
		{name: "figure3", heading: "Figure 3: the least possible memory", write: figure3, figures: []string{"figure3", "figure3-per-word"}},
		{name: "table1", heading: "Table I: memory at 1% error", write: table1, tables: []string{"table1"}},
		{name: "table2", heading: "Table II: how time grows", write: table2, tables: []string{"table2"}, others: []string{"table2-timings.csv"}},
		{
			name: "theorem6", heading: "Theorem 6: every symbol must be read", write: theorem6,
			figures: []string{"theorem6-error", "theorem6-timings"},
		},
	}},
	{heading: "The lecture", parts: []part{
		{name: "glyph", heading: "A noisy glyph, step by step", write: glyph, figures: []string{"glyph"}},
		{name: "magnet", heading: "The magnet", write: magnet, figures: []string{"magnet"}},
		{name: "overlaps", heading: "Overlaps over time", write: overlaps, figures: []string{"overlaps"}},
		{name: "flips", heading: "The chance that a neuron flips", write: flips, figures: []string{"flips"}},
		{name: "collapse", heading: "The collapse of recall", write: collapse, figures: []string{"collapse"}},
		{name: "temperature", heading: "Temperature", write: temperature, figures: []string{"temperature"}},
		{name: "exercises", heading: "The four exercises", write: exercises, tables: []string{"exercise1", "exercise3"}},
	}},
	{heading: "Every model on one yardstick", parts: []part{
		{
			name: "capacity", heading: "Capacity of the learning rules", write: capacityOfRules,
			figures: []string{"capacity"}, tables: []string{"capacity-table"},
		},
		{
			name: "leaderboard", heading: "The leaderboard", write: leaderboard,
			figures: []string{"leaderboard"}, tables: []string{"leaderboard-summary"}, others: []string{leaderboardPage, "leaderboard.tex"},
		},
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
	Seed       uint64
	Only       []string         // some of the Parts, whose files then come without the page
	Figures    figure.Format    // empty is SVG
	Contenders []eval.Contender // join the catalog's on the leaderboard
	Progress   func(done, total int)

	thinning int // divides trials and the largest sets, so that tests can run every part
}

// wanted returns the names of the parts to redraw, in the page's order.
func (o Options) wanted() ([]string, error) {
	all := Parts()
	for _, name := range o.Only {
		if !slices.Contains(all, name) {
			return nil, fmt.Errorf("unknown part %q: choose from %s", name, strings.Join(all, ", "))
		}
	}
	return slices.DeleteFunc(all, func(name string) bool { return len(o.Only) > 0 && !slices.Contains(o.Only, name) }), nil
}

// Files returns the names of the files that Reproduce would return, without drawing them.
func (o Options) Files() (names []string, err error) {
	wanted, err := o.wanted()
	if err != nil {
		return nil, err
	}
	if len(o.Only) == 0 {
		names = append(names, pageName)
	}
	for _, chapter := range chapters {
		for _, p := range chapter.parts {
			if slices.Contains(wanted, p.name) {
				names = append(names, p.files(o.format())...)
			}
		}
	}
	return names, nil
}

func (o Options) format() figure.Format { return cmp.Or(o.Figures, figure.SVG) }

func (p part) files(format figure.Format) (names []string) {
	for _, name := range p.figures {
		names = append(names, name+"."+string(format))
	}
	for _, name := range p.tables {
		names = append(names, name+".tex")
	}
	for _, name := range slices.Concat(p.figures, p.tables) {
		names = append(names, name+".csv")
	}
	return append(names, p.others...)
}

// Reproduce returns the figures, their data as CSV, the tables as LaTeX too, and the page as README.md.
// Timings aside, they depend only on the seed.
func Reproduce(ctx context.Context, o Options) (files []outdir.File, err error) {
	wanted, err := o.wanted()
	if err != nil {
		return nil, err
	}

	var page strings.Builder
	page.WriteString(introduction(o.Seed))
	for _, chapter := range chapters {
		page.WriteString("\n## " + chapter.heading + "\n")
		for _, p := range chapter.parts {
			done := slices.Index(wanted, p.name)
			if done < 0 {
				continue
			}
			s := &section{ctx: ctx, Options: o, part: done, parts: len(wanted), stages: 1}
			s.progress(0, 1)
			if err := s.run(p); err != nil {
				return nil, fmt.Errorf("%s: %w", p.name, err)
			}
			files = append(files, s.files...)
			page.WriteString(s.text.String())
		}
	}
	if len(o.Only) == 0 {
		files = append(files, outdir.File{Name: pageName, Data: []byte(page.String())})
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
