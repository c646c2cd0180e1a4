package hopfield_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/hopfield"
)

func TestPerceptronMakes64PatternsOf64NeuronsFixedPoints(t *testing.T) {
	set, answer := uniform(t, 64, 64), make(impls.Word, 64)
	for _, build := range []constructor{hopfield.NewNaive, hopfield.NewBitpacked} {
		network := must[*hopfield.Network](t)(build(set, hopfield.Options{Rule: hopfield.Perceptron, Steps: 1}))
		for rank := range set.Len() {
			outcome := must[impls.Outcome](t)(network.Retrieve(answer, set.Word(rank)))
			if outcome != impls.Found || !slices.Equal(answer, set.Word(rank)) {
				t.Errorf("pattern %d moves to %v (%v)", rank, answer, outcome)
			}
		}
	}
}

func TestPerceptronErrsAsAnIndependentSimulationDoes(t *testing.T) {
	const sets, queriesPerSet, allowedDeviations = 100, 50, 4
	const lastDigit = 0.001 // of the table
	for _, row := range readRows(t, "model-errors.tsv", 2) {
		var model, kind, channel string
		var shape impls.Shape
		var count int
		var want, wantError float64
		must[int](t)(fmt.Sscan(row, &model, &kind, &shape.Alphabet, &shape.Length, &count, &channel, &want, &wantError))
		options := must[hopfield.Options](t)(hopfield.Model.Parse(strings.TrimPrefix(model, "hopfield:")))

		errorOfSet := make([]float64, sets)
		for seed := range uint64(sets) {
			set := must[*impls.Set](t)(fixtures.Uniform(shape, count, seed))
			network := must[*hopfield.Network](t)(hopfield.NewBitpacked(set, options))
			queries, sent, err := fixtures.Queries(set, fixtures.MustParseChannel(channel), queriesPerSet, seed)
			if err != nil {
				t.Fatal(err)
			}
			for i, word := range queries {
				must[impls.Outcome](t)(network.Retrieve(word, word))
				if !slices.Equal(word, set.Word(sent[i])) {
					errorOfSet[seed] += 1.0 / queriesPerSet
				}
			}
		}
		got, deviation := stat.MeanStdDev(errorOfSet, nil)
		allowed := allowedDeviations*math.Hypot(stat.StdErr(deviation, sets), wantError) + lastDigit
		t.Logf("m=%d: the error is %.4f, and the table has %.3f", count, got, want)
		if math.Abs(got-want) > allowed {
			t.Errorf("%s: got %.4f, want it within %.4f", row, got, allowed)
		}
	}
}

func TestBothFormsOfPerceptronLearnTheSame(t *testing.T) {
	for name, c := range map[string]struct {
		neurons, count, epochs int
		margin, leastWeight    float64
	}{
		"it converges":              {neurons: 131, count: 40},
		"it never does":             {neurons: 37, count: 150, epochs: 200},
		"its weights pass 16 bits":  {neurons: 21, count: 5, epochs: 10_000, margin: 1e6, leastWeight: math.MaxInt16},
		"its margin passes 64 bits": {neurons: 5, count: 3, margin: 1e300},
	} {
		t.Run(name, func(t *testing.T) {
			set := uniform(t, c.neurons, c.count)
			o := hopfield.Options{Rule: hopfield.Perceptron, Epochs: c.epochs, Margin: c.margin}
			want := must[*mat.SymDense](t)(must[*hopfield.Network](t)(hopfield.NewNaive(set, o)).Weights())
			if !mat.Equal(weights(t, set, o), want) || mat.Max(want) <= c.leastWeight {
				t.Errorf("the weights differ, or their largest, %v, is too small for this test", mat.Max(want))
			}
			wantSameSteps(t, set, o, fixtures.Channel{Erased: 1, Flipped: c.neurons / 4})
		})
	}
}

func TestPerceptronRefusesBadOptions(t *testing.T) {
	for want, o := range map[string]hopfield.Options{
		"margin needs rule=perceptron":                {Margin: 1},
		"epochs needs rule=perceptron":                {Rule: hopfield.Storkey, Epochs: 5},
		"order needs rule=storkey or rule=perceptron": {RankOrder: true},
		"does not take self":                          {Rule: hopfield.Perceptron, Self: true},
		"margin is NaN":                               {Rule: hopfield.Perceptron, Margin: math.NaN()},
		"epochs is -1":                                {Rule: hopfield.Perceptron, Epochs: -1},
	} {
		if err := o.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want an error with %q", o, err, want)
		}
	}
}
