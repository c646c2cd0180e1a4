package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/mlam/mlam/bench/benchname"
	"github.com/mlam/mlam/impls/parallel"
	"github.com/mlam/mlam/reports/internal/compare/turns"
	"github.com/mlam/mlam/reports/internal/compare/verdict"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// A round gives each of some benchmarks one more sample of each side.
//
// Whatever could favour a side is drawn afresh for it: the layout of each binary,
// the processes, and which side goes first. So rounds are independent, and with
// the same code on both sides each is as likely to be the slower.
type round struct {
	Options
	sides       [2]*side
	rng         *rand.Rand
	hasTimeLeft func() bool // is asked before each benchmark
}

func (r *round) run(ctx context.Context, due []*benchmark, hasTimeLeft func() bool) error {
	r.hasTimeLeft = hasTimeLeft
	for _, benchmarks := range table.GroupBy(due, func(b *benchmark) string { return fmt.Sprint(b.pkg, b.sides) }) {
		if !hasTimeLeft() {
			break
		}
		if err := r.runPackage(ctx, benchmarks); err != nil {
			return err
		}
	}
	return nil
}

// runPackage samples benchmarks of one package and of the same sides.
func (r *round) runPackage(ctx context.Context, benchmarks []*benchmark) error {
	var binaries []*binary
	var layouts []int32
	for _, side := range benchmarks[0].sides {
		binaries = append(binaries, r.sides[side].binary(benchmarks[0].pkg))
		layouts = append(layouts, 1+r.rng.Int32N(math.MaxInt32))
	}
	if err := parallel.For(ctx, len(binaries), func(i int) error { return binaries[i].link(ctx, layouts[i]) }); err != nil {
		return err
	}
	if !slices.ContainsFunc(binaries, func(bin *binary) bool { return !bin.hasOverlay || bin.runsAlone }) {
		err := r.runTogether(ctx, binaries, benchmarks)
		switch {
		case err == nil || ctx.Err() != nil:
			binaries[0].hasRunTogether = binaries[0].hasRunTogether || len(binaries) > 1
			return err
		case binaries[0].hasRunTogether:
			return fmt.Errorf("in %s, after rounds that went well, %w", benchmarks[0].pkg, err)
		}
		// The sides may want one lock. If the benchmark is simply broken, it fails again below.
		binaries[0].runsAlone = true
		binaries[0].side.header.Note(verdict.NoteKey,
			fmt.Sprintf("With both sides of %s running at once, %v. So each turn was a fresh process, which is slower.", benchmarks[0].pkg, err))
	}
	return r.runApart(ctx, binaries, benchmarks)
}

func (r *round) newSampler(runners []runner) *sampler {
	return &sampler{runners: runners, order: r.rng.Perm(len(runners))}
}

// runApart starts a process for each turn.
func (r *round) runApart(ctx context.Context, binaries []*binary, benchmarks []*benchmark) error {
	for _, b := range benchmarks {
		if !r.hasTimeLeft() {
			break
		}
		var runners []runner
		for _, bin := range binaries {
			call := func(iterations int) (turns.Turn, error) { return bin.callAlone(ctx, b.name, iterations, r.Timeout) }
			runners = append(runners, callFunc(call))
		}
		if b.plan.inLoop {
			b.restart()
		}
		if err := b.addRound(r.newSampler(runners), binaries[0].side.header); err != nil {
			return err
		}
	}
	return nil
}

type callFunc func(iterations int) (turns.Turn, error)

func (f callFunc) Call(iterations int) (turns.Turn, error) { return f(iterations) }

// runTogether keeps a process of each side alive for all the benchmarks. It takes
// further pairs of processes if the sides have their benchmarks in different orders.
func (r *round) runTogether(ctx context.Context, binaries []*binary, benchmarks []*benchmark) error {
	pending := map[string]*benchmark{}
	for _, b := range benchmarks {
		pending[b.name] = b
	}
	for len(pending) > 0 && r.hasTimeLeft() {
		before := len(pending)
		if err := r.runInProcesses(ctx, binaries, pending); err != nil {
			return err
		}
		if len(pending) == before && r.hasTimeLeft() {
			return errors.New("a benchmark did not come up")
		}
	}
	return nil
}

// runInProcesses removes from pending the benchmarks that it has sampled.
func (r *round) runInProcesses(ctx context.Context, binaries []*binary, pending map[string]*benchmark) (err error) {
	processes, runners := make([]*turns.Process, len(binaries)), make([]runner, len(binaries))
	order := r.rng.Perm(len(binaries))
	for _, i := range order {
		p, startErr := turns.Start(ctx, binaries[i].place(), binaries[i].path, r.Bench, r.Timeout)
		if startErr != nil {
			return startErr
		}
		defer func() { err = cmp.Or(err, p.Close()) }()
		processes[i], runners[i] = p, p
	}
	parents := map[string]bool{}
	for name := range pending {
		for parent, ok := benchname.Parent(name); ok; parent, ok = benchname.Parent(parent) {
			parents[parent] = true
		}
	}
	isPending := func(name string) bool { return pending[name] != nil }
	hasPending := func(name string) bool { return parents[name] }
	for len(pending) > 0 && r.hasTimeLeft() {
		name, found := processes[order[0]].Seek(isPending, hasPending)
		isSame := func(own string) bool { return own == name }
		hasSame := func(own string) bool { return strings.HasPrefix(name, own+"/") }
		for _, i := range order[1:] {
			if found {
				_, found = processes[i].Seek(isSame, hasSame)
			}
		}
		if !found {
			return nil
		}
		core, unpin := turns.Pin()
		for _, p := range processes {
			p.Core = core
		}
		err := pending[name].addRound(r.newSampler(runners), binaries[0].side.header)
		unpin()
		if err != nil {
			return fmt.Errorf("the benchmark %s %w", name, err)
		}
		delete(pending, name)
	}
	return nil
}
