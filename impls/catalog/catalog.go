// Package catalog collects the models, ours and anyone's, and finds them by name.
//
// A model is written name[:key=value,...], such as "ml" or "gbnn:rule=sum-of-sum,gamma=2".
// Laws, benchmarks, reports and the command all ask the catalog, so a model that is
// registered has all of them.
package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/gbnn"
	"github.com/mlam/mlam/impls/hopfield"
	"github.com/mlam/mlam/impls/ml"
	"github.com/mlam/mlam/impls/modern"
	"github.com/mlam/mlam/impls/nearest"
	"github.com/mlam/mlam/impls/potts"
	"github.com/mlam/mlam/impls/sdm"
)

func init() {
	Register(ml.Model)
	Register(nearest.Model)
	Register(hopfield.Model)
	Register(gbnn.Model)
	Register(potts.Model)
	Register(potts.SparseModel)
	Register(modern.Model)
	Register(sdm.Model)
}

// Reference is the implementation that every model has, and that the others must agree with.
const Reference = describe.Reference

// Parse reads name[:key=value,...]. The error for a name, key or value that does
// not exist lists those that do.
func Parse(model string) (Model, error) {
	name, _, _ := strings.Cut(model, ":")
	for _, e := range registered() {
		if e.name == name {
			return e.parse(model)
		}
	}
	return Model{}, fmt.Errorf("unknown model %q: choose from %s", name, strings.Join(Models(), ", "))
}

// Builder returns the builder of one implementation of a model. The error for a
// name that does not exist lists those that do.
func Builder(model, impl string, options ...impls.Option) (impls.Builder, error) {
	m, err := Parse(model)
	if err != nil {
		return nil, err
	}
	i, err := m.Impl(impl)
	if err != nil {
		return nil, err
	}
	return i.Builder(options...), nil
}

// Names returns the implementations of a model, Reference first. It returns nil if Parse refuses the model.
func Names(model string) []string {
	m, _ := Parse(model)
	return m.names()
}

// Models returns the names of the models.
func Models() (names []string) {
	for _, e := range registered() {
		names = append(names, e.name)
	}
	return names
}

// Variants returns each model, and after it those of its options that make a memory of another kind.
func Variants() (variants []string) {
	for _, e := range registered() {
		variants = slices.Concat(variants, []string{e.name}, e.variants)
	}
	return variants
}

// Quickest returns the implementation that is likely to take the least time to store
// set and then answer so many queries in one batch. It returns "" if Parse refuses the model.
func Quickest(model string, set *impls.Set, queries int) string {
	m, err := Parse(model)
	if err != nil {
		return ""
	}
	return m.ByCost(describe.SizeOf(set.Shape(), set.Len()), queries)[0].Name
}
