package recall

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/reports/internal/shared/footprint"
)

// stock readies a shelf for more queries, with the quickest implementation for their
// number that fits the budget. It never asks again for one that was refused.
func (r *Recaller) stock(s *shelf, length, queries int) (err error) {
	if s.set, err = r.data.Set(length); err != nil {
		return err
	}
	s.asked += min(queries, math.MaxInt-s.asked)
	candidates := r.candidates(s.set, s.asked)
	for _, impl := range candidates {
		if impl == s.impl {
			return nil
		}
		if s.refusals[impl] != nil {
			continue
		}
		memory, err := r.build(impl, s.set)
		if err == nil {
			s.impl, s.memory = impl, memory
			return nil
		}
		if !errors.Is(err, impls.ErrTooLarge) && !errors.Is(err, impls.ErrUnsupported) {
			return err
		}
		s.refusals[impl] = err
	}
	if len(candidates) == 1 {
		return fmt.Errorf("%s (%s) cannot hold the words of length %d: %w", r.Model, candidates[0], length, s.refusals[candidates[0]])
	}
	smallest := cmp.Or(s.refusals["compact"], s.refusals["bitpacked"])
	return fmt.Errorf("%s cannot hold the words of length %d in any implementation: %w", r.Model, length, smallest)
}

// Memories returns all that a Recaller may build.
func (o Options) Memories() (memories []footprint.Memory) {
	for _, impl := range catalog.Names(o.Model) {
		if o.Impl == "" || o.Impl == impl {
			memories = append(memories, footprint.Memory{Model: o.Model, Impl: impl})
		}
	}
	return memories
}

// candidates returns the implementations to try for so many queries, quickest first.
func (o Options) candidates(set *impls.Set, queries int) (candidates []string) {
	if o.Impl != "" {
		return []string{o.Impl}
	}
	order := []string{catalog.Quickest(o.Model, set, queries)}
	if order[0] == "index" {
		order = append(order, "parallel") // there are enough queries to share among the cores
	}
	names := catalog.Names(o.Model)
	for _, impl := range slices.Concat(order, []string{"bitpacked", catalog.Reference, "compact"}, names) {
		if slices.Contains(names, impl) && !slices.Contains(candidates, impl) {
			candidates = append(candidates, impl)
		}
	}
	return candidates
}

func (o Options) newMemory(impl string, set *impls.Set) (impls.Memory, error) {
	build, err := catalog.Builder(o.Model, impl, impls.Budget(o.Budget))
	if err != nil {
		return nil, err
	}
	return build(set)
}
