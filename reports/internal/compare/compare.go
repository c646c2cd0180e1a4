// Package compare measures the benchmarks of two versions of a Go module
// against each other.
//
// Both versions are copied to a temporary folder and built once. Each sample is
// a fresh process, and is paired with one of the other side that ran just before
// or after it for as many iterations, so a drifting machine moves both alike.
package compare

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/mlam/mlam/reports/internal/benchfile"
	"github.com/mlam/mlam/reports/internal/verdict"
)

// Options say what to compare, and how long for.
type Options struct {
	Dir        string   // a folder in a git working tree, from which Packages are resolved
	Base, Head string   // revisions; an empty Head is the working tree
	Packages   []string // patterns, as for go test
	Bench      string   // as for go test -bench

	Threshold  float64       // as for verdict.Judge
	SampleTime time.Duration // what one sample should take
	Budget     time.Duration // for all sampling, though every benchmark gets two rounds
	Timeout    time.Duration // after which one run of a benchmark counts as hung
	Seed       uint64

	// Progress is told how much of a stage is done.
	Progress func(stage string, done, total int)
}

// Run measures both sides. It only reads the repository, and on return has left
// no file or process behind, also if ctx was cancelled.
func Run(ctx context.Context, o Options) (_ *verdict.Comparison, err error) {
	repo, err := openRepository(ctx, o.Dir)
	if err != nil {
		return nil, err
	}
	base, head := &side{name: "base", revision: o.Base}, &side{name: "head", revision: o.Head}
	sides := []*side{base, head}
	for _, s := range sides {
		if s.commit, err = repo.resolve(ctx, s.revision); err != nil {
			return nil, err
		}
	}

	scratch, err := os.MkdirTemp("", "mlam-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	root, err := filepath.Abs(scratch)
	if err != nil {
		return nil, err
	}

	var runs [2]run
	pairing := rand.Text()
	for i, s := range sides {
		o.Progress("building", i, len(sides))
		s.scratch, s.timeout = filepath.Join(root, s.name), o.Timeout
		if runs[i], err = s.prepare(ctx, repo, o); err != nil {
			return nil, fmt.Errorf("%v: %w", s, err)
		}
		runs[i].file.Note(verdict.PairedKey, pairing)
		runs[i].file.Note("seed", fmt.Sprint(o.Seed))
	}
	return newSchedule(o, runs, time.Now).measure(ctx)
}

// prepare copies and builds a side, and finds its benchmarks.
func (s *side) prepare(ctx context.Context, repo repository, o Options) (run, error) {
	r := run{file: &benchfile.File{Path: s.name}, sample: s.sample}
	if err := s.copy(ctx, repo); err != nil {
		return r, err
	}
	if err := s.build(ctx, o.Packages); err != nil {
		return r, err
	}
	commit, err := repo.describe(ctx, s.revision, s.commit)
	if err != nil {
		return r, err
	}
	r.file.Note("commit", commit)
	r.found, err = s.discover(ctx, o.Bench, r.file)
	return r, err
}
