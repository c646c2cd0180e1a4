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

	"github.com/mlam/mlam/impls/parallel"
	"github.com/mlam/mlam/reports/internal/compare/turns"
	"github.com/mlam/mlam/reports/internal/compare/verdict"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// A round gives each of some contests one more sample of each side.
//
// Whatever could favour a side is drawn afresh for it: the layout of each binary,
// the processes, and which side goes first. So rounds are independent, and with
// the same code on both sides each is as likely to be the slower.
type round struct {
	Options
	sides [2]*side
	rng   *rand.Rand
	goOn  func() bool // is asked before each contest
}

func (r *round) play(ctx context.Context, due []*contest, goOn func() bool) error {
	r.goOn = goOn
	for _, contests := range table.GroupBy(due, func(c *contest) string { return fmt.Sprint(c.pkg, c.sides) }) {
		if !goOn() {
			break
		}
		if err := r.playPackage(ctx, contests); err != nil {
			return err
		}
	}
	return nil
}

// playPackage plays contests of one package and of the same sides.
func (r *round) playPackage(ctx context.Context, contests []*contest) error {
	var binaries []*binary
	var layouts []int32
	for _, side := range contests[0].sides {
		binaries = append(binaries, r.sides[side].binary(contests[0].pkg))
		layouts = append(layouts, 1+r.rng.Int32N(math.MaxInt32))
	}
	if err := parallel.For(ctx, len(binaries), func(i int) error { return binaries[i].link(ctx, layouts[i]) }); err != nil {
		return err
	}
	if !slices.ContainsFunc(binaries, func(b *binary) bool { return !b.takeTurns || b.staysAlone }) {
		err := r.playTogether(ctx, binaries, contests)
		switch {
		case err == nil || ctx.Err() != nil:
			binaries[0].hasMet = binaries[0].hasMet || len(binaries) > 1
			return err
		case binaries[0].hasMet:
			return fmt.Errorf("in %s, after rounds that went well, %w", contests[0].pkg, err)
		}
		// The sides may want one lock. If the benchmark is simply broken, it fails again below.
		binaries[0].staysAlone = true
		binaries[0].side.header.Note(verdict.NoteKey,
			fmt.Sprintf("With both sides of %s running at once, %v. So each turn was a fresh process, which is slower.", contests[0].pkg, err))
	}
	return r.playApart(ctx, binaries, contests)
}

func (r *round) newMeeting(runners []runner) *meeting {
	return &meeting{runners: runners, order: r.rng.Perm(len(runners))}
}

// playApart starts a process for each turn.
func (r *round) playApart(ctx context.Context, binaries []*binary, contests []*contest) error {
	for _, c := range contests {
		if !r.goOn() {
			break
		}
		var runners []runner
		for _, b := range binaries {
			runners = append(runners, callFunc(func(iterations int) (turns.Turn, error) { return b.callAlone(ctx, c.name, iterations, r.Timeout) }))
		}
		if c.pace.inLoop {
			c.restart()
		}
		if err := c.play(r.newMeeting(runners), binaries[0].side.header); err != nil {
			return err
		}
	}
	return nil
}

type callFunc func(iterations int) (turns.Turn, error)

func (f callFunc) Call(iterations int) (turns.Turn, error) { return f(iterations) }

// playTogether keeps a process of each side alive for all the contests. It takes
// further pairs of processes if the sides have their benchmarks in different orders.
func (r *round) playTogether(ctx context.Context, binaries []*binary, contests []*contest) error {
	pending := map[string]*contest{}
	for _, c := range contests {
		pending[c.name] = c
	}
	for len(pending) > 0 && r.goOn() {
		before := len(pending)
		if err := r.playInProcesses(ctx, binaries, pending); err != nil {
			return err
		}
		if len(pending) == before && r.goOn() {
			return errors.New("a benchmark did not come up")
		}
	}
	return nil
}

// playInProcesses removes from pending the contests that it has played.
func (r *round) playInProcesses(ctx context.Context, binaries []*binary, pending map[string]*contest) (err error) {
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
		for i := strings.LastIndexByte(name, '/'); i >= 0; i = strings.LastIndexByte(name[:i], '/') {
			parents[name[:i]] = true
		}
	}
	for len(pending) > 0 && r.goOn() {
		isPending, hasPending := func(name string) bool { return pending[name] != nil }, func(name string) bool { return parents[name] }
		name, found := processes[order[0]].Seek(isPending, hasPending)
		isSame, hasSame := func(own string) bool { return own == name }, func(own string) bool { return strings.HasPrefix(name, own+"/") }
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
		err := pending[name].play(r.newMeeting(runners), binaries[0].side.header)
		unpin()
		if err != nil {
			return fmt.Errorf("the benchmark %s %w", name, err)
		}
		delete(pending, name)
	}
	return nil
}
