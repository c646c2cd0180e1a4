package sdm

import (
	"context"
	"slices"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
)

// Naive is the definition, with a number for each bit: +1, -1, or 0 if it is erased.
type Naive struct {
	shape     impls.Shape
	options   Options
	bits      int
	radius    int
	addresses []int8  // a row for each location
	counters  []int32 // likewise
}

// NewNaive writes each word of set to the locations that it reaches.
func NewNaive(set *impls.Set, o Options, options ...impls.Option) (*Naive, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	m := &Naive{shape: set.Shape(), options: o, bits: set.Shape().Length * set.Shape().SymbolBits()}
	if err := impls.NewLimits(options...).Admit("the table of locations", naiveBytesABit*float64(o.locations())*float64(m.bits)); err != nil {
		return nil, err
	}
	m.radius = o.RadiusFor(m.shape, set.Len())
	m.addresses = o.Addresses(m.shape)
	m.counters = make([]int32, len(m.addresses))
	for rank := range set.Len() {
		pattern := encode(m.shape, set.Word(rank))
		for _, location := range m.reached(pattern) {
			for i, bit := range pattern {
				m.counters[location*m.bits+i] += int32(bit)
			}
		}
	}
	return m, nil
}

// naiveBytesABit are those of an address and of a counter.
const naiveBytesABit = 1 + 4

// Addresses returns the N bits, as ±1, of one location's address after another.
func (o Options) Addresses(shape impls.Shape) []int8 {
	width, source := shape.SymbolBits(), o.addressSource()
	addresses := make([]int8, 0, o.locations()*shape.Length*width)
	for range o.locations() {
		for left := shape.Length; left > 0; left -= 64 / width {
			draw := source.Uint64()
			for range min(left, 64/width) {
				addresses = appendBits(addresses, draw, width)
				draw >>= width
			}
		}
	}
	return addresses
}

// appendBits appends the low bits of a symbol, most significant first.
func appendBits(state []int8, symbol uint64, width int) []int8 {
	for bit := width - 1; bit >= 0; bit-- {
		state = append(state, int8(symbol>>bit&1)*2-1)
	}
	return state
}

func encode(shape impls.Shape, word impls.Word) []int8 {
	width := shape.SymbolBits()
	state := make([]int8, 0, len(word)*width)
	for _, symbol := range word {
		if symbol == impls.Erased {
			state = append(state, make([]int8, width)...)
		} else {
			state = appendBits(state, uint64(symbol), width)
		}
	}
	return state
}

// decode erases the symbols that are outside the alphabet.
func decode(shape impls.Shape, state []int8) (word impls.Word) {
	for bits := range slices.Chunk(state, shape.SymbolBits()) {
		symbol := 0
		for _, bit := range bits {
			symbol = 2*symbol + int(bit+1)/2
		}
		if symbol >= shape.Alphabet {
			symbol = int(impls.Erased)
		}
		word = append(word, impls.Symbol(symbol))
	}
	return word
}

// reached returns the locations within the radius of a state. The distance is (N - state·address)/2,
// in which an erased bit is half a mismatch.
func (m *Naive) reached(state []int8) (locations []int) {
	for location := range m.options.locations() {
		if m.bits-dot(state, m.addresses[location*m.bits:]) <= 2*m.radius {
			locations = append(locations, location)
		}
	}
	return locations
}

func dot(a, b []int8) (sum int) {
	b = b[:len(a)]
	for i, value := range a {
		sum += int(value) * int(b[i])
	}
	return sum
}

// read sums the counters of the locations that a state reaches.
func (m *Naive) read(state []int8) []int64 {
	sums := make([]int64, m.bits)
	for _, location := range m.reached(state) {
		for i, counter := range m.counters[location*m.bits:][:m.bits] {
			sums[i] += int64(counter)
		}
	}
	return sums
}

func signs(sums []int64) []int8 {
	state := make([]int8, len(sums))
	for i, sum := range sums {
		state[i] = 1
		if sum < 0 {
			state[i] = -1
		}
	}
	return state
}

// Retrieve implements [impls.Memory].
func (m *Naive) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.shape.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	state, outcome := m.settle(encode(m.shape, query), func([]int8) {})
	copy(dst, decode(m.shape, state))
	if outcome == impls.Found && slices.Contains(dst, impls.Erased) {
		outcome = impls.Undecodable
	}
	return outcome, nil
}

// settle takes steps until a stopping rule applies, and shows watch the state after each.
func (m *Naive) settle(state []int8, watch func(state []int8)) ([]int8, impls.Outcome) {
	var before []int8
	for range m.options.steps() {
		next := signs(m.read(state))
		watch(next)
		switch {
		case slices.Equal(next, state):
			return next, impls.Found
		case slices.Equal(next, before):
			return next, impls.Cycle
		}
		before, state = state, next
	}
	return state, impls.Capped
}

// Steps implements [impls.Tracer].
func (m *Naive) Steps(ctx context.Context, query impls.Word) ([]impls.Step, error) {
	if err := m.shape.CheckQuery(query, query); err != nil {
		return nil, err
	}
	start := encode(m.shape, query)
	steps := []impls.Step{newStep(m.shape, query, start, m.read(start))}
	m.settle(start, func(state []int8) {
		steps = append(steps, newStep(m.shape, decode(m.shape, state), state, m.read(state)))
	})
	return steps, ctx.Err()
}

// Bytes implements [impls.Memory].
func (m *Naive) Bytes() int {
	return int(unsafe.Sizeof(*m)) + heap.Of(m.addresses) + heap.Of(m.counters)
}
