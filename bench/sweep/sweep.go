// Package sweep looks for slow corners. It draws odd shapes, awkward sets and awkward queries from a seed, checks
// every implementation in the catalog against its model's reference on them, and times the two side by side.
package sweep

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

// Options choose what a sweep covers.
type Options struct {
	Seed  uint64
	Model string // "" for every model and variant
	Impl  string // "" for every implementation
	Cells int    // pairs of a set and a kind of query, for each model
	Worst int    // timings to list for each implementation
}

// Main is the sweep command, with whatever is registered in the catalog.
func Main() {
	var o Options
	flag.Uint64Var(&o.Seed, "seed", 1, "the seed of the sets and queries")
	flag.StringVar(&o.Model, "model", "", "one model, as name[:key=value,...] (default all)")
	flag.StringVar(&o.Impl, "impl", "", "one implementation (default all)")
	flag.IntVar(&o.Cells, "cells", 1600, "pairs of a set and a kind of query, for each model")
	flag.IntVar(&o.Worst, "worst", 5, "timings to list for each implementation")
	listKernels := flag.Bool("kernels", false, "only list the kernel paths that "+impls.KernelVariable+" can choose here")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() > 0 {
		log.Fatalf("sweep takes only flags, not %q", flag.Arg(0))
	}
	if *listKernels {
		fmt.Println(strings.Join(impls.Kernels(), " "))
		return
	}
	if err := Run(os.Stdout, o); err != nil {
		log.Fatal(err)
	}
}

// Run writes a report for each model. An answer that is not the reference's is an error, and a missed goal is not.
func Run(w io.Writer, o Options) error {
	if o.Cells < 1 || o.Worst < 1 {
		return fmt.Errorf("cells and worst must be 1 or more, not %d and %d", o.Cells, o.Worst)
	}
	if chosen := os.Getenv(impls.KernelVariable); chosen != "" && chosen != impls.Kernel() {
		return fmt.Errorf("%s is %q: choose from %s", impls.KernelVariable, chosen, strings.Join(impls.Kernels(), ", "))
	}
	models, err := o.models()
	if err != nil {
		return err
	}
	for _, model := range models {
		s := sweeper{Options: o, model: model}
		timings, err := s.sweep()
		if err != nil {
			return fmt.Errorf("%v, seed %d: %w", model, o.Seed, err)
		}
		if err := s.report(w, timings); err != nil {
			return err
		}
	}
	return nil
}

// models returns the chosen models that have the chosen implementation, each without its other ones.
func (o Options) models() (models []catalog.Model, err error) {
	names := catalog.Variants()
	if o.Model != "" {
		names = []string{o.Model}
	}
	var lacks []error
	for _, name := range names {
		model, err := catalog.Parse(name)
		if err != nil {
			return nil, err
		}
		if o.Impl != "" {
			impl, err := model.Impl(o.Impl)
			if err != nil {
				lacks = append(lacks, err)
				continue
			}
			model.Impls = []catalog.Impl{model.Reference(), impl}
		}
		models = append(models, model)
	}
	if models == nil {
		return nil, errors.Join(lacks...)
	}
	return models, nil
}

// A sweeper sweeps one model.
type sweeper struct {
	Options
	model catalog.Model
}

// Small budgets keep building quick.
const budget, trieBudget = 32 << 20, 4 << 20

// sweep returns the timings of each implementation that stored some set, the worst first.
func (s sweeper) sweep() (map[string][]timing, error) {
	timings := map[string][]timing{}
	for first := 0; first < s.Cells; first += cellsPerSet {
		set, memories, err := s.build(first/cellsPerSet, s.model.Impls)
		if err != nil {
			return nil, err
		}
		if memories[0] == nil {
			continue
		}
		for index := first; index < min(first+cellsPerSet, s.Cells); index++ {
			c, err := newCell(s.Seed, index, set, memories)
			if err != nil {
				return nil, err
			}
			measured, err := c.measure(s.model.Impls[1:], memories[1:])
			if err != nil {
				return nil, err
			}
			for _, t := range measured {
				timings[t.impl.Name] = append(timings[t.impl.Name], t)
			}
		}
	}
	for _, list := range timings {
		if err := s.confirmWorst(list); err != nil {
			return nil, err
		}
	}
	return timings, nil
}

// build draws a set and stores it in each implementation. The memory of one that refuses the set is nil.
func (s sweeper) build(index int, list []catalog.Impl) (namedSet, []impls.Memory, error) {
	set, err := drawSet(s.model, s.Seed, index)
	if err != nil {
		return set, nil, err
	}
	memories := make([]impls.Memory, len(list))
	for i, impl := range list {
		memory, err := impl.Builder(impls.Budget(budget), impls.TrieBudget(trieBudget))(set.Set)
		switch {
		case err == nil:
			memories[i] = memory
		case !impls.IsRefusal(err):
			return set, nil, fmt.Errorf("%s on %s: %w", impl.Name, set.name, err)
		}
	}
	return set, memories, nil
}

// confirmWorst sorts timings, the worst first, and times those that will be listed again, on new memories.
// A burst of other work on the machine is over by then.
func (s sweeper) confirmWorst(timings []timing) error {
	for {
		slices.SortStableFunc(timings, func(a, b timing) int { return cmp.Compare(b.share(), a.share()) })
		next := slices.IndexFunc(timings, func(t timing) bool { return !t.confirmed })
		if next < 0 || next >= s.Worst {
			return nil
		}
		t := &timings[next]
		_, memories, err := s.build(t.cell.index/cellsPerSet, []catalog.Impl{s.model.Reference(), t.impl})
		if err != nil {
			return err
		}
		t.cell.time(t.mode, carefulRounds, memories[0], []contender{{memory: memories[1], timing: t}})
		t.confirmed = true
	}
}
