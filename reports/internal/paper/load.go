package paper

import (
	"fmt"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/props/theory"
	"github.com/mlam/mlam/reports/eval"
	"github.com/mlam/mlam/reports/internal/shared/figure"
)

var loadAxis = figure.Axis{Label: "load, p/N"}

func load(r eval.Row) float64 { return float64(r.Count) / float64(r.Length) }

func flips(s *section) {
	const neurons, trials = 1000, 1000
	chance := func(flip theory.Flip) []figure.Point {
		return points(arithmetic(50, 620, 5), func(p int) figure.Point {
			return figure.Point{X: float64(p) / neurons, Y: must(flip.Chance(neurons, int64(p))).Float64()}
		})
	}
	simulated := func(name string) []figure.Point {
		rows := s.simulate(experiment{model: name, shape: binary(neurons), trials: trials}, 70, 105, 138, 185, 250, 370, 500, 610)
		return points(rows, func(r eval.Row) figure.Point { return figure.Point{X: load(r), Y: r.SymbolError} })
	}
	s.say(`The network starts in a stored random pattern and takes one step. The other patterns add a random walk to each field, so
the chance of a flip depends on p/N alone. Keeping the diagonal, as the slides' sums do, holds each neuron in place and hides the load.`)
	s.plot("flips", figure.Plot{
		Title: fmt.Sprint("Flips in one step, N=", neurons), X: loadAxis, Y: figure.Axis{Label: "chance that a neuron flips", Log: true},
		Series: []figure.Series{
			{Name: "½·erfc(√(N/2p))", Model: "hopfield", Style: figure.Line, Points: chance(theory.Gaussian)},
			{Name: "simulated", Model: "hopfield", Style: figure.Marks, Points: simulated("hopfield:steps=1")},
			{Name: "self=true, exact", Model: "hopfield:self=true", Style: figure.Line, Points: chance(theory.ExactSelfCoupled)},
			{Name: "self=true, simulated", Model: "hopfield:self=true", Style: figure.Marks, Points: simulated("hopfield:self=true,steps=1")},
		},
	})
}

func collapse(s *section) {
	p := figure.Plot{Title: "Recall against load", X: loadAxis, Y: figure.Axis{Label: "final overlap"}}
	for _, size := range []struct{ neurons, trials int }{
		{neurons: 250, trials: 800}, {neurons: 1000, trials: 240}, {neurons: 4000, trials: 32},
	} {
		var counts []int
		for _, perMille := range []int{80, 100, 120, 132, 140, 148, 160, 172, 188, 208, 240} {
			counts = append(counts, s.thinned(size.neurons*perMille/1000))
		}
		rows := s.simulate(experiment{model: "hopfield:update=async", shape: binary(size.neurons), trials: size.trials}, counts...)
		p.Series = append(p.Series, figure.Series{Name: fmt.Sprint("N=", size.neurons), Points: points(rows, func(r eval.Row) figure.Point {
			return figure.Point{X: load(r), Y: r.Overlap}
		})})
	}
	p.Series = append(p.Series, figure.Series{Name: fmt.Sprint("p/N = ", theory.CollapseLoad), Style: figure.Guide,
		Points: []figure.Point{{X: theory.CollapseLoad}, {X: theory.CollapseLoad, Y: 1}}})
	s.say(`Left to run from a stored pattern, with asynchronous updates, the first flips cause more. Past a critical load they become an
avalanche. The fall steepens and moves toward %v as N grows.`, theory.CollapseLoad)
	s.plot("collapse", p)
}

func temperature(s *section) {
	const sweeps, trials = 40, 4
	neurons := s.thinned(10_000)
	var simulated []figure.Point
	for tenths := 1; tenths <= 15; tenths++ {
		t, noise := float64(tenths)/10, fixtures.NewRand(s.Seed, uint64(tenths)).Uint64()
		model := fmt.Sprintf("hopfield:steps=%d,temperature=%v,update=async,seed=%d", sweeps, t, noise)
		e := experiment{model: model, shape: binary(neurons), trials: trials}
		simulated = append(simulated, figure.Point{X: t, Y: s.simulate(e, 1)[0].Overlap})
	}
	s.say(`Under Glauber dynamics a neuron becomes +1 with probability ½(1 + tanh(h/(N·T))). With one stored pattern, the overlap m after
%d sweeps follows the mean-field equation, and the memory is lost at T=1.`, sweeps)
	s.plot("temperature", figure.Plot{
		Title: fmt.Sprint("Overlap against temperature, N=", neurons),
		X:     figure.Axis{Label: "temperature, T"}, Y: figure.Axis{Label: "overlap, m"},
		Series: []figure.Series{
			{Name: "m = tanh(m/T)", Group: "m", Style: figure.Line, Points: points(arithmetic(0, 150, 1), func(hundredths int) figure.Point {
				return figure.Point{X: float64(hundredths) / 100, Y: theory.MeanFieldOverlap(float64(hundredths) / 100)}
			})},
			{Name: "simulated", Group: "m", Style: figure.Marks, Points: simulated},
		},
	})
}
