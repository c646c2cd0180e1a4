package workload

import (
	"slices"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

var (
	english4 = english(4, 2442)
	english5 = english(5, 4667)
	english8 = english(8, 10500)
	glyphs   = images("glyphs", fixtures.GlyphWidth*fixtures.GlyphHeight, 94, fixtures.Glyphs)
	digits   = images("digits", fixtures.DigitSide*fixtures.DigitSide, 1750, fixtures.Digits)
)

func retrieve(model string, set Source, queries ...Query) Workload {
	return Workload{Model: model, Set: set, Queries: queries}
}

func stored(w Workload) Workload {
	w.Store = true
	return w
}

func batched(w Workload) Workload {
	w.Batch = min(w.affordable(1<<32, 64, 16384), w.Set.queryCount())
	return stored(w)
}

func within(budget, trieBudget int64, matrix []Workload) []Workload {
	for i := range matrix {
		matrix[i].Options = []impls.Option{impls.Budget(budget), impls.TrieBudget(trieBudget)}
	}
	return matrix
}

// Quick is a few dozen rows that cover every model. Its small budgets keep the
// set-up of each row under 100 ms.
func Quick() []Workload {
	return within(32<<20, 8<<20, []Workload{
		retrieve("ml", Uniform(256, 4, 10_000), Erase(2)),
		retrieve("ml", Uniform(256, 8, 10_000), Erase(4)),
		retrieve("ml", Uniform(256, 8, 100_000), Erase(4)),
		batched(retrieve("ml", english5, Erase(2))),
		retrieve("nearest", Uniform(2, 256, 5_000), Flip(26)),
		stored(retrieve("nearest", english5, Flip(1))),
		retrieve("hopfield", Uniform(2, 512, 50), Erase(128)),
		stored(retrieve("hopfield", glyphs, Erase(23))),
		retrieve("gbnn", Uniform(256, 8, 15_000), Erase(4)),
		batched(retrieve("gbnn", english5, Erase(2))),
	})
}

// Full is the whole matrix.
func Full() []Workload {
	lecture := Uniform(2, 1024, 100)
	return within(512<<20, impls.DefaultTrieBudget, slices.Concat(Words(), []Workload{
		stored(retrieve("ml", Uniform(256, 4, 1_000), Erase(2))),
		stored(retrieve("ml", Uniform(64, 10, 2_000), Erase(1))),
		stored(retrieve("ml", Uniform(256, 8, 1_000), Erase(4))),
		stored(retrieve("ml", english4, Erase(1))),
		batched(retrieve("ml", english5, Erase(2), Miss(1))),
		retrieve("ml", theorem6(64, 64), Erase(1)),
		retrieve("ml", theorem6(256, 256), Erase(1)),
		retrieve("ml", theorem6(1024, 1024), Erase(1)),
		retrieve("ml", theorem6(4096, 4096), Erase(1)),
		retrieve("ml", theorem6(256, 5_000), Erase(1)),

		stored(retrieve("nearest", Uniform(2, 256, 1_000), Flip(26))),
		stored(retrieve("nearest", Uniform(2, 256, 10_000), Flip(26))),
		batched(retrieve("nearest", Uniform(2, 256, 100_000), Flip(26), Flip(100), Erase(64))),
		stored(retrieve("nearest", Uniform(256, 8, 1_000_000), Flip(2))),
		stored(retrieve("nearest", english8, Flip(1), Erase(3))),
		stored(retrieve("nearest", digits, Flip(6))),

		stored(retrieve("hopfield", Uniform(256, 4, 6), Erase(2))),
		stored(retrieve("hopfield", Uniform(2, 256, 25), Erase(64))),
		batched(retrieve("hopfield", lecture, Erase(256), Flip(102))),
		stored(retrieve("hopfield", Uniform(2, 256, 5_000), Erase(64))),
		stored(retrieve("hopfield", english8, Erase(2))),
		stored(retrieve("hopfield", digits, Erase(16))),
		retrieve("hopfield:update=async", lecture, Erase(256)),
		stored(retrieve("hopfield:rule=storkey", Uniform(2, 1024, 200), Erase(256))),
		stored(retrieve("hopfield:rule=projection", Uniform(2, 1024, 200), Erase(256))),
		stored(retrieve("hopfield:rule=projection", glyphs, Erase(23))),
		stored(retrieve("hopfield:rule=dense", lecture, Erase(256))),
		stored(retrieve("hopfield:rule=dense", Uniform(2, 1024, 200), Erase(256))),
		stored(retrieve("hopfield:degree=exp,rule=dense", digits, Erase(16))),
		retrieve("hopfield:steps=10,temperature=0.3", lecture, Erase(256)),

		stored(retrieve("gbnn", Uniform(256, 4, 2_000), Erase(2))),
		stored(retrieve("gbnn", Uniform(64, 10, 2_000), Erase(1))),
		batched(retrieve("gbnn", Uniform(256, 8, 15_000), Erase(4), Miss(4))),
		stored(retrieve("gbnn", Uniform(512, 16, 50_000), Erase(7))),
		stored(retrieve("gbnn", english8, Erase(2))),
		stored(retrieve("gbnn:rule=sum-of-sum", Uniform(256, 8, 15_000), Erase(4))),
		retrieve("gbnn:rule=sum-of-sum", Uniform(512, 16, 50_000), Erase(7)),
		retrieve("gbnn:rule=clique", Uniform(128, 8, 5_000), Erase(6)),
	}))
}

// Words is the part of Full in which ml holds 10,000 words or more.
func Words() []Workload {
	return []Workload{
		batched(retrieve("ml", Uniform(256, 4, 65_536), Erase(2), Erase(1))),
		stored(retrieve("ml", Uniform(256, 4, 1_000_000), Erase(2))),
		stored(retrieve("ml", Uniform(64, 10, 100_000), Erase(5))),
		stored(retrieve("ml", Uniform(256, 12, 40_000), Erase(1), Erase(6))),
		stored(retrieve("ml", Uniform(256, 8, 10_000), Erase(4))),
		stored(retrieve("ml", Uniform(256, 8, 100_000), Erase(4))),
		batched(retrieve("ml", Uniform(256, 8, 1_000_000), Erase(4), Erase(6), Miss(4))),
		stored(retrieve("ml", Uniform(2, 64, 100_000), Erase(32), Miss(32))),
		stored(retrieve("ml", Uniform(2, 256, 100_000), Erase(128))),
		stored(retrieve("ml", Uniform(2, 1024, 10_000), Erase(512), Miss(512))),
		stored(retrieve("ml", skewed(256, 8, 100_000), Erase(4), Miss(4))),
		batched(retrieve("ml", english8, Erase(3), Miss(3))),
	}
}

// For runs models, or all of the catalog's if there are none, on the caller's
// sets, with a quarter of each word erased.
func For(name string, sets []*impls.Set, models ...string) (matrix []Workload) {
	if models == nil {
		models = catalog.Models()
	}
	for _, model := range models {
		for _, set := range sets {
			matrix = append(matrix, batched(retrieve(model, Given(name, set), Erase((set.Shape().Length+3)/4))))
		}
	}
	return within(256<<20, 64<<20, matrix)
}
