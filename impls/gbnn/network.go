package gbnn

import (
	"context"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/parallel"
)

// A Network is a Gripon-Berrou memory, in any of its implementations.
type Network struct {
	shape   impls.Shape
	engine  engine
	batches impls.Memory // the engine, which may be split over goroutines
}

// An engine is one implementation.
type engine interface {
	impls.Memory

	// retrieve is Retrieve that shows watch, unless it is nil, the start and the network after each step.
	retrieve(dst, query impls.Word, watch func(Step)) (impls.Outcome, error)
	edge(c int, a impls.Symbol, d int, b impls.Symbol) bool // c and d differ
	edges() int
}

func newNetwork(set *impls.Set, o Options, options []impls.Option, store func(*impls.Set, *config) (engine, error)) (*Network, error) {
	c, err := newConfig(set.Shape(), o, options)
	if err != nil {
		return nil, err
	}
	e, err := store(set, c)
	if err != nil {
		return nil, err
	}
	return &Network{shape: set.Shape(), engine: e, batches: e}, nil
}

// NewParallel is NewBitpacked with batches split over goroutines.
func NewParallel(set *impls.Set, o Options, options ...impls.Option) (*Network, error) {
	n, err := NewBitpacked(set, o, options...)
	if err != nil {
		return nil, err
	}
	n.batches = parallel.Split(n.engine)
	return n, nil
}

// Retrieve implements [impls.Memory].
func (n *Network) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	return n.engine.retrieve(dst, query, nil)
}

// RetrieveBatch implements [impls.Batcher].
func (n *Network) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	return impls.RetrieveInto(ctx, n.batches, dst, queries, outcomes)
}

// Bytes implements [impls.Memory].
func (n *Network) Bytes() int {
	return int(unsafe.Sizeof(*n)+unsafe.Sizeof(config{})) + n.engine.Bytes()
}
