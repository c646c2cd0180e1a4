package paper

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/reports/eval"
	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// printedTable1 is Table I as the paper has it: memory over H.
var printedTable1 = []struct {
	shape     impls.Shape
	gbnn, hnn float64
}{
	{shape: fourBytes, gbnn: 6.84, hnn: 16.19},
	{shape: impls.Shape{Alphabet: 64, Length: 10}, gbnn: 1.86, hnn: 37.60},
	{shape: impls.Shape{Alphabet: 256, Length: 12}, gbnn: 1.31, hnn: 111.08},
}

// table1Capacity returns the most words that a model holds in Table I's setting.
func (s *section) table1Capacity(model string, shape impls.Shape) eval.CapacityRow {
	const target = 0.01
	return s.capacity(experiment{model: model, shape: shape, channel: fixtures.Channel{Erased: 1}}, target)
}

func table1(s *section) {
	const agreement = 0.05
	t := table.New("A", "n", "GBNN words", "95% interval", "GBNN, ours", "GBNN, paper", "HNN words", "95% interval", "HNN, ours", "HNN, paper")
	var disagreements []string
	least, most := math.Inf(1), 0.0
	for _, printed := range printedTable1 {
		shape := printed.shape
		gbnn, hnn := s.table1Capacity("gbnn", shape), s.table1Capacity("hopfield", shape)
		gbnnOverH, hnnOverH := 1/gbnn.Efficiency, 1/hnn.Efficiency
		t.Add(strconv.Itoa(shape.Alphabet), strconv.Itoa(shape.Length),
			gbnn.Words(), gbnn.Interval(), percent(gbnnOverH), percent(printed.gbnn),
			hnn.Words(), hnn.Interval(), percent(hnnOverH), percent(printed.hnn))
		if math.Abs(gbnnOverH/printed.gbnn-1) > agreement {
			overList := gbnn.ModelBits / ensemble(shape, gbnn.Capacity, 1).ListBits()
			disagreements = append(disagreements, fmt.Sprintf(
				"- GBNN at A=%d, n=%d: ours is %s and the paper's %s. Against the ordered list, the paper's approximation of H, ours is %s.",
				shape.Alphabet, shape.Length, percent(gbnnOverH), percent(printed.gbnn), percent(overList)))
		}
		least, most = min(least, printed.hnn/hnnOverH), max(most, printed.hnn/hnnOverH)
	}
	s.say(`Each network stores the most words that keep its word error at 0.01 with r=1, as %s finds them.
The percentages are its bits over H: C(n, 2)·A² for the GBNN, and C(N, 2)·log₂(m + 1) with N = n·⌈log₂A⌉ for the HNN.`, "`mlam capacity`")
	s.table("table1", t)
	disagreements = append(disagreements, fmt.Sprintf(
		"- HNN: the paper's figures are %.1f to %.1f times ours. It gives neither its encoding of symbols nor its count of weights.",
		least, most))
	s.say("Where the two differ by more than %s:\n\n%s", percent(agreement), strings.Join(disagreements, "\n"))
}

func capacityOfRules(s *section) {
	const neurons, flipped, target, trials, countsADoubling = 256, 26, 0.1, 300, 4
	p := figure.Plot{
		Title: fmt.Sprintf("Exact recall, N=%d, %d neurons flipped", neurons, flipped),
		X:     figure.Axis{Label: "stored patterns, p", Log: true}, Y: figure.Axis{Label: "share recalled exactly"},
	}
	t := table.New("model", "patterns", "95% interval", "patterns a neuron")
	for _, name := range []string{"hopfield", "hopfield:rule=storkey", "hopfield:rule=projection", "hopfield:rule=dense"} {
		e := experiment{model: name, shape: binary(neurons), channel: fixtures.Channel{Flipped: flipped}, trials: trials}
		held := s.capacity(e, target)
		t.Add(name, held.Words(), held.Interval(), fmt.Sprintf("%.2f", held.WordsPerNeuron))
		rows := s.simulate(e, geometric(max(1, held.Capacity/2), 2*held.Capacity, countsADoubling)...)
		p.Series = append(p.Series, figure.Series{Name: name, Model: name, Points: points(rows, func(r eval.Row) figure.Point {
			return figure.Point{X: float64(r.Count), Y: 1 - r.Error, Low: 1 - r.High, High: 1 - r.Low}
		})})
	}
	s.say("The most random patterns of which %s come back exactly from %s flips. The dense memory has degree 3.",
		percent(1-target), percent(float64(flipped)/neurons))
	s.table("capacity-table", t)
	s.plot("capacity", p)
}
