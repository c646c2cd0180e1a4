package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

const bestTitle = "Fastest and smallest"

// timedImpls returns the entries that have a time and name an implementation.
func (w *workload) timedImpls() []*entry {
	return slices.DeleteFunc(slices.Clone(w.entries), func(e *entry) bool { return e.impl == "" || !e.timed() })
}

// fastest returns nil if no implementation is timed.
func (w *workload) fastest() *entry { return least(w.timedImpls(), (*entry).time) }

// smallest returns nil if no implementation has a size.
func (w *workload) smallest() *entry {
	sized := slices.DeleteFunc(w.timedImpls(), func(e *entry) bool { return !e.sized() })
	return least(sized, func(e *entry) float64 { return *e.bytes })
}

// rivalOf returns one of the other implementations: the reference, or else the fastest. It is nil if there is none.
func (w *workload) rivalOf(fastest *entry) *entry {
	others := slices.DeleteFunc(w.timedImpls(), func(e *entry) bool { return e == fastest })
	return least(preferably(others, func(e *entry) bool { return e.impl == catalog.Reference }), (*entry).time)
}

func least(entries []*entry, by func(*entry) float64) *entry {
	if len(entries) == 0 {
		return nil
	}
	return slices.MinFunc(entries, func(a, b *entry) int { return cmp.Compare(by(a), by(b)) })
}

// errsMore reports whether an entry gave more wrong answers than the baseline.
func (w *workload) errsMore(e *entry) bool {
	if e == nil {
		return false
	}
	own, usual := e.median(benchfile.WrongAnswers), w.baseline.median(benchfile.WrongAnswers)
	return own != nil && usual != nil && *own > *usual
}

// summarized returns the workloads that have a fastest implementation. It leaves out storing, unless a model has nothing else.
func (r *Report) summarized() (workloads []*workload) {
	for _, model := range r.models() {
		timed := slices.DeleteFunc(model, func(w *workload) bool { return w.fastest() == nil })
		workloads = append(workloads, preferably(timed, func(w *workload) bool { return w.operation() != storeOperation })...)
	}
	return workloads
}

// preferably returns the items that are wanted, or all if none is.
func preferably[Item any](items []Item, wanted func(Item) bool) []Item {
	if !slices.ContainsFunc(items, wanted) {
		return items
	}
	return slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return !wanted(item) })
}

// best returns a table and a plot for each model.
func (r *Report) best() (sections []section) {
	for _, workloads := range table.GroupBy(r.summarized(), (*workload).modelName) {
		name := workloads[0].modelName()
		figures := []picture{r.modelPlot(workloads)}
		sections = append(sections, section{Title: cmp.Or(name, "Benchmarks"), Table: r.bestTable(workloads, name), Figures: figures})
	}
	return sections
}

// bestTable has a row a workload, under the label of its model unless a heading implies that.
func (r *Report) bestTable(workloads []*workload, implied string) *grouped {
	var groups []group
	for _, alike := range table.GroupBy(workloads, func(w *workload) string { return w.model }) {
		block := group{Label: alike[0].model}
		if block.Label == implied && len(groups) == 0 {
			block.Label = ""
		}
		for _, w := range alike {
			block.Rows = append(block.Rows, row{Name: r.subject(w, w.name, retrieveOperation), Cells: w.bestCells()})
		}
		groups = append(groups, block)
	}
	return newGrouped("model", "workload", groups)
}

func (w *workload) bestCells() []cell {
	named := func(header string, e *entry) cell {
		if w.errsMore(e) {
			return cell{header: header, Text: e.impl + "*"}
		}
		return cell{header: header, Text: e.impl}
	}
	fastest := w.fastest()
	speedup := cell{header: "speed-up"}
	if rival := w.rivalOf(fastest); rival != nil {
		speedup.figure, speedup.Text = new(fastest.speedupOver(rival).Center), "×"
	}
	cells := []cell{named("fastest", fastest), figureCell("time", new(fastest.time()), benchfile.Time), speedup}
	if smallest := w.smallest(); smallest != nil {
		return append(cells, named("smallest", smallest), figureCell(wordBytes, smallest.bytes, wordBytes))
	}
	return cells
}

func (r *Report) bestNotes() []string {
	var notes []string
	if slices.ContainsFunc(r.matrix.workloads, func(w *workload) bool { return w.query != "" }) {
		notes = []string{"A workload is m words of n symbols from an alphabet of A, and a kind of query: erase4 has 4 symbols erased, " +
			"flip4 has 4 changed, and miss4 fits no word."}
	}
	notes = append(notes, "The fastest has the lowest median, so a near tie can fall either way.",
		"Its speed-up is over "+catalog.Reference+", or else over the next fastest.")
	workloads := r.summarized()
	if slices.ContainsFunc(workloads, isSized) && slices.ContainsFunc(workloads, func(w *workload) bool { return !isSized(w) }) {
		notes = append(notes, "The smallest is known only for the sets that have Store rows.")
	}
	if slices.ContainsFunc(workloads, func(w *workload) bool { return w.errsMore(w.fastest()) || w.errsMore(w.smallest()) }) {
		notes = append(notes, "A star marks one that gave more wrong answers than the baseline.")
	}
	return []string{strings.Join(notes, " ")}
}
