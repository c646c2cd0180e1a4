package paper

import (
	"fmt"
	"math"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/reports/eval"
	"github.com/mlam/mlam/reports/internal/shared/figure"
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
		rows := s.simulate(experiment{model: name, shape: fourBytes, channel: fixtures.Channel{Erased: erased}, trials: trials}, counts...)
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
	const longestCurve, fullest = 1 << 24, 0.95 // H falls to 0 as a set takes in every word
	compact := must(catalog.Builder("ml", "compact"))
	for _, shape := range []impls.Shape{{Alphabet: 256, Length: 8}, fourBytes, {Alphabet: 2, Length: 18}} {
		name := fmt.Sprintf("A=%d, n=%d", shape.Alphabet, shape.Length)
		most := int(min(longestCurve, fullest*math.Pow(float64(shape.Alphabet), float64(shape.Length))))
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
