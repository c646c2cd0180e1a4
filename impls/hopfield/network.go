package hopfield

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/packed"
	"github.com/mlam/mlam/impls/parallel"
)

// A Network is a Hopfield memory, in any of its implementations.
type Network struct {
	codec    packed.Codec
	neurons  int
	options  Options
	limits   impls.Limits
	order    []int // of an asynchronous sweep
	synapses synapses
	fanOut   bool
	runs     sync.Pool
}

// synapses are what a network has learned. Each implementation has its own.
type synapses interface {
	newFields() fields
	weight(i, j int) float64 // not under Dense
	bytes() int
}

// fields give the input to each neuron in one state. They serve one goroutine.
type fields interface {
	// observe takes the state, which stays as it is until the next call. If it is
	// fresh, it has nothing to do with the one before.
	observe(state *spins, fresh bool)
	// field returns hᵢ. Under Dense, only its sign has meaning.
	field(i int) float64
	// signs sets bit i of up to whether hᵢ ≥ 0. Bits past the last neuron may be anything.
	signs(up []uint64)
}

func newNetwork(set *impls.Set, o Options, options []impls.Option, learn func(*Network, *impls.Set) (synapses, error)) (*Network, error) {
	err := o.Validate()
	if err != nil {
		return nil, err
	}
	n := &Network{codec: packed.NewCodec(set.Shape()), options: o, limits: impls.NewLimits(options...)}
	n.neurons = n.codec.Length * n.codec.Width
	if n.synapses, err = learn(n, set); err != nil {
		return nil, err
	}
	if o.Async {
		n.order = Order(n.neurons, o.Seed)
	}
	return n, nil
}

// admit checks the size of what the network is to learn, with its order of sweeps, against the budget.
func (n *Network) admit(what string, bytes float64) error {
	if n.options.Async {
		bytes += 8 * float64(n.neurons)
	}
	return n.limits.Admit(what, bytes)
}

func (n *Network) admitMatrix(bytesPerWeight float64) error {
	size := float64(n.neurons)
	return n.admit(fmt.Sprintf("the weight matrix of %d neurons", n.neurons), bytesPerWeight*size*size)
}

// NewParallel is NewBitpacked with batches split over goroutines.
func NewParallel(set *impls.Set, o Options, options ...impls.Option) (*Network, error) {
	n, err := NewBitpacked(set, o, options...)
	if err == nil {
		n.fanOut = true
	}
	return n, err
}

// A seed feeds two streams.
const orderStream, heatStream = 0x6F72646572, 0x68656174

// Order returns the order in which every asynchronous sweep visits the neurons.
func Order(neurons int, seed uint64) []int {
	return rand.New(rand.NewPCG(seed, orderStream)).Perm(neurons)
}

// Retrieve implements [impls.Memory].
func (n *Network) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	return n.retrieve(dst, query, nil)
}

// RetrieveBatch implements [impls.Batcher].
func (n *Network) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	var single impls.Memory = struct{ impls.Memory }{n}
	if n.fanOut {
		single = parallel.Split(single)
	}
	return impls.RetrieveInto(ctx, single, dst, queries, outcomes)
}

// Bytes implements [impls.Memory].
func (n *Network) Bytes() int { return int(unsafe.Sizeof(*n)) + heap.Of(n.order) + n.synapses.bytes() }

// A run is the working space of one retrieval.
type run struct {
	*Network
	fields
	state, last, beforeLast spins
	free                    []uint64 // the neurons that a step updates
	next                    []uint64
	heat                    rand.PCG
}

// retrieve shows watch, unless it is nil, the start and the state after each step.
func (n *Network) retrieve(dst, query impls.Word, watch func(*run)) (impls.Outcome, error) {
	if err := n.codec.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	r, _ := n.runs.Get().(*run)
	if r == nil {
		r = &run{
			Network: n, fields: n.synapses.newFields(),
			state: newSpins(n.neurons), last: newSpins(n.neurons), beforeLast: newSpins(n.neurons),
			free: heap.Scratch[uint64](limbsFor(n.neurons)), next: heap.Scratch[uint64](limbsFor(n.neurons)),
		}
	}
	defer n.runs.Put(r)
	r.start(query)
	outcome := r.settle(watch)
	if !r.state.decode(&n.codec, dst) && outcome == impls.Found {
		outcome = impls.Undecodable
	}
	return outcome, nil
}

func (r *run) start(query impls.Word) {
	r.state.encode(&r.codec, query)
	for j, known := range r.state.on {
		r.free[j] = existing(r.neurons, j)
		if r.options.Clamp {
			r.free[j] &^= known
		}
	}
	r.last.clear()
	r.heat.Seed(r.options.Seed, heatStream)
	r.observe(&r.state, true)
}

// settle takes steps until a stopping rule applies.
func (r *run) settle(watch func(*run)) impls.Outcome {
	outcome, cold := impls.Capped, r.options.Temperature == 0
	for left := cmp.Or(r.options.Steps, DefaultSteps); ; left-- {
		if watch != nil {
			watch(r)
		}
		if left == 0 || outcome != impls.Capped {
			return outcome
		}
		r.last, r.beforeLast = r.beforeLast, r.last
		r.last.copy(&r.state)
		if r.options.Async {
			r.sweep()
		} else {
			r.stepTogether()
		}
		switch {
		case cold && r.state.equal(&r.last):
			outcome = impls.Found
		case cold && r.state.equal(&r.beforeLast):
			outcome = impls.Cycle
		}
	}
}

func (r *run) stepTogether() {
	if r.options.Temperature == 0 {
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
		if r.state.set(i, r.fires(i)); r.state.at(i) != was {
			r.observe(&r.state, false)
		}
	}
}

// fires decides whether neuron i becomes +1.
func (r *run) fires(i int) bool {
	h := r.field(i)
	if r.options.Temperature == 0 {
		return h >= 0
	}
	// A coarse draw keeps the last bits of tanh, which differ between CPUs, out of the choice.
	draw := float64(r.heat.Uint64()>>40) + 0.5
	return draw < (1+math.Tanh(h/(float64(r.neurons)*r.options.Temperature)))*(1<<23)
}

// setEach sets bit i of limbs to test(i), for each i below count.
func setEach(limbs []uint64, count int, test func(i int) bool) {
	clear(limbs)
	for i := range count {
		var one uint64
		if test(i) {
			one = 1
		}
		limbs[i/64] |= one << (i % 64)
	}
}
