package footprint

import (
	"errors"
	"math"
	"testing"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

func TestWhatIsRefusedCouldNotBeBuilt(t *testing.T) {
	for _, size := range []struct{ alphabet, length, count int }{
		{alphabet: 2, length: 300, count: 1}, {alphabet: 2, length: 1024, count: 200}, {alphabet: 2, length: 12, count: 4000},
		{alphabet: 26, length: 8, count: 5000}, {alphabet: 300, length: 3, count: 70}, {alphabet: 3, length: 40, count: 1000},
	} {
		shape := impls.Shape{Alphabet: size.alphabet, Length: size.length}
		set, err := fixtures.Uniform(shape, size.count, 1)
		if err != nil {
			t.Fatal(err)
		}
		for _, model := range catalog.Variants() {
			for _, impl := range catalog.Names(model) {
				m := Memory{Model: model, Impl: impl}
				budget := int64(math.Ceil(m.leastBytes(shape, size.count))) - 1
				build, err := catalog.Builder(model, impl, impls.Budget(budget))
				if err != nil {
					t.Fatal(err)
				}
				_, err = build(set)
				if !impls.IsRefusal(err) || !errors.Is(Admit([]Memory{m}, shape, size.count, budget), impls.ErrTooLarge) {
					t.Errorf("%+v, %+v: with a budget of %d the builder gives %v", m, size, budget, err)
				}
			}
		}
	}
}
