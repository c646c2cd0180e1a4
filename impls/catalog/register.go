package catalog

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
)

// An entry is a description without its type of options.
type entry struct {
	name     string
	variants []string
	parse    func(model string) (Model, error)
}

var registry struct {
	sync.Mutex
	entries []entry           // only ever appended to, so a copy of the slice can be read without the lock
	added   map[string][]Impl // by the model's spelling
}

func registered() []entry {
	registry.Lock()
	defer registry.Unlock()
	return registry.entries
}

func addedTo(model string) []Impl {
	registry.Lock()
	defer registry.Unlock()
	return registry.added[model]
}

// Register adds a model. Call it from an init function: it panics, naming the
// cause, if the name is taken or the description is incomplete.
func Register[O any](d describe.Model[O]) {
	e, err := newEntry(d)
	if err != nil {
		panic(fmt.Sprintf("catalog.Register: model %q: %v", d.Name, err))
	}
	registry.Lock()
	defer registry.Unlock()
	registry.entries = append(registry.entries, e)
}

func newEntry[O any](d describe.Model[O]) (entry, error) {
	if err := checkName(d.Name, Models()); err != nil {
		return entry{}, err
	}
	if d.Bits == nil || d.Traits == nil {
		return entry{}, errors.New("it needs Bits and Traits")
	}
	if len(d.Impls) == 0 || d.Impls[0].Name != Reference {
		return entry{}, fmt.Errorf("its first implementation must be %q", Reference)
	}
	var names []string
	for _, impl := range d.Impls {
		if err := checkName(impl.Name, names); err != nil {
			return entry{}, err
		}
		if impl.Build == nil || impl.Cost == nil {
			return entry{}, fmt.Errorf("the implementation %s needs Build and Cost", impl.Name)
		}
		names = append(names, impl.Name)
	}
	e := entry{name: d.Name, parse: func(model string) (Model, error) {
		o, err := parseOptions(d, model)
		if err != nil {
			return Model{}, fmt.Errorf("model %q: %w", model, err)
		}
		return With(d, o), nil
	}}
	for _, list := range d.Variants {
		o, err := d.Parse(list)
		if err != nil {
			return entry{}, fmt.Errorf("variant %q: %w", list, err)
		}
		e.variants = append(e.variants, d.Format(o))
	}
	return e, nil
}

// RegisterImpl adds an implementation to a model with exactly the options given, as in "ml" or
// "hopfield:rule=storkey". It must answer as the Reference does, and is used only where all are
// or where it is named. RegisterImpl panics if there is no such model, or if the name is taken.
func RegisterImpl(model, name string, build impls.Builder) {
	m, err := Parse(model)
	if err == nil {
		err = checkName(name, m.names())
	}
	if err == nil && build == nil {
		err = errors.New("the builder is nil")
	}
	if err != nil {
		panic(fmt.Sprintf("catalog.RegisterImpl: %s of %s: %v", name, model, err))
	}
	impl := Impl{
		Name:  name,
		Added: true,
		Cost: func(size describe.Size) describe.Cost {
			cost := m.Reference().Cost(size)
			cost.Bytes = 0
			return cost
		},
		build: func(set *impls.Set, _ ...impls.Option) (impls.Memory, error) { return build(set) },
	}
	registry.Lock()
	defer registry.Unlock()
	if registry.added == nil {
		registry.added = map[string][]Impl{}
	}
	registry.added[m.String()] = append(registry.added[m.String()], impl)
}

// A name stands as it is in flags, file names and the names of benchmarks.
var validName = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z][a-z0-9]*)*$`)

func checkName(name string, taken []string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("the name %q is not made of lower-case words, which may end in digits, joined by hyphens", name)
	}
	if slices.Contains(taken, name) {
		return fmt.Errorf("the name %q is taken", name)
	}
	return nil
}
