// Package compare measures the benchmarks of two versions of a Go module
// against each other.
//
// Both versions are copied to a temporary folder and built. A round relinks them,
// starts a process of each, and has the two take short turns at each benchmark on
// one core, so that whatever the machine does, it does to both. Rounds go on until
// package verdict has no doubt left, or the budget is spent.
package compare

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/reports/internal/compare/snapshot"
	"github.com/mlam/mlam/reports/internal/compare/verdict"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
)

// Options say what to compare, and how long for.
type Options struct {
	Dir        string   // a folder in a git working tree, from which Packages are resolved
	Base, Head string   // revisions, or a range and nothing; an empty Head is otherwise the working tree
	Packages   []string // patterns, as for go test
	Bench      string   // as for go test -bench

	verdict.Limits
	SampleTime time.Duration // what a sample takes at least
	Budget     time.Duration // for all rounds, though every benchmark gets two
	Timeout    time.Duration // after which one run of a benchmark counts as hung
	Seed       uint64

	// Progress is told how much of a stage is done.
	Progress func(stage string, done, total int)
}

// Run measures both sides. It only reads the repository, and on return has left
// no file or process behind, also if ctx was cancelled.
func Run(ctx context.Context, o Options) (_ *verdict.Comparison, err error) {
	tree, err := snapshot.Open(ctx, o.Dir)
	if err != nil {
		return nil, err
	}
	base, head, err := tree.Range(ctx, o.Base, o.Head)
	if err != nil {
		return nil, err
	}
	sides := [2]*side{{name: "base", version: base}, {name: "head", version: head}}
	scratch, err := os.MkdirTemp("", "mlam-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	root, err := filepath.Abs(scratch)
	if err != nil {
		return nil, err
	}

	pairing := rand.Text()
	for i, s := range slices.Backward(sides[:]) { // head first, which the user may go on editing
		o.Progress("building", len(sides)-1-i, len(sides))
		s.scratch, s.header = filepath.Join(root, s.name), &benchfile.File{Path: s.name}
		if err := s.prepare(ctx, tree, sides[1-i].version, o.Packages); err != nil {
			return nil, fmt.Errorf("%v: %w", s, err)
		}
		s.header.Note(verdict.PairedKey, pairing)
		s.header.Note("seed", fmt.Sprint(o.Seed))
	}
	benchmarks, err := findBenchmarks(ctx, sides, o)
	if err != nil {
		return nil, err
	}
	r := &round{Options: o, sides: sides, rng: fixtures.NewRand(o.Seed)}
	headers := [2]*benchfile.File{sides[0].header, sides[1].header}
	s := &schedule{Options: o, headers: headers, benchmarks: benchmarks, round: r.run, now: time.Now}
	return s.measure(ctx)
}

// prepare copies and builds a side.
func (s *side) prepare(ctx context.Context, tree *snapshot.Tree, against snapshot.Version, patterns []string) error {
	commit, err := tree.Describe(ctx, s.version)
	if err != nil {
		return err
	}
	s.header.Note("commit", commit)
	s.copy, err = tree.Copy(ctx, snapshot.Request{Version: s.version, Against: against, Patterns: patterns, Scratch: s.scratch})
	if err != nil {
		return err
	}
	if dirs := s.copy.Unversioned; dirs != nil {
		s.header.Note(verdict.CaveatKey, fmt.Sprintf("Both sides take %s from a go.work that git does not track, so a change there "+
			"is not measured: commit it, or let go.mod name a version for base.", strings.Join(dirs, " and ")))
	}
	return s.build(ctx)
}

// findBenchmarks returns the benchmarks to sample. It notes those of unchanged packages in the headers.
func findBenchmarks(ctx context.Context, sides [2]*side, o Options) (benchmarks []*benchmark, err error) {
	changes, err := differenceOf(sides[0].copy, sides[1].copy)
	if err != nil {
		return nil, err
	}
	byID := map[benchfile.ID]*benchmark{}
	for i, s := range sides {
		matches := 0
		for _, b := range s.binaries {
			other := sides[1-i].binary(b.pkg)
			find, isUnchanged := b.discover, other != nil && changes.isUnchanged(b, other)
			if isUnchanged {
				find = b.list
			}
			names, err := find(ctx, o)
			if err != nil {
				return nil, fmt.Errorf("%v: %w", s, err)
			}
			matches += len(names)
			for _, name := range names {
				id := benchfile.ID{Package: b.pkg, Name: name}
				if isUnchanged {
					s.header.NoteUnchanged(id)
					continue
				}
				if byID[id] == nil {
					byID[id] = &benchmark{pkg: b.pkg, name: name}
					benchmarks = append(benchmarks, byID[id])
				}
				byID[id].sides = append(byID[id].sides, i)
			}
		}
		if matches == 0 && len(s.header.Skipped()) == 0 {
			return nil, fmt.Errorf("%v: no benchmark matches --bench %q in the packages of --pkg", s, o.Bench)
		}
	}
	return benchmarks, nil
}
