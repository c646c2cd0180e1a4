package modern

import (
	"context"
	"math"
	"sync"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/stopping"
	"github.com/mlam/mlam/impls/parallel"
)

// Bitpacked looks only for the words whose weight does not round to 0, which are usually few, and takes their mean.
// It works with costs, which are scores turned round and scaled so that the best word has the least.
type Bitpacked struct {
	shape   impls.Shape
	count   int
	options Options
	top     int64    // the highest symbol
	unit    int64    // the score that a cost of 1 takes away
	reach   int64    // a word that costs more than this above the best weighs 0
	weights []uint32 // of the first few costs above the best
	words   layout
	runs    sync.Pool
}

// A layout holds the words.
type layout interface {
	newSearcher() searcher
	bytes() int
}

// A searcher does the work of a step on one layout. It serves one goroutine.
type searcher interface {
	// search lists at least the words within reach of the best, with their costs. It may leave the cost of
	// a lone word incomplete. Unless the state is the first of a retrieval, the list is that of the step before.
	search(list *shortlist, state impls.Word, first bool)
	// word writes a stored word.
	word(dst impls.Word, rank int32)
	// mean writes the rounded mean of a list that is weighed.
	mean(dst impls.Word, list *shortlist)
}

// tabledWeights cover every cost within reach on binary words and small alphabets, unless β is tiny.
const tabledWeights = 512

// NewBitpacked stores binary words as bits, which it compares by popcount, and others as bytes or, past an
// alphabet of 256, as pairs of bytes.
func NewBitpacked(set *impls.Set, o Options, options ...impls.Option) (*Bitpacked, error) {
	err := o.Validate()
	if err != nil {
		return nil, err
	}
	m := &Bitpacked{shape: set.Shape(), count: set.Len(), options: o, top: int64(set.Shape().Alphabet - 1)}
	m.unit = similarities[o.Similarity].unit(m.top)
	highestCost := float64(m.top*m.top) * float64(m.shape.Length)
	m.reach = int64(min(maxExponent*float64(m.top*m.top)/float64(m.unit)/o.beta(), highestCost))

	limits := impls.NewLimits(options...)
	switch {
	case m.top == 1:
		m.words, err = newBinary(set, m.reach, limits)
	case m.top <= math.MaxUint8:
		m.words, err = newLevels[uint8](set, &similarities[o.Similarity], m.reach, limits)
	default:
		m.words, err = newLevels[uint16](set, &similarities[o.Similarity], m.reach, limits)
	}
	if err != nil {
		return nil, err
	}
	if m.reach < tabledWeights {
		m.weights = make([]uint32, m.reach+1)
		for above := range m.weights {
			m.weights[above] = o.weight(m.unit*int64(above), m.top)
		}
	}
	return m, nil
}

// NewParallel is NewBitpacked with batches split over goroutines.
func NewParallel(set *impls.Set, o Options, options ...impls.Option) (impls.Memory, error) {
	m, err := NewBitpacked(set, o, options...)
	if err != nil {
		return nil, err
	}
	return parallel.Split(m), nil
}

// A run is the working space of one retrieval.
type run struct {
	searcher
	list shortlist
	stop stopping.Rule[impls.Symbol]
}

func (m *Bitpacked) borrowRun() *run {
	if r, ok := m.runs.Get().(*run); ok {
		return r
	}
	return &run{
		searcher: m.words.newSearcher(),
		list:     newShortlist(m.count),
		stop:     stopping.New[impls.Symbol](m.shape.Length, m.options.steps()),
	}
}

// Retrieve implements [impls.Memory].
func (m *Bitpacked) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	return m.retrieve(dst, query, func(impls.Word) {})
}

func (m *Bitpacked) retrieve(dst, query impls.Word, watch func(state impls.Word)) (impls.Outcome, error) {
	if err := m.shape.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	r := m.borrowRun()
	defer m.runs.Put(r)
	state := dst
	copy(state, query)
	r.stop.Start(state)
	for first := true; ; first = false {
		r.search(&r.list, state, first)
		m.weigh(&r.list)
		if others := r.list.total - fullWeight; others < fullWeight && 2*others*uint64(m.top) < r.list.total {
			r.word(state, r.list.best) // the others cannot move a symbol by half a level
		} else {
			r.mean(state, &r.list)
		}
		watch(state)
		if outcome, ended := r.stop.After(state); ended {
			return outcome, nil
		}
	}
}

// weigh cuts a list to the words within reach of its best, and gives them their weights.
func (m *Bitpacked) weigh(list *shortlist) {
	best, least := list.cheapest()
	list.keep(least + m.reach)
	weights := list.weights[:len(list.costs)]
	for i, cost := range list.costs {
		if m.weights != nil {
			weights[i] = m.weights[cost-least]
		} else {
			weights[i] = m.options.weight(m.unit*(cost-least), m.top)
		}
	}
	list.best, list.weights, list.total = best, weights, totalOf(weights)
}

// Steps implements [impls.Tracer].
func (m *Bitpacked) Steps(ctx context.Context, query impls.Word) ([]impls.Step, error) {
	return trace(ctx, m, m.options, m.top, query)
}

func (m *Bitpacked) softmax(state impls.Word) (best int64, total uint64) {
	r := m.borrowRun()
	defer m.runs.Put(r)
	r.search(&r.list, state, true)
	m.weigh(&r.list)
	word := make(impls.Word, len(state))
	r.word(word, r.list.best)
	return similarities[m.options.Similarity].score(word, state, m.top), r.list.total
}

// Bytes implements [impls.Memory].
func (m *Bitpacked) Bytes() int { return int(unsafe.Sizeof(*m)) + heap.Of(m.weights) + m.words.bytes() }
