package hopfield

import (
	"context"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/parallel"
)

// A Network is a Hopfield memory, in any of its implementations.
type Network struct {
	config  *config
	engine  engine
	batches impls.Memory // the engine, which may be split over goroutines
}

// An engine is one implementation.
type engine interface {
	impls.Memory

	// retrieve is Retrieve that shows watch, unless it is nil, the start and the network after each step.
	retrieve(dst, query impls.Word, watch func(Step)) (impls.Outcome, error)
	weights() (w weights, ok bool) // not ok under a rule that has none
}

type weights interface{ weight(i, j int) float64 }

func newNetwork(set *impls.Set, o Options, options []impls.Option, learn func(*impls.Set, *config) (engine, error)) (*Network, error) {
	c, err := newConfig(set.Shape(), o, options)
	if err != nil {
		return nil, err
	}
	e, err := learn(set, c)
	if err != nil {
		return nil, err
	}
	return &Network{config: c, engine: e, batches: e}, nil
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
	return int(unsafe.Sizeof(*n)+unsafe.Sizeof(*n.config)) + n.engine.Bytes()
}
