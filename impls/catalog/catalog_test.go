package catalog_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/describe"
)

func Example() {
	set, _ := impls.NewSet(impls.Shape{Alphabet: 4, Length: 3}, []impls.Word{{0, 1, 2}, {3, 1, 0}}, nil)
	build, _ := catalog.Builder("gbnn:rule=sum-of-sum,gamma=2", "bitpacked")
	memory, _ := build(set)

	word := impls.Word{3, impls.Erased, impls.Erased}
	outcome, _ := memory.Retrieve(word, word)
	fmt.Println(word, outcome)
	// Output: [3 1 0] found
}

func TestModelsHaveOneSpelling(t *testing.T) {
	for given, want := range map[string]string{
		"hopfield:update=sync,steps=100,self=false,seed=0,rule=hebb": "hopfield",
		"hopfield:rule=storkey,order=rank":                           "hopfield:order=rank,rule=storkey",
		"hopfield:rule=storkey,order=shuffle":                        "hopfield:rule=storkey",
		"hopfield:update=async,seed=7,clamp=true":                    "hopfield:clamp=true,seed=7,update=async",
		"hopfield:rule=dense,degree=3":                               "hopfield:rule=dense",
		"hopfield:rule=dense,degree=exp":                             "hopfield:degree=exp,rule=dense",
		"hopfield:temperature=0.50":                                  "hopfield:temperature=0.5",
		"gbnn:steps=100,rule=sum-of-sum,gamma=2.0":                   "gbnn:gamma=2,rule=sum-of-sum",
		"gbnn:steps=100":                                             "gbnn:steps=100",
	} {
		if m, err := catalog.Parse(given); err != nil || m.String() != want {
			t.Errorf("%s: got %v, %v, want %s", given, m, err, want)
		}
	}
	for _, variant := range catalog.Variants() {
		if m, err := catalog.Parse(variant); err != nil || m.String() != variant {
			t.Errorf("variant %s: got %v, %v", variant, m, err)
		}
	}
}

func TestBadModelsAreRefusedWithTheCause(t *testing.T) {
	for model, want := range map[string]string{
		"":                                    "ml, nearest, hopfield, gbnn",
		"ml:steps=1":                          "ml has no options",
		"gbnn:":                               "gamma, rule, steps",
		"gbnn:rule=max":                       "sum-of-max, sum-of-sum, clique",
		"gbnn:gamma=2":                        "needs rule=sum-of-sum",
		"gbnn:rule=sum-of-sum,gamma=0":        "above 0",
		"gbnn:rule=sum-of-sum,gamma=NaN":      "above 0",
		"gbnn:rule=sum-of-sum,gamma=Inf":      "finite",
		"hopfield:steps=0":                    "1 or more",
		"hopfield:self":                       "false, true",
		"hopfield:self=true,self=false":       "twice",
		"hopfield:degree=4":                   "needs rule=dense",
		"hopfield:rule=dense,degree=1":        "2 to 100",
		"hopfield:rule=dense,degree=-1":       "2 to 100",
		"hopfield:rule=dense,degree=101":      "2 to 100",
		"hopfield:rule=dense,self=true":       "neither self nor temperature",
		"hopfield:temperature=-1":             "0 or more",
		"hopfield:order=rank":                 "order needs rule=storkey",
		"hopfield:order=rank,rule=projection": "order needs rule=storkey",
		"hopfield:order=up,rule=storkey":      "shuffle, rank",
		"hopfield:seed=99999999999999999999":  "whole number",
	} {
		if _, err := catalog.Builder(model, catalog.Reference); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", model, err, want)
		}
		if names := catalog.Names(model); names != nil {
			t.Errorf("%q has implementations %v", model, names)
		}
	}
}

func TestQuickestIsAnImplementation(t *testing.T) {
	set := uniform(t, 256, 4, 3000)
	for _, model := range catalog.Variants() {
		for queries := 1; queries < 1e7; queries *= 3 {
			if impl := catalog.Quickest(model, set, queries); !slices.Contains(catalog.Names(model), impl) {
				t.Errorf("%s, %d queries: %q", model, queries, impl)
			}
		}
	}
}

func TestEveryBuilderKeepsToItsBudget(t *testing.T) {
	set := uniform(t, 2, 20, 2000) // binary, which every model takes
	eachBuilder(t, func(t *testing.T, build impls.Builder) {
		memory, err := build(set)
		if memory != nil || !errors.Is(err, impls.ErrTooLarge) || !strings.Contains(err.Error(), "the budget is 100 bytes") {
			t.Errorf("got %v, %v", memory, err)
		}
	}, impls.Budget(100))
}

func uniform(t *testing.T, alphabet, length, count int) *impls.Set {
	t.Helper()
	set, err := fixtures.Uniform(impls.Shape{Alphabet: alphabet, Length: length}, count, 1)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// eachBuilder tests every implementation. Its builder declines a set that fits the budget but would take seconds to store.
func eachBuilder(t *testing.T, test func(*testing.T, impls.Builder), options ...impls.Option) {
	const maxStoreSteps = 8e8
	others := []string{"hopfield:update=async", "hopfield:steps=3,temperature=1", "hopfield:epochs=3,rule=perceptron"}
	for _, model := range append(catalog.Variants(), others...) {
		m, err := catalog.Parse(model)
		if err != nil {
			t.Fatal(err)
		}
		for _, impl := range m.Impls {
			build := func(set *impls.Set) (impls.Memory, error) {
				cost := impl.Cost(describe.SizeOf(set.Shape(), set.Len()))
				if cost.Store > maxStoreSteps && cost.Bytes <= float64(impls.NewLimits(options...).Budget) {
					return nil, fmt.Errorf("%w: it takes too long to store", impls.ErrUnsupported)
				}
				return impl.Builder(options...)(set)
			}
			t.Run(model+"/"+impl.Name, func(t *testing.T) { test(t, build) })
		}
	}
}
