// Package describe is how a model says what it is. Its package exports one [Model],
// package catalog collects these, and laws, benchmarks and the command ask them.
package describe

import (
	"math/bits"
	"unsafe"

	"github.com/mlam/mlam/impls"
)

// Reference names the implementation that every model has, and that the others must agree with.
const Reference = "naive"

// A Model is all that other packages know of one kind of memory. O holds its
// options, and the zero O must be the defaults.
type Model[O any] struct {
	Name string // of lower-case letters, digits and hyphens

	Options  func(*O) []Option // how each field of O is written; nil if there is none
	Validate func(O) error     // refuses options that do not go together; may be nil
	Variants []string          // the lists of options, such as "rule=storkey", that make a memory of another kind

	Impls []Impl[O] // the first is the Reference

	// Bits returns the model's size by formula. Entropy is that of the set, in bits.
	Bits   func(o O, size Size, entropy float64) float64
	Traits func(O) Traits

	// Neurons returns how many a network has. It is nil for other models.
	Neurons func(O, Size) float64

	// Capacity returns the words that the model holds by a known law, and that law's name, which is empty
	// where there is none. It may be nil. A model that KeepsWords has equation (2) wherever it names no other.
	Capacity func(O, Task) (words float64, law string)
}

// A Task is the setting of a capacity: uniform random words, sent with so many symbols erased and flipped.
type Task struct {
	impls.Shape
	Erased, Flipped int
	Target          float64 // the mean word error
}

// NoOptions is the O of a model that has none.
type NoOptions struct{}

// An Impl is one implementation. It serves all of its model's options.
type Impl[O any] struct {
	Name  string
	Build Constructor[O]
	Cost  func(O, Size) Cost
}

// A Constructor stores a set in a new memory, as an [impls.Builder] does.
type Constructor[O any] func(*impls.Set, O, ...impls.Option) (impls.Memory, error)

// Typed returns the Constructor that calls one with a concrete result.
func Typed[O any, M impls.Memory](build func(*impls.Set, O, ...impls.Option) (M, error)) Constructor[O] {
	return func(set *impls.Set, o O, limits ...impls.Option) (impls.Memory, error) {
		memory, err := build(set, o, limits...)
		if err != nil {
			return nil, err // a nil pointer would make a Memory that is not nil
		}
		return memory, nil
	}
}

// Plain is Typed for a model without options.
func Plain[M impls.Memory](build func(*impls.Set, ...impls.Option) (M, error)) Constructor[NoOptions] {
	return Typed(func(set *impls.Set, _ NoOptions, limits ...impls.Option) (M, error) { return build(set, limits...) })
}

// Traits are what holds of a model's answers, whatever the implementation.
type Traits struct {
	KeepsWords bool // an answer that is Found is always a stored word
	Corrects   bool // an answer may differ from the query in a symbol that the query shows
	Binary     bool // it stores only words over an alphabet of 2
	Noisy      bool // an answer depends on seeded noise, so even all queries together are only a sample
}

// A Size is the paper's A, n and m. They are real numbers because products of them can pass any integer.
type Size struct{ Alphabet, Length, Count float64 }

// SizeOf returns the Size of so many words of a shape.
func SizeOf(shape impls.Shape, count int) Size {
	return Size{Alphabet: float64(shape.Alphabet), Length: float64(shape.Length), Count: float64(count)}
}

// Symbols returns m·n.
func (s Size) Symbols() float64 { return s.Count * s.Length }

// WordBits returns n·⌈log₂A⌉.
func (s Size) WordBits() float64 {
	return s.Length * float64(bits.Len64(uint64(s.Alphabet)-1))
}

// SetBytes returns what the symbols of an [impls.Set] take.
func (s Size) SetBytes() float64 { return float64(unsafe.Sizeof(impls.Erased)) * s.Symbols() }

// Pairs returns C(count, 2): the number of weights among so many neurons.
func Pairs(count float64) float64 { return count * (count - 1) / 2 }

// A Cost is a hint, worked out and never timed, so that every machine makes the same choices by it.
// It sizes the cases of laws and benchmarks, and picks an implementation for a job. A factor of 3 is close enough.
type Cost struct {
	Store float64 // steps of about a nanosecond, to build the memory
	Query float64 // such steps, to answer a query of a batch

	// Bytes is never more than the builder asks of its budget, so that a job can be refused before its words are read.
	Bytes float64

	Parallel bool // Query counts on more than one core, which a caller that keeps all of them busy cannot give
}

// Total returns the steps to build the memory and answer so many queries.
func (c Cost) Total(queries int) float64 { return c.Store + float64(queries)*c.Query }
