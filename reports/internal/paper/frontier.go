package paper

import (
	"fmt"
	"slices"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/reports/eval"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

func frontier(s *section) {
	const trials = 1000
	erase := func(count int) []fixtures.Channel { return []fixtures.Channel{{Erased: count}} }
	contenders := append([]eval.Contender{{Model: "ml", Impl: "index"}, {Model: "ml", Impl: "compact"}}, eval.Models(catalog.Variants()...)...)
	var (
		all    eval.Rows
		panels []figure.Plot
		tables []string
	)
	for _, sweep := range []eval.Sweep{
		{Shape: impls.Shape{Alphabet: 256, Length: 8}, Counts: []int{s.thinned(15_000)}, Channels: erase(4)},
		{Set: must(fixtures.English(8)), SetName: "English", Channels: erase(2)},
		{Set: fixtures.Digits(), SetName: "digits", Channels: erase(16)},
		{Set: setOf(fixtures.DigitImages()[:10]...), SetName: "ten digits", Channels: erase(16)},
	} {
		sweep.Contenders, sweep.Trials = contenders, trials
		rows := s.sweep(sweep)
		first := rows[0]
		all, panels = append(all, rows...), append(panels, frontierPanel(rows))
		tables = append(tables, fmt.Sprintf("**%s**: A=%d, n=%d, m=%d, r=%d. The ML floor is %s (method: %s) and H is %.0f bits.\n\n%s",
			first.Set, first.Alphabet, first.Length, first.Count, first.Erased, first.MLError.Text(3), first.MLMethod, first.EntropyBits, frontierTable(rows).Markdown()))
	}
	const title = "Error against memory"
	s.say(`The comparison that the paper's conclusion asks for: every model and rule, on queries that are stored words with r symbols
erased: %d of them, or all of them where the interval is "exact". Down and left is better. The digits are the UCI handwritten digits ([credit](../../fixtures/data/digits.LICENSE)).`, trials)
	s.image("frontier", figure.Panels(title, panels...))
	s.say("%s", advice)
	for _, text := range tables {
		s.say("%s", text)
	}
	s.data("frontier", all.CSV())
}

const advice = "For erasures choose `ml`, which is at the floor on any data: `compact` when memory counts and `index` when time does,\n" +
	"or `nearest` if symbols may also be wrong. Choose `gbnn` for a memory of fixed size and query time that never keeps the words,\n" +
	"but only for near-uniform words over a large alphabet, since English and images fill its graph. Choose a Hopfield network when\n" +
	"the network itself is the point: `rule=projection` for well under one pattern a neuron, `rule=dense,degree=exp` for more, and\n" +
	"Hebb's rule only for a few random ones."

func frontierTable(rows eval.Rows) *table.Table {
	t := table.New("model", "error", "95% interval", "model bits / H", "bits held / H", "time a query")
	for _, r := range rows {
		t.Add(r.Label(), fmt.Sprintf("%.3f", r.Error), r.Interval(), fmt.Sprintf("%.3g", r.ModelBits/r.EntropyBits),
			fmt.Sprintf("%.3g", r.HeldOverEntropy()), benchfile.FormatValue(r.NanosPerQuery/1e9, "sec"))
	}
	return t
}

func frontierPanel(rows eval.Rows) figure.Plot {
	first, sizes := rows[0], []float64{1}
	p := figure.Plot{
		Title: fmt.Sprintf("%s: m=%d, %d of %d erased", first.Set, first.Count, first.Erased, first.Length),
		X:     figure.Axis{Label: "bits held / H", Log: true}, Y: figure.Axis{Label: "word error", Min: -0.05, Max: 1.05},
	}
	for _, r := range rows {
		sizes = append(sizes, r.HeldOverEntropy())
		p.Series = append(p.Series, figure.Series{Name: r.Label(), Group: r.Label(), Model: r.Model, Style: figure.Marks, Points: []figure.Point{{X: r.HeldOverEntropy(), Y: r.Error}}})
	}
	floor := first.MLError.Float64()
	p.Series = append(p.Series, figure.Series{Name: "H and the ML floor", Style: figure.Guide, Points: []figure.Point{
		{X: 1, Y: 1}, {X: 1, Y: floor}, {X: slices.Max(sizes), Y: floor},
	}})
	return p
}
