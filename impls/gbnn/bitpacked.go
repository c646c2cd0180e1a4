package gbnn

import (
	"sync"
	"unsafe"

	"github.com/mlam/mlam/impls"
)

// NewBitpacked stores each neuron's edges as a row of bits. A step reads only
// the rows of active neurons, and combines them 64 neurons at a time.
func NewBitpacked(set *impls.Set, o Options, options ...impls.Option) (*Network, error) {
	return newNetwork(set, o, options, newBitpacked)
}

type bitpacked struct {
	bitGraph
	config  *config
	vectors sync.Pool // of *bitVector
}

func newBitpacked(set *impls.Set, c *config) (engine, error) {
	b := &bitpacked{config: c}
	if err := b.store(set, c); err != nil {
		return nil, err
	}
	return b, nil
}

func (b *bitpacked) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	return b.retrieve(dst, query, nil)
}

func (b *bitpacked) retrieve(dst, query impls.Word, watch func(Step)) (impls.Outcome, error) {
	if err := b.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	v, reused := b.vectors.Get().(*bitVector)
	if !reused {
		v = b.newVector()
	}
	v.watch = watch
	outcome := b.config.rule.retrieveFast(v, query, b.config)
	if outcome == impls.NoMatch {
		copy(dst, query)
	} else {
		copy(dst, v.answer)
	}
	v.watch = nil
	b.vectors.Put(v)
	return outcome, nil
}

func (b *bitpacked) Bytes() int { return int(unsafe.Sizeof(*b)) + b.bytes() }
