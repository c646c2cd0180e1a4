package recall

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/reports/internal/shared/footprint"
)

// prepare readies a store for more queries, with the quickest implementation for their
// number that fits the budget. It never asks again for one that was refused.
func (r *Recaller) prepare(s *store, length, queries int) (err error) {
	s.set, err = r.data.Set(length)
	if err != nil {
		return err
	}
	s.asked += min(queries, math.MaxInt-s.asked)
	size := describe.SizeOf(s.set.Shape(), s.set.Len())
	candidates := r.model.ByCost(size, s.asked)
	if named, err := r.model.Impl(r.Impl); err == nil {
		candidates = []catalog.Impl{named}
	}
	for _, impl := range candidates {
		if impl.Name == s.impl {
			return nil
		}
		if s.refusals[impl.Name] != nil {
			continue
		}
		memory, err := r.build(impl.Name, s.set)
		if err == nil {
			s.impl, s.memory = impl.Name, memory
			return nil
		}
		if !impls.IsRefusal(err) {
			return err
		}
		s.refusals[impl.Name] = err
	}
	smallest := slices.MinFunc(candidates, func(a, b catalog.Impl) int { return cmp.Compare(a.Cost(size).Bytes, b.Cost(size).Bytes) }).Name
	if len(candidates) == 1 {
		return fmt.Errorf("%s (%s) cannot hold the words of length %d: %w", r.Model, smallest, length, s.refusals[smallest])
	}
	return fmt.Errorf("%s cannot hold the words of length %d in any implementation: %w", r.Model, length, s.refusals[smallest])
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

func (o Options) newMemory(impl string, set *impls.Set) (impls.Memory, error) {
	build, err := catalog.Builder(o.Model, impl, impls.Budget(o.Budget))
	if err != nil {
		return nil, err
	}
	return build(set)
}
