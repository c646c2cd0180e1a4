package hopfield

import (
	"math"
	"slices"
	"sync"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/packed"
	"github.com/mlam/mlam/impls/internal/stopping"
)

// NewBitpacked stores set in one of two forms. Under Dense, and under Hebb with few patterns, it
// keeps their bits, and gets the fields from popcount overlaps in O(m·N). Otherwise it keeps a
// matrix, and a step reads only the rows of the neurons that flipped.
func NewBitpacked(set *impls.Set, o Options, options ...impls.Option) (*Network, error) {
	return newNetwork(set, o, options, newBitpacked)
}

// bitpacked is the dynamics on states of bits.
type bitpacked struct {
	*config
	codec    packed.Codec
	order    []int // of an asynchronous sweep
	synapses synapses
	runs     sync.Pool // of *run
}

// synapses are what the fast form of a rule makes of the patterns.
type synapses interface {
	newFields() fields
	bytes() int
}

// fields give the input to each neuron in one state. They serve one goroutine.
type fields interface {
	// observe takes the state, which stays as it is until the next call. If it is
	// fresh, it has nothing to do with the one before.
	observe(state *spins, fresh bool)
	// field returns hᵢ. At temperature 0, it need only have the sign of hᵢ.
	field(i int) float64
	// signs sets bit i of up to whether hᵢ ≥ 0. Bits past the last neuron may be anything.
	signs(up []uint64)
	energy() float64
}

func newBitpacked(set *impls.Set, c *config) (engine, error) {
	s, err := rules[c.Rule].learnFast(set, c)
	if err != nil {
		return nil, err
	}
	return &bitpacked{config: c, codec: packed.NewCodec(c.shape), order: c.sweepOrder(), synapses: s}, nil
}

func (b *bitpacked) weights() (weights, bool) {
	w, ok := b.synapses.(weights)
	return w, ok
}

func (b *bitpacked) Bytes() int {
	return int(unsafe.Sizeof(*b)) + heap.Of(b.order) + b.synapses.bytes()
}

func (b *bitpacked) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	return b.retrieve(dst, query, nil)
}

func (b *bitpacked) retrieve(dst, query impls.Word, watch func(Step)) (impls.Outcome, error) {
	if err := b.codec.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	r, reused := b.runs.Get().(*run)
	if !reused {
		r = b.newRun()
	}
	defer b.runs.Put(r)
	r.start(query)
	if watch != nil {
		watch(r.snapshot(slices.Clone(query)))
	}
	outcome := r.settle(watch)
	decoded := r.state.decode(&b.codec, dst)
	if outcome == impls.Found && !decoded {
		return impls.Undecodable, nil
	}
	return outcome, nil
}

// A run is the working space of one retrieval.
type run struct {
	*bitpacked
	fields
	state spins
	free  []uint64 // the neurons that a step updates
	next  []uint64
	stop  stopping.Rule[uint64]
	noise noise
}

func (b *bitpacked) newRun() *run {
	limbs, state := limbsFor(b.neurons), newSpins(b.neurons)
	return &run{
		bitpacked: b, fields: b.synapses.newFields(), state: state,
		free: heap.Scratch[uint64](limbs), next: heap.Scratch[uint64](limbs),
		stop: stopping.New[uint64](len(state.both), b.steps()),
	}
}

func (r *run) start(query impls.Word) {
	r.state.encode(&r.codec, query)
	for j, known := range r.state.on {
		r.free[j] = existing(r.neurons, j)
		if r.Clamp {
			r.free[j] &^= known
		}
	}
	r.noise = newNoise(r.Seed)
	r.stop.Start(r.state.both)
	r.observe(&r.state, true)
}

// settle takes steps until the stopping rule applies. Above temperature 0, no state is final.
func (r *run) settle(watch func(Step)) impls.Outcome {
	for range r.steps() {
		if r.Async {
			r.sweep()
		} else {
			r.stepTogether()
		}
		if watch != nil {
			word := make(impls.Word, r.shape.Length)
			r.state.decode(&r.codec, word)
			watch(r.snapshot(word))
		}
		if r.Temperature > 0 {
			continue
		}
		outcome, ended := r.stop.After(r.state.both)
		if ended {
			return outcome
		}
	}
	return impls.Capped
}

func (r *run) snapshot(word impls.Word) Step {
	state := make(State, r.neurons)
	r.state.unpack(state)
	return Step{State: state, Word: word, Energy: r.energy()}
}

func (r *run) stepTogether() {
	if r.Temperature == 0 {
		r.signs(r.next)
	} else {
		setEach(r.next, r.neurons, func(i int) bool { return bit(r.free, i) == 1 && r.fires(i) })
	}
	for j, free := range r.free {
		r.state.up[j] = r.state.up[j]&^free | r.next[j]&free
		r.state.on[j] |= free
	}
	r.observe(&r.state, false)
}

func (r *run) sweep() {
	for _, i := range r.order {
		if bit(r.free, i) == 0 {
			continue
		}
		was := r.state.at(i)
		r.state.set(i, r.fires(i))
		if r.state.at(i) != was {
			r.observe(&r.state, false)
		}
	}
}

// fires decides whether neuron i becomes +1.
func (r *run) fires(i int) bool {
	h := r.field(i)
	if r.Temperature == 0 {
		return h >= 0
	}
	return r.noise.draw() < (1+math.Tanh(h/(float64(r.neurons)*r.Temperature)))/2
}
