package potts

import (
	"context"
	"math/bits"
	"sync"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
	"github.com/mlam/mlam/impls/internal/stopping"
	"github.com/mlam/mlam/impls/parallel"
)

// Bitpacked keeps a row for each neuron, with the narrowest entries that are exact. A step
// reads only the rows of the neurons that changed, and skips the clusters that are clamped.
type Bitpacked struct {
	config
	codec           packed.Codec
	neurons, stride int     // stride is neurons, rounded up to a multiple of kernel.RowBand
	words           int64   // m
	winners         int     // k, which is n if the layout is Clustered
	counts, biases  []int32 // by neuron, up to the stride
	matrix          matrix
	largestEntry    int32 // in magnitude, and at least 1
	narrowActive    int64 // with at most so many active neurons, every field fits an int32
	runs            sync.Pool
}

// NewBitpacked stores set in a [Bitpacked].
func NewBitpacked(set *impls.Set, layout Layout, o Options, options ...impls.Option) (*Bitpacked, error) {
	config, err := newConfig(set.Shape(), set.Len(), layout, o)
	if err != nil {
		return nil, err
	}
	limits := impls.NewLimits(options...)
	if err := config.admit(limits, matrixBytes(config.rule.form.leastBits())); err != nil {
		return nil, err
	}
	b := &Bitpacked{config: config, neurons: config.shape.Length * config.clusterSize, words: int64(set.Len())}
	b.stride = packed.CeilDiv(b.neurons, kernel.RowBand) * kernel.RowBand
	b.codec = packed.NewCodec(b.shape)
	b.learnNeurons(set)
	if err := b.learnPairs(set, limits); err != nil {
		return nil, err
	}
	b.narrowActive = b.narrowLimit()
	return b, nil
}

// NewParallel is NewBitpacked with batches split over goroutines.
func NewParallel(set *impls.Set, layout Layout, o Options, options ...impls.Option) (impls.Memory, error) {
	b, err := NewBitpacked(set, layout, o, options...)
	if err != nil {
		return nil, err
	}
	return parallel.Split(b), nil
}

// Retrieve implements [impls.Memory].
func (b *Bitpacked) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	return b.retrieve(dst, query, nil)
}

// Weight returns the weight between two neurons, which are numbered as the [Layout] says.
func (b *Bitpacked) Weight(i, j int) float64 {
	weight := int64(b.matrix.at(i*b.stride + j))
	if b.rule.form == centredForm && i/b.clusterSize != j/b.clusterSize {
		weight = b.rule.weight(b.words, int64(b.counts[i]), int64(b.counts[j]), weight)
	}
	return float64(weight) * b.rule.unit
}

// Bias returns the bias of a neuron.
func (b *Bitpacked) Bias(j int) float64 { return float64(b.biases[j]) * b.rule.unit }

// Steps implements [impls.Tracer]. The energy is minus the biases of the active neurons and the weights
// of their pairs. An overlap is the neurons that a state shares with a word, over those that either has.
func (b *Bitpacked) Steps(ctx context.Context, query impls.Word) ([]impls.Step, error) {
	return b.trace(ctx, b, query)
}

// Bytes implements [impls.Memory].
func (b *Bitpacked) Bytes() int {
	return int(unsafe.Sizeof(*b)) + heap.Of(b.counts) + heap.Of(b.biases) + b.matrix.bytes()
}

// A run is the working space of one retrieval. A list of limbs has a bit for each neuron.
type run struct {
	*Bitpacked
	state    []uint64
	spans    []span // hold every neuron that may change, so only their fields are kept
	stopping stopping.Rule[uint64]
	narrow   *fields[int32]
	wide     *fields[int64]
	clusters // if the layout is Clustered
	ones     // if it is Sparse
}

// A span is a range of neurons, whose ends are multiples of kernel.RowBand.
type span struct{ from, to int }

func (b *Bitpacked) newRun() *run {
	limbs := b.stride / 64
	r := &run{
		Bitpacked: b, state: heap.Scratch[uint64](limbs), spans: heap.Scratch[span](limbs), stopping: stopping.New[uint64](limbs, b.steps),
	}
	if b.layout == Clustered {
		r.clusters = newClusters(b.shape.Length)
	} else {
		r.ones = newOnes(limbs)
	}
	r.narrow = newFields[int32](r)
	if int64(b.shape.Length) > b.narrowActive {
		r.wide = newFields[int64](r)
	}
	return r
}

func (b *Bitpacked) retrieve(dst, query impls.Word, watch func(impls.Word)) (impls.Outcome, error) {
	if err := b.shape.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	r, _ := b.runs.Get().(*run)
	if r == nil {
		r = b.newRun()
	}
	defer b.runs.Put(r)
	if b.layout == Clustered {
		r.startClusters(query)
	} else {
		r.startOnes(query)
	}
	if r.wide != nil && int64(max(b.winners, onesCount(r.state))) > b.narrowActive {
		return r.wide.settle(dst, watch), nil
	}
	return r.narrow.settle(dst, watch), nil
}

// settle takes steps until a stopping rule applies, and spells the last state in dst.
func (f *fields[F]) settle(dst impls.Word, watch func(impls.Word)) impls.Outcome {
	f.stopping.Start(f.state)
	f.reset()
	for {
		f.follow()
		if f.layout == Clustered {
			f.chooseInClusters()
		} else {
			f.chooseOnes()
		}
		if watch != nil {
			f.spell(dst)
			watch(dst)
		}
		if outcome, ended := f.stopping.After(f.state); ended {
			f.spell(dst)
			return outcome
		}
	}
}

func (r *run) spell(dst impls.Word) {
	if r.layout == Clustered {
		copy(dst, r.symbols)
	} else {
		r.codec.Unpack(dst, r.state)
	}
}

func onesCount(limbs []uint64) (count int) {
	for _, limb := range limbs {
		count += bits.OnesCount64(limb)
	}
	return count
}
