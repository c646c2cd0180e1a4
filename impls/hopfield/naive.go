package hopfield

import (
	"math"
	"slices"
	"unsafe"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
)

// NewNaive stores set as the definition has it: a full matrix, which each step
// multiplies by the state. Under Dense it keeps the patterns.
func NewNaive(set *impls.Set, o Options, options ...impls.Option) (*Network, error) {
	return newNetwork(set, o, options, newNaive)
}

// naive is the network of the lecture.
type naive struct {
	*config
	learned learned
	order   []int // in which a step visits the neurons, if it is asynchronous
}

// learned is what the naive form of a rule makes of the patterns.
type learned interface {
	// fields returns the field hᵢ on each neuron i, for as long as the state stays as it is.
	fields(State) func(i int) float64
	energy(State) float64
	bytes() int
}

func newNaive(set *impls.Set, c *config) (engine, error) {
	l, err := rules[c.Rule].learnNaive(set, c)
	if err != nil {
		return nil, err
	}
	return &naive{config: c, learned: l, order: c.sweepOrder()}, nil
}

func (n *naive) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	return n.retrieve(dst, query, nil)
}

func (n *naive) retrieve(dst, query impls.Word, watch func(Step)) (impls.Outcome, error) {
	if err := n.shape.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	state, outcome := n.settle(Encode(n.shape, query), watch)
	copy(dst, n.decode(state))
	if outcome == impls.Found && slices.Contains(dst, impls.Erased) {
		return impls.Undecodable, nil
	}
	return outcome, nil
}

// settle takes steps until the state is that of one or two steps before. Above temperature 0, no state is final.
func (n *naive) settle(start State, watch func(Step)) (State, impls.Outcome) {
	var last, beforeLast State
	state, noise := start, newNoise(n.Seed)
	n.show(state, watch)
	for range n.steps() {
		beforeLast, last = last, state
		if n.Async {
			state = n.sweep(last, start, &noise)
		} else {
			state = n.step(last, start, &noise)
		}
		n.show(state, watch)
		if n.Temperature == 0 && slices.Equal(state, last) {
			return state, impls.Found
		}
		if n.Temperature == 0 && slices.Equal(state, beforeLast) {
			return state, impls.Cycle
		}
	}
	return state, impls.Capped
}

// step updates all the neurons at once.
func (n *naive) step(state, start State, noise *noise) State {
	next, field := slices.Clone(state), n.learned.fields(state)
	for i := range next {
		if !n.clamped(start, i) {
			next[i] = n.activation(field(i), noise)
		}
	}
	return next
}

// sweep updates one neuron at a time, and each sees the changes before it.
func (n *naive) sweep(state, start State, noise *noise) State {
	state = slices.Clone(state)
	field := n.learned.fields(state)
	for _, i := range n.order {
		if n.clamped(start, i) {
			continue
		}
		value := n.activation(field(i), noise)
		if value != state[i] {
			state[i] = value
			field = n.learned.fields(state)
		}
	}
	return state
}

func (n *naive) clamped(start State, i int) bool { return n.Clamp && start[i] != 0 }

// activation is sign(h), with sign(0) = +1. Above temperature 0, it is +1 with probability ½(1 + tanh(h/(N·T))).
func (n *naive) activation(h float64, noise *noise) int8 {
	fires := h >= 0
	if n.Temperature > 0 {
		fires = noise.draw() < (1+math.Tanh(h/(float64(n.neurons)*n.Temperature)))/2
	}
	if fires {
		return +1
	}
	return -1
}

// A State has +1, -1 or 0 for each neuron.
type State []int8

// Encode returns the state that stands for a word or a query of the shape.
func Encode(shape impls.Shape, word impls.Word) State {
	width := shape.SymbolBits()
	state := make(State, len(word)*width)
	for position, symbol := range word {
		for bit := 0; bit < width && symbol != impls.Erased; bit++ {
			state[position*width+bit] = int8(symbol>>(width-1-bit)&1)*2 - 1
		}
	}
	return state
}

// dot returns the overlap Σᵢ aᵢbᵢ, not normalised.
func dot(a, b State) (sum int) {
	for i, value := range a {
		sum += int(value * b[i])
	}
	return sum
}

// decode erases each symbol that has a neuron at 0, or is outside the alphabet.
func (n *naive) decode(state State) impls.Word {
	word, width := make(impls.Word, n.shape.Length), n.shape.SymbolBits()
	for position := range word {
		neurons, symbol := state[position*width:][:width], 0
		for _, value := range neurons {
			symbol = 2*symbol + int(value+1)/2
		}
		word[position] = impls.Symbol(symbol)
		if symbol >= n.shape.Alphabet || slices.Contains(neurons, 0) {
			word[position] = impls.Erased
		}
	}
	return word
}

func (n *naive) show(state State, watch func(Step)) {
	if watch != nil {
		watch(Step{State: state, Word: n.decode(state), Energy: n.learned.energy(state)})
	}
}

func (n *naive) weights() (weights, bool) {
	w, ok := n.learned.(weights)
	return w, ok
}

func (n *naive) Bytes() int { return int(unsafe.Sizeof(*n)) + heap.Of(n.order) + n.learned.bytes() }
