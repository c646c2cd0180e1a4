// Package bench times associative memories with go test -bench.
//
// Its own benchmarks run every implementation in the catalog over the matrix of
// package workload. [Run] puts anyone's memory beside them.
package bench

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/mlam/mlam/bench/workload"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

// An Option changes what Run runs.
type Option func(*runOptions)

type runOptions struct {
	name string
	sets []*impls.Set
}

// Sets replaces the standard matrix by the caller's sets, shown as set=name.
// They must differ in shape or size.
func Sets(name string, sets ...*impls.Set) Option {
	return func(o *runOptions) { o.name, o.sets = name, sets }
}

// Run times the memory that build makes, as impl=name, beside the catalog's
// implementations of model, and reports its wrong answers. The rows are those of
// the model in the standard matrix, under b's name and then Retrieve, Batch or
// Store. A set that build refuses with impls.ErrUnsupported or
// impls.ErrTooLarge is skipped.
func Run(b *testing.B, model, name string, build impls.Builder, options ...Option) {
	b.Helper()
	run(b, model, []Guest{{Name: name, Build: build}}, options)
}

// RunModel is Run on the catalog's implementations alone, as for a model that the caller has registered.
func RunModel(b *testing.B, model string, options ...Option) {
	b.Helper()
	run(b, model, nil, options)
}

func run(b *testing.B, model string, guests []Guest, options []Option) {
	b.Helper()
	var o runOptions
	for _, option := range options {
		option(&o)
	}
	parsed, err := catalog.Parse(model)
	if err != nil {
		b.Fatal(err)
	}
	matrix := workload.For(o.name, o.sets, parsed.String())
	if o.sets == nil {
		matrix, err = standardFor(parsed)
		if err != nil {
			b.Fatal(err)
		}
	}
	for i := range guests {
		guests[i].Model = parsed.String()
	}
	suite := Suite{Workloads: matrix, Guests: guests}
	suite.run(b, "Retrieve/", retrieveRows)
	suite.run(b, "Batch/", batchRows)
	suite.run(b, "Store/", storeRows)
}

// standard returns the matrix that the variables MLAM_BENCH and MLAM_WORDS choose.
func standard() ([]workload.Workload, error) {
	size, words := cmp.Or(os.Getenv("MLAM_BENCH"), "quick"), os.Getenv("MLAM_WORDS")
	switch {
	case size != "quick" && size != "all":
		return nil, fmt.Errorf("MLAM_BENCH is %q, want quick or all", size)
	case words != "":
		name, sets, err := readWords(words)
		if size == "quick" && len(sets) > 1 {
			sets = []*impls.Set{slices.MaxFunc(sets, func(a, b *impls.Set) int { return cmp.Compare(a.Len(), b.Len()) })}
			printCommonest()
		}
		return workload.For(name, sets), err
	case size == "all":
		return workload.Full(), nil
	}
	return workload.Quick(), nil
}

// standardFor returns the rows of the model's name, with the model's options.
func standardFor(model catalog.Model) ([]workload.Workload, error) {
	matrix, err := standard()
	matrix = slices.DeleteFunc(matrix, func(w workload.Workload) bool { return w.Model != model.Name })
	for i := range matrix {
		matrix[i].Model = model.String()
	}
	return matrix, err
}
