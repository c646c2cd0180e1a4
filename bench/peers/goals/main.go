// Command goals holds saved benchmark results against the project's speed and
// size goals, and prints a Markdown table. It fails if a goal's row is missing.
//
//	go run ./goals FILE...
package main

import (
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Stdout, os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(w io.Writer, paths []string) error {
	lines := []string{"| work | against | measured | goal | |", "|---|---|---|---|---|"}
	for _, path := range paths {
		r, err := read(path)
		if err != nil {
			return err
		}
		goals := r.ownGoals
		if r.arePeers {
			goals = r.peerGoals
		}
		for _, g := range goals() {
			lines = append(lines, g.String())
		}
		if missing := slices.Sorted(maps.Keys(r.missing)); missing != nil {
			return fmt.Errorf("%s lacks rows that goals need, which were renamed or not run:\n%s", path, strings.Join(missing, "\n"))
		}
	}
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}

// A goal is a figure that should be at least, or at most, its target.
type goal struct {
	work, against, detail string
	value, target         float64
	unit                  string
	atMost                bool
	lacks                 string // why there is no value, if there is none
}

func (g goal) String() string {
	bound, verdict, isMissed := "≥", "met", g.value < g.target
	if g.atMost {
		bound, isMissed = "≤", g.value > g.target
	}
	measured := "**" + round(g.value) + g.unit + "**" + g.detail
	switch {
	case g.lacks != "":
		measured, verdict = g.lacks, "skipped"
	case isMissed:
		verdict = "**missed**"
	}
	return fmt.Sprintf("| %s | %s | %s | %s %v%s | %s |", g.work, g.against, measured, bound, g.target, g.unit, verdict)
}

func round(x float64) string {
	const digits = 3
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return strconv.FormatFloat(x, 'f', -1, 64)
}
