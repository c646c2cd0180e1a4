package sdm

import (
	"context"
	"math/bits"
	"slices"
	"sync"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
	"github.com/mlam/mlam/impls/internal/stopping"
	"github.com/mlam/mlam/impls/parallel"
)

// Bitpacked finds the locations within the radius by popcount. Addresses, states and counters all have
// their bits where a [packed.Codec] puts them, which changes no distance.
type Bitpacked struct {
	codec     packed.Codec
	options   Options
	radius    int
	used      []uint64 // the bits of a row that belong to a symbol
	addresses packed.Columns
	counters  counters
	runs      sync.Pool
}

// NewBitpacked writes each word of set to the locations that it reaches.
func NewBitpacked(set *impls.Set, o Options, options ...impls.Option) (*Bitpacked, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	m := &Bitpacked{codec: packed.NewCodec(set.Shape()), options: o}
	locations, limbs := o.locations(), m.codec.Limbs
	counterBytes := counterBytes(float64(set.Len()), float64(locations))
	bytes := packed.ColumnBytes(locations, limbs) + counterBytes*float64(rowWidth(&m.codec))*float64(locations)
	if err := impls.NewLimits(options...).Admit("the table of locations", bytes); err != nil {
		return nil, err
	}
	m.radius = o.RadiusFor(set.Shape(), set.Len())

	row, source := make([]uint64, limbs), o.addressSource()
	m.addresses = packed.NewColumns(locations, limbs, func(int) []uint64 {
		for j := range row {
			row[j] = source.Uint64()
		}
		return row
	})
	if counterBytes == shortBytes {
		m.counters = shortCounters{table: newTable[int16](locations, &m.codec)}
	} else {
		m.counters = longCounters{table: newTable[int32](locations, &m.codec)}
	}
	m.used = make([]uint64, limbs)
	reached := make([]int32, locations)
	for rank := range set.Len() {
		m.codec.Pack(row, m.used, set.Word(rank))
		m.counters.write(m.reached(reached, row, m.used), row)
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

// reached returns the locations within the radius of a state, in room, which can hold all.
func (m *Bitpacked) reached(room []int32, value, known []uint64) []int32 {
	erased := 0
	for j, limb := range known {
		erased += bits.OnesCount64(m.used[j] &^ limb)
	}
	bound := m.radius - packed.CeilDiv(erased, 2) + 1 // above the mismatches of a location that is reached
	if bound <= 0 {
		return nil
	}
	var distances kernel.Distances
	count := 0
	for from := 0; ; from += kernel.Block {
		from = m.addresses.FirstCloser(&distances, value, known, 0, bound, from, len(room))
		if from >= len(room) {
			return room[:count]
		}
		for i, distance := range distances[:min(kernel.Block, len(room)-from)] {
			room[count] = int32(from + i)
			count += int((distance - uint64(bound)) >> 63) // 1 if it is below, without a branch
		}
	}
}

// A run is the working space of one retrieval.
type run struct {
	*Bitpacked
	reader
	state        []uint64 // value and known, end to end
	value, known []uint64
	room         []int32
	stop         stopping.Rule[uint64]
}

// start returns a run in the state of a valid query. It goes back to m.runs after use.
func (m *Bitpacked) start(query impls.Word) *run {
	r, ok := m.runs.Get().(*run)
	if !ok {
		limbs := m.codec.Limbs
		state := heap.Scratch[uint64](2 * limbs)
		r = &run{
			Bitpacked: m, reader: m.counters.newReader(),
			state: state, value: state[:limbs], known: state[limbs:],
			room: heap.Scratch[int32](m.options.locations()),
			stop: stopping.New[uint64](len(state), m.options.steps()),
		}
	}
	m.codec.Pack(r.value, r.known, query)
	r.stop.Start(r.state)
	return r
}

// step reports whether the retrieval has ended, and how.
func (r *run) step() (outcome impls.Outcome, ended bool) {
	r.read(r.value, r.reached(r.room, r.value, r.known))
	for j, used := range r.used {
		r.value[j] &= used
		r.known[j] = used
	}
	return r.stop.After(r.state)
}

// decode writes the word that the state spells. It erases the symbols outside the alphabet, and reports whether there were none.
func (r *run) decode(dst impls.Word) (ok bool) {
	r.codec.Unpack(dst, r.value)
	ok = true
	if r.codec.Alphabet == 1<<r.codec.Width {
		return ok
	}
	for i, symbol := range dst {
		if int(symbol) >= r.codec.Alphabet {
			dst[i], ok = impls.Erased, false
		}
	}
	return ok
}

// Retrieve implements [impls.Memory].
func (m *Bitpacked) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.codec.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	r := m.start(query)
	defer m.runs.Put(r)
	outcome, ended := r.step()
	for !ended {
		outcome, ended = r.step()
	}
	if ok := r.decode(dst); !ok && outcome == impls.Found {
		outcome = impls.Undecodable
	}
	return outcome, nil
}

// Steps implements [impls.Tracer].
func (m *Bitpacked) Steps(ctx context.Context, query impls.Word) ([]impls.Step, error) {
	if err := m.codec.CheckQuery(query, query); err != nil {
		return nil, err
	}
	r := m.start(query)
	defer m.runs.Put(r)
	steps, word := []impls.Step{r.describe(query)}, slices.Clone(query)
	for ended := false; !ended && ctx.Err() == nil; {
		_, ended = r.step()
		r.decode(word)
		steps = append(steps, r.describe(word))
	}
	return steps, ctx.Err()
}

// describe returns the Step of the state, which spells word.
func (r *run) describe(word impls.Word) impls.Step {
	r.read(make([]uint64, len(r.value)), r.reached(r.room, r.value, r.known))
	var state []int8
	var sums []int64
	for position := range word {
		j, lowest := position/r.codec.PerLimb, position%r.codec.PerLimb*r.codec.Width
		for bit := lowest + r.codec.Width - 1; bit >= lowest; bit-- {
			state = append(state, 2*int8(r.value[j]>>bit&1)-int8(r.known[j]>>bit&1))
			sums = append(sums, r.sum(64*j+bit))
		}
	}
	return newStep(r.codec.Shape, word, state, sums)
}

// Bytes implements [impls.Memory].
func (m *Bitpacked) Bytes() int {
	return int(unsafe.Sizeof(*m)) + heap.Of(m.used) + heap.Of(m.addresses.Limbs) + m.counters.bytes()
}
