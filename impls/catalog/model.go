package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
)

// A Model is a described model whose options are chosen.
type Model struct {
	Name   string // without the options
	Traits describe.Traits
	Impls  []Impl // the Reference first

	// Bits returns the model's size by formula. Entropy is that of the set, in bits.
	Bits func(size describe.Size, entropy float64) float64

	// These are as in a [describe.Model], and may be nil.
	Neurons  func(describe.Size) float64
	Capacity func(describe.Task) (words float64, law string)

	spelling string
}

// An Impl is one implementation of a Model.
type Impl struct {
	Name  string
	Cost  func(describe.Size) describe.Cost
	Added bool // by RegisterImpl, so its cost is only a guess

	build func(*impls.Set, ...impls.Option) (impls.Memory, error)
}

// With returns a described model with options that are valid.
func With[O any](d describe.Model[O], o O) Model {
	m := Model{
		Name:     d.Name,
		Traits:   d.Traits(o),
		Bits:     func(size describe.Size, entropy float64) float64 { return d.Bits(o, size, entropy) },
		spelling: d.Format(o),
	}
	if d.Neurons != nil {
		m.Neurons = func(size describe.Size) float64 { return d.Neurons(o, size) }
	}
	if d.Capacity != nil {
		m.Capacity = func(task describe.Task) (float64, string) { return d.Capacity(o, task) }
	}
	for _, impl := range d.Impls {
		m.Impls = append(m.Impls, Impl{
			Name: impl.Name,
			Cost: func(size describe.Size) describe.Cost { return impl.Cost(o, size) },
			build: func(set *impls.Set, options ...impls.Option) (impls.Memory, error) {
				if alphabet := set.Shape().Alphabet; d.Traits(o).Binary && alphabet != 2 {
					return nil, fmt.Errorf("%w: %s stores binary words, and these have an alphabet of %d", impls.ErrUnsupported, d.Name, alphabet)
				}
				return impl.Build(set, o, options...)
			},
		})
	}
	m.Impls = append(m.Impls, addedTo(m.spelling)...)
	return m
}

// OptionsOf returns the options of m, and whether m is the model that d describes.
func OptionsOf[O any](d describe.Model[O], m Model) (O, bool) {
	o, err := parseOptions(d, m.spelling)
	return o, err == nil
}

func parseOptions[O any](d describe.Model[O], model string) (o O, err error) {
	name, list, hasOptions := strings.Cut(model, ":")
	if name != d.Name {
		return o, fmt.Errorf("%s is not %s", name, d.Name)
	}
	if hasOptions {
		return d.Parse(list)
	}
	return o, nil
}

// String writes the model with its options sorted and its defaults left out, so
// that equal models are equal strings.
func (m Model) String() string { return cmp.Or(m.spelling, m.Name) }

// Reference returns the implementation that the others must agree with.
func (m Model) Reference() Impl { return m.Impls[0] }

// Impl returns the implementation of a name. The error for one that does not exist lists those that do.
func (m Model) Impl(name string) (Impl, error) {
	names := m.names()
	index := slices.Index(names, name)
	if index < 0 {
		return Impl{}, fmt.Errorf("%s has no implementation %q: choose from %s", m.Name, name, strings.Join(names, ", "))
	}
	return m.Impls[index], nil
}

func (m Model) names() (names []string) {
	for _, impl := range m.Impls {
		names = append(names, impl.Name)
	}
	return names
}

// ByCost returns the implementations that are not Added, by the time that each is likely
// to take to store a set and then answer so many queries in one batch.
func (m Model) ByCost(size describe.Size, queries int) []Impl {
	sorted := slices.DeleteFunc(slices.Clone(m.Impls), func(impl Impl) bool { return impl.Added })
	slices.SortStableFunc(sorted, func(a, b Impl) int { return cmp.Compare(a.Cost(size).Total(queries), b.Cost(size).Total(queries)) })
	return sorted
}

// Builder returns the implementation's builder, within the budgets of options.
func (i Impl) Builder(options ...impls.Option) impls.Builder {
	return func(set *impls.Set) (impls.Memory, error) { return i.build(set, options...) }
}
