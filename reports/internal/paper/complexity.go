package paper

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/reports/eval"
	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// nanos returns the time of one call, from the quickest of a few samples.
func (s *section) nanos(work func()) float64 {
	const samples, sample = 5, 4 * time.Millisecond
	best := math.Inf(1)
	for range s.thinned(samples) {
		check(s.ctx.Err())
		start, calls := time.Now(), 0
		for ; calls == 0 || time.Since(start) < sample; calls++ {
			work()
		}
		best = min(best, float64(time.Since(start))/float64(calls))
	}
	return best
}

func (s *section) nanosAQuery(memory impls.Memory, queries []impls.Word) float64 {
	answer := make(impls.Word, len(queries[0]))
	return s.nanos(func() {
		for _, query := range queries {
			must(memory.Retrieve(answer, query))
		}
	}) / float64(len(queries))
}

// A size is n, A and m.
type size [3]int

// A growth has the sizes over which an algorithm is timed: from its start, one
// of n, A and m at a time goes through its values.
type growth struct {
	name, model, impl string
	retrieve, store   string // as Table II has them; with no store, the algorithm builds nothing
	start             size
	values            [3][]int
	onlyShortWords    bool // too short for the time of a retrieval to show its growth in n
}

var growths = []growth{
	{
		name: "HNN", model: "hopfield:steps=1", impl: catalog.Reference, retrieve: "Θ(C(n·⌈log₂A⌉, 2))", store: "O(m·n²)",
		start: size{32, 16, 64}, values: [3][]int{{32, 64, 128}, {16, 256, 4096}, {64, 256, 1024}},
	},
	{
		name: "GBNN", model: "gbnn:rule=sum-of-sum,steps=1", impl: catalog.Reference, retrieve: "Θ(C(n, 2)·A²)", store: "O(m·n²)",
		start: size{8, 32, 1024}, values: [3][]int{{8, 16, 32}, {32, 64, 128}, {1024, 4096, 16384}},
	},
	{
		name: "TBA", model: "ml", impl: "tba", retrieve: "Θ(n)", store: "Ω(m·n!)",
		start: size{4, 64, 64}, values: [3][]int{{2, 4, 7}, {64, 256, 1024}, {64, 256, 1024}}, onlyShortWords: true,
	},
	{
		name: "brute force", model: "ml", impl: catalog.Reference, retrieve: "not given",
		start: size{8, 16, 1024}, values: [3][]int{{8, 16, 32}, {16, 256, 4096}, {1024, 4096, 16384}},
	},
}

func table2(s *section) {
	exponents := table.New("algorithm", "operation", "Table II", "power of n", "power of A", "power of m")
	timings := table.New("algorithm", "n", "A", "m", "ns to retrieve", "ns to store")
	for _, g := range growths {
		retrieve, store := g.powers(s, timings)
		if g.onlyShortWords {
			retrieve[0] = "–"
		}
		exponents.Add(g.name, "retrieve", g.retrieve, retrieve[0], retrieve[1], retrieve[2])
		if g.store != "" {
			exponents.Add(g.name, "store", g.store, store[0], store[1], store[2])
		}
	}
	s.say(`Each power is the slope of log time against the log of n, A or m, for the plain implementation, with one erasure and
one step of a network. The HNN's formula is corrected: the paper prints 2^A where ⌈log₂A⌉ belongs.`)
	s.table("table2", exponents)
	s.say(`A logarithm shows as a small power, and n! as a large one. Storing in a GBNN also clears its (n·A)² entries, which the
formula leaves out. Brute force rejects most words at their first symbol, so its time hardly grows with n.`)
	s.say(`Two things are left out. Brute force has no row for storing, as it keeps the set that it is given and builds nothing.
TBA's retrieval has no power of n: its n! tries fit in memory only for a few symbols, and so short a walk takes less
time than the call around it. The trie in the next section walks the same way on long words, and shows the linear growth.`)
	s.data("table2-timings", timings.CSV())
}

// powers returns those of n, A and m, and adds what it measured to timings.
func (g growth) powers(s *section, timings *table.Table) (retrieve, store [3]string) {
	const queriesTimed = 32
	build := must(catalog.Builder(g.model, g.impl))
	for varied, values := range g.values {
		var logSizes, logRetrieve, logStore []float64
		for _, value := range values {
			at := g.start
			at[varied] = value
			set := must(fixtures.Uniform(impls.Shape{Length: at[0], Alphabet: at[1]}, s.thinned(at[2]), s.Seed))
			queries, _, err := fixtures.Queries(set, fixtures.Channel{Erased: 1}, s.thinned(queriesTimed), s.Seed)
			check(err)
			var memory impls.Memory
			storing := s.nanos(func() { memory = must(build(set)) })
			retrieving := s.nanosAQuery(memory, queries)
			timings.Add(g.name, strconv.Itoa(at[0]), strconv.Itoa(at[1]), strconv.Itoa(set.Len()),
				fmt.Sprintf("%.0f", retrieving), fmt.Sprintf("%.0f", storing))
			logSizes = append(logSizes, math.Log(float64(value)))
			logRetrieve = append(logRetrieve, math.Log(retrieving))
			logStore = append(logStore, math.Log(storing))
		}
		retrieve[varied], store[varied] = slope(logSizes, logRetrieve), slope(logSizes, logStore)
	}
	return retrieve, store
}

func slope(xs, ys []float64) string {
	_, beta := stat.LinearRegression(xs, ys, nil, false)
	return fmt.Sprintf("%.1f", math.Round(10*beta)/10+0) // adding 0 turns -0 into 0
}

func theorem6(s *section) {
	theorem6Error(s)
	theorem6Time(s)
}

func theorem6Error(s *section) {
	const length, trials = 16, 4000
	var channels []fixtures.Channel
	for erased := 1; erased <= length; erased++ {
		channels = append(channels, fixtures.Channel{Erased: erased})
	}
	rows := s.sweep(eval.Sweep{
		Set: must(fixtures.Theorem6(binary(length))), Channels: channels, Trials: trials,
		Contenders: eval.Models("ml"),
	})
	s.say("On the n words aᵏ b aⁿ⁻ᵏ⁻¹ one erasure is always recovered, and r erasures give an ML error of exactly (r − 1)/n.")
	exact := curve(arithmetic(1, length, 1), func(r int) float64 { return float64(r-1) / length })
	s.plot("theorem6-error", figure.Plot{
		Title: fmt.Sprint("ML error on the Theorem 6 set, n=", length),
		X:     figure.Axis{Label: "erased symbols, r"}, Y: figure.Axis{Label: "word error"},
		Series: []figure.Series{
			{Name: "(r − 1)/n", Model: "ml", Style: figure.Line, Points: exact},
			{Name: "measured", Model: "ml", Style: figure.Marks, Points: points(rows, func(r eval.Row) figure.Point {
				return figure.Point{X: float64(r.Erased), Y: r.Error, Low: r.Low, High: r.High}
			})},
		},
	})
}

func theorem6Time(s *section) {
	const shortest, longest, queriesTimed, trieBudget = 16, 2048, 16, 16 << 20
	p := figure.Plot{
		Title: "Time to recover an erased b",
		X:     figure.Axis{Label: "word length, n", Log: true}, Y: figure.Axis{Label: "ns a query", Log: true},
	}
	lengths := geometric(shortest, max(shortest, s.thinned(longest)), 1)
	for _, impl := range []string{catalog.Reference, "trie", "bitpacked", "index"} {
		build := must(catalog.Builder("ml", impl, impls.TrieBudget(trieBudget)))
		p.Series = append(p.Series, figure.Series{Name: impl, Points: curve(lengths, func(n int) float64 {
			queries := impls.NewWords(queriesTimed, n)
			for i, query := range queries {
				query[i*n/len(queries)] = impls.Erased
			}
			return s.nanosAQuery(must(build(must(fixtures.Theorem6(binary(n))))), queries)
		})})
	}
	linear := curve(lengths, func(n int) float64 { return float64(n) })
	p.Series = append(p.Series, figure.Series{Name: "1 ns a symbol", Style: figure.Guide, Points: linear})
	s.say(`With its b erased, a word can be told from the others only by reading all n symbols, so no exact memory's time
grows slower than n.`)
	s.plot("theorem6-timings", p)
}
