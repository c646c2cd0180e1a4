// Package catalog lists every model and implementation, and finds them by name.
//
// A model is written name[:key=value,...], such as "ml" or
// "gbnn:rule=sum-of-sum,gamma=2". Laws, benchmarks, reports and the command all
// draw on this list, so a new implementation needs only its line here.
package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/gbnn"
	"github.com/mlam/mlam/impls/hopfield"
	"github.com/mlam/mlam/impls/ml"
	"github.com/mlam/mlam/impls/nearest"
)

// Reference is the implementation that every model has, and that the others must agree with.
const Reference = "naive"

type entry struct {
	model, impl string
	build       constructor
}

var entries = []entry{
	{"ml", Reference, plain(ml.NewNaive)},
	{"ml", "bitpacked", plain(ml.NewBitpacked)},
	{"ml", "parallel", plain(ml.NewParallel)},
	{"ml", "trie", plain(ml.NewTrie)},
	{"ml", "tba", plain(ml.NewTBA)},
	{"ml", "index", plain(ml.NewIndex)},
	{"ml", "compact", plain(ml.NewCompact)},
	{"nearest", Reference, plain(nearest.NewNaive)},
	{"nearest", "bitpacked", plain(nearest.NewBitpacked)},
	{"nearest", "parallel", plain(nearest.NewParallel)},
	{"nearest", "trie", plain(nearest.NewTrie)},
	{"nearest", "index", plain(nearest.NewIndex)},
	{"hopfield", Reference, with(hopfieldOptions, hopfield.NewNaive)},
	{"hopfield", "bitpacked", with(hopfieldOptions, hopfield.NewBitpacked)},
	{"hopfield", "parallel", with(hopfieldOptions, hopfield.NewParallel)},
	{"gbnn", Reference, with(gbnnOptions, gbnn.NewNaive)},
	{"gbnn", "bitpacked", with(gbnnOptions, gbnn.NewBitpacked)},
	{"gbnn", "parallel", with(gbnnOptions, gbnn.NewParallel)},
}

// Builder returns the builder of one implementation of a model. The error for a
// name that does not exist lists those that do.
func Builder(model, impl string, options ...impls.Option) (impls.Builder, error) {
	m, err := Parse(model)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		if e.model == m.Name && e.impl == impl {
			return func(set *impls.Set) (impls.Memory, error) { return e.build(set, m, options) }, nil
		}
	}
	return nil, fmt.Errorf("%s has no implementation %q: choose from %s", m.Name, impl, strings.Join(Names(model), ", "))
}

// Names returns the implementations of a model, Reference first. Each serves all
// of the model's options. It returns nil if Parse refuses the model.
func Names(model string) (names []string) {
	m, err := Parse(model)
	for _, e := range entries {
		if err == nil && e.model == m.Name {
			names = append(names, e.impl)
		}
	}
	return names
}

// Models returns the names of the models.
func Models() (models []string) {
	for _, e := range entries {
		models = append(models, e.model)
	}
	return slices.Compact(models)
}

// Variants returns each model once for each of its rules.
func Variants() []string {
	return []string{
		"ml", "nearest",
		"hopfield", "hopfield:rule=storkey", "hopfield:rule=projection", "hopfield:rule=dense", "hopfield:degree=exp,rule=dense",
		"gbnn", "gbnn:rule=sum-of-sum", "gbnn:rule=clique",
	}
}

// Quickest returns the implementation that is likely to take the least time to
// store set and then answer so many queries in one batch.
func Quickest(model string, set *impls.Set, queries int) string {
	// Packing a set costs about as much as a few plain scans, and indexing it as thousands of packed ones.
	const worthPacking, worthIndexing, worthSplitting = 4, 2000, 64
	name, _, _ := strings.Cut(model, ":")
	keepsWords := slices.Contains(Names(model), "index")
	switch {
	case keepsWords && queries < worthPacking:
		return Reference
	case keepsWords && set.Len() >= worthIndexing && (queries >= worthIndexing || name == "nearest" && queries >= worthIndexing/4):
		return "index"
	case queries >= worthSplitting:
		return "parallel"
	}
	return "bitpacked"
}

type constructor func(*impls.Set, Model, []impls.Option) (impls.Memory, error)

func hopfieldOptions(m Model) hopfield.Options { return m.Hopfield }
func gbnnOptions(m Model) gbnn.Options         { return m.GBNN }

func plain[M impls.Memory](build func(*impls.Set, ...impls.Option) (M, error)) constructor {
	return func(set *impls.Set, _ Model, options []impls.Option) (impls.Memory, error) {
		return memory(build(set, options...))
	}
}

func with[O hopfield.Options | gbnn.Options, M impls.Memory](choose func(Model) O, build func(*impls.Set, O, ...impls.Option) (M, error)) constructor {
	return func(set *impls.Set, m Model, options []impls.Option) (impls.Memory, error) {
		return memory(build(set, choose(m), options...))
	}
}

// memory keeps a nil pointer from becoming a Memory that is not nil.
func memory[M impls.Memory](m M, err error) (impls.Memory, error) {
	if err != nil {
		return nil, err
	}
	return m, nil
}
