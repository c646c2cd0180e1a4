package paper

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/reports/eval"
	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// fourBytes is the shape of Figures 1 and 2.
var fourBytes = impls.Shape{Alphabet: 256, Length: 4}

func figure1(s *section) {
	const trials, fewestErrors = 40_000, 10
	p := figure.Plot{Title: "ML error, A=256, n=4", X: countAxis, Y: figure.Axis{Label: "word error", Log: true, Min: 1e-6, Max: 2}}
	rows := s.sweep(eval.Sweep{
		Shape: fourBytes, Counts: geometric(4, s.thinned(1<<18), 0.5), Trials: trials,
		Channels: []fixtures.Channel{{Erased: 1}, {Erased: 2}, {Erased: 3}}, Contenders: eval.Models("ml"),
	})
	counts := geometric(2, 1<<27, 2)
	for erased := 3; erased >= 1; erased-- {
		name := fmt.Sprint("r=", erased)
		var simulated []figure.Point
		for _, row := range rows {
			if row.Erased == erased && row.MLError.Float64()*trials >= fewestErrors {
				simulated = append(simulated, errorByCount(row))
			}
		}
		p.Series = append(p.Series,
			figure.Series{Name: name + ", equation (2)", Group: name, Style: figure.Line,
				Points: curve(counts, func(m int) float64 { return ensemble(fourBytes, m, erased).MLError().Float64() })},
			figure.Series{Name: name + ", equation (4)", Group: name, Style: figure.Dashed,
				Points: curve(counts, func(m int) float64 { return ensemble(fourBytes, m, erased).ApproxMLError().Float64() })},
			figure.Series{Name: name + ", simulated", Group: name, Style: figure.Marks, Points: simulated})
	}
	s.say(`No memory errs less than ML on uniform random sets. Equation (4) parts from the exact equation (2) only for a
handful of words. A mark is %d queries, wherever theory expects %d errors or more among them.`, trials, fewestErrors)
	s.plot("figure1", p)
}

func figure2(s *section) {
	const erased, trials = 2, 40_000
	p := figure.Plot{Title: "Word error, A=256, n=4, r=2", X: countAxis, Y: figure.Axis{Label: "word error", Log: true, Min: 1e-4, Max: 1.5}}
	large := geometric(s.thinned(64), s.thinned(1<<16), 1)
	add := func(name string, style figure.Style, counts []int) {
		rows := s.simulate(experiment{model(name), fourBytes, fixtures.Channel{Erased: erased}, trials}, counts...)
		p.Series = append(p.Series, figure.Series{Name: name, Model: name, Style: style, Points: points(rows, errorByCount)})
	}
	add("hopfield", figure.Joined, geometric(2, 64, 2))
	add("gbnn:rule=sum-of-sum,steps=1", figure.Joined, large)
	add("gbnn", figure.Joined, large)
	add("ml", figure.Marks, large)
	counts := geometric(2, 1<<16, 4)
	p.Series = append(p.Series,
		figure.Series{Name: "equation (2)", Model: "ml", Style: figure.Line,
			Points: curve(counts, func(m int) float64 { return ensemble(fourBytes, m, erased).MLError().Float64() })},
		figure.Series{Name: "ambiguous after one step", Model: "gbnn:rule=sum-of-sum,steps=1", Style: figure.Dashed,
			Points: curve(counts, func(m int) float64 { return ensemble(fourBytes, m, erased).GBNNAmbiguity().Float64() })})
	s.say(`The Hopfield network has 32 neurons here, and fails with ten words. The GBNN stays near ML up to about a thousand.
The dashed formula is the chance that one step leaves an ambiguity; choosing among the rivals then mends up to half of those.`)
	s.plot("figure2", p)
}

func figure3(s *section) {
	total := figure.Plot{Title: "Bits that hold a set", X: countAxis, Y: figure.Axis{Label: "bits", Log: true}}
	each := figure.Plot{Title: "Bits a word that hold a set", X: countAxis, Y: figure.Axis{Label: "bits a word"}}
	compact := must(catalog.Builder("ml", "compact"))
	for _, shape := range []impls.Shape{{Alphabet: 256, Length: 8}, fourBytes, {Alphabet: 2, Length: 18}} {
		name := fmt.Sprintf("A=%d, n=%d", shape.Alphabet, shape.Length)
		most := int(min(1<<24, 0.95*math.Pow(float64(shape.Alphabet), float64(shape.Length))))
		add := func(what string, style figure.Style, counts []int, bits func(int) float64) {
			series := figure.Series{Name: name + ": " + what, Group: name, Style: style, Points: curve(counts, bits)}
			total.Series = append(total.Series, series)
			series.Points = points(series.Points, func(at figure.Point) figure.Point { return figure.Point{X: at.X, Y: at.Y / at.X} })
			each.Series = append(each.Series, series)
		}
		counts := append(geometric(16, most-1, 2), most)
		add("ordered list", figure.Dashed, counts, func(m int) float64 { return ensemble(shape, m, 0).ListBits() })
		add("entropy H", figure.Line, counts, func(m int) float64 { return ensemble(shape, m, 0).Entropy() })
		add("ml/compact", figure.Marks, geometric(s.thinned(1<<10), s.thinned(min(most, 1<<20)), 0.5), func(m int) float64 {
			check(s.ctx.Err())
			return 8 * float64(must(compact(must(fixtures.Uniform(shape, m, s.Seed)))).Bytes())
		})
	}
	s.say(`A set needs H = log₂C(Aⁿ, m) bits, about log₂m − 1.44 fewer a word than an ordered list. The marks are the bytes that
the compact ML memory holds, times 8.`)
	s.plot("figure3", total)
	s.plot("figure3-per-word", each)
}

// printedTable1 is Table I as the paper has it: memory over H.
var printedTable1 = []struct {
	shape     impls.Shape
	gbnn, hnn float64
}{
	{fourBytes, 6.84, 16.19},
	{impls.Shape{Alphabet: 64, Length: 10}, 1.86, 37.60},
	{impls.Shape{Alphabet: 256, Length: 12}, 1.31, 111.08},
}

// heldAtOnePercent returns the most words that a model holds in Table I's setting.
func (s *section) heldAtOnePercent(name string, shape impls.Shape) int {
	return s.largestCount(experiment{model(name), shape, fixtures.Channel{Erased: 1}, 100_000}, 0.01)
}

func table1(s *section) {
	const agreement = 0.05
	t := table.New("A", "n", "GBNN words", "GBNN, ours", "GBNN, paper", "HNN words", "HNN, ours", "HNN, paper")
	var disagreements []string
	least, most := math.Inf(1), 0.0
	for _, printed := range printedTable1 {
		shape := printed.shape
		gbnnWords, hnnWords := s.heldAtOnePercent("gbnn", shape), s.heldAtOnePercent("hopfield", shape)
		g, h := ensemble(shape, gbnnWords, 1), ensemble(shape, hnnWords, 1)
		gbnn, hnn := g.GBNNBits()/g.Entropy(), h.HopfieldBits()/h.Entropy()
		t.Add(strconv.Itoa(shape.Alphabet), strconv.Itoa(shape.Length),
			strconv.Itoa(gbnnWords), percent(gbnn), percent(printed.gbnn), strconv.Itoa(hnnWords), percent(hnn), percent(printed.hnn))
		if math.Abs(gbnn/printed.gbnn-1) > agreement {
			disagreements = append(disagreements, fmt.Sprintf(`- GBNN at A=%d, n=%d: ours is %s and the paper's %s. Against the ordered list, the paper's approximation of H, ours is %s.`,
				shape.Alphabet, shape.Length, percent(gbnn), percent(printed.gbnn), percent(g.GBNNBits()/g.ListBits())))
		}
		least, most = min(least, printed.hnn/hnn), max(most, printed.hnn/hnn)
	}
	s.say(`Each network stores the most words that keep its word error at 0.01 with r=1, found by bisection on simulations.
The percentages are its bits over H: C(n, 2)·A² for the GBNN, and C(N, 2)·log₂(m + 1) with N = n·⌈log₂A⌉ for the HNN.`)
	s.table("table1", t)
	disagreements = append(disagreements, fmt.Sprintf(`- HNN: the paper's figures are %.1f to %.1f times ours. It gives neither its encoding of symbols nor its count of weights.`, least, most))
	s.say("Where the two differ by more than %s:\n\n%s", percent(agreement), strings.Join(disagreements, "\n"))
}
