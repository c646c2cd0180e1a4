package workload

import (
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
	const steps, least, most = 1 << 32, 64, 16384
	w.Batch = min(w.affordable(steps, least, most), w.Set.queryCount())
	return stored(w)
}

// Rows are a model's part of the two matrices.
type Rows struct{ Quick, Full []Workload }

var rowsOf = map[string]Rows{}

// Register sets the rows of a model of the catalog, in place of a few general ones. Call it from an init function.
func Register(model string, rows Rows) { rowsOf[model] = rows }

// rows returns those that were registered for a model, or else some that suit any.
func rows(model string) Rows {
	if own, ok := rowsOf[model]; ok {
		return own
	}
	general := []Workload{batched(retrieve(model, Uniform(2, 256, 20), Erase(64))), batched(retrieve(model, english5, Erase(2)))}
	return Rows{Quick: general, Full: general}
}

func within(budget, trieBudget int64, matrix []Workload) []Workload {
	for i := range matrix {
		matrix[i].Options = []impls.Option{impls.Budget(budget), impls.TrieBudget(trieBudget)}
	}
	return matrix
}

// Quick is a few dozen rows that cover every model. Its small budgets keep the
// set-up of each row under 100 ms.
func Quick() (matrix []Workload) {
	const budget, trieBudget = 32 << 20, 8 << 20
	for _, model := range catalog.Models() {
		matrix = append(matrix, rows(model).Quick...)
	}
	return within(budget, trieBudget, matrix)
}

// Full is the whole matrix.
func Full() (matrix []Workload) {
	const budget = 512 << 20
	for _, model := range catalog.Models() {
		matrix = append(matrix, rows(model).Full...)
	}
	return within(budget, impls.DefaultTrieBudget, matrix)
}

// For runs models, or all of the catalog's if there are none, on the caller's
// sets, with a quarter of each word erased.
func For(name string, sets []*impls.Set, models ...string) (matrix []Workload) {
	const budget, trieBudget = 256 << 20, 64 << 20
	if models == nil {
		models = catalog.Models()
	}
	for _, model := range models {
		for _, set := range sets {
			matrix = append(matrix, batched(retrieve(model, Given(name, set), Erase((set.Shape().Length+3)/4))))
		}
	}
	return within(budget, trieBudget, matrix)
}
