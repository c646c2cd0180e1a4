package props

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/hopfield"
	"github.com/mlam/mlam/props/theory"
)

// The methods by which a Hopfield network may show its inside.
type (
	weigher interface {
		Weights() (*mat.SymDense, error)
	}
	stateTracer interface {
		Trace(query impls.Word) ([]hopfield.Step, impls.Outcome, error)
	}
)

// rounding is the relative error allowed in real-valued weights and energies.
const rounding = 1e-7

// naiveWith returns the reference network under the model's options, changed.
func (t *trial) naiveWith(change func(*hopfield.Options)) impls.Memory {
	o := t.model.Hopfield
	change(&o)
	return t.naive(catalog.With(hopfield.Model, o))
}

// weights returns the memory's matrix or, if it shows none, that of the definition.
func (t *trial) weights() *mat.SymDense {
	network, ok := t.memory.(weigher)
	if !ok {
		network = t.naive(t.model.Model).(weigher)
	}
	weights, err := network.Weights()
	t.accepted(err)
	return weights
}

// states returns the trace of a query, or nil if the memory keeps none.
func (t *trial) states(query impls.Word) []hopfield.Step {
	tracer, ok := t.memory.(stateTracer)
	if !ok {
		return nil
	}
	got := t.ask(query)
	steps, outcome, err := tracer.Trace(slices.Clone(query))
	t.accepted(err)
	if len(steps) == 0 || !got.equal(reply{steps[len(steps)-1].Word, outcome}) {
		t.failf("Trace does not end with Retrieve's answer, %v", got)
	}
	return steps
}

func symmetricWeights(t *trial) {
	weights, options := t.weights(), t.model.Hopfield
	neurons := t.shape.Length * t.shape.SymbolBits()
	if size := weights.SymmetricDim(); size != neurons {
		t.failf("the matrix has %d rows for %d neurons", size, neurons)
	}
	patterns := t.patterns()
	for i := range neurons {
		for j := range i + 1 {
			got, want := weights.At(i, j), 0
			for _, pattern := range patterns {
				want += int(pattern[i] * pattern[j])
			}
			switch {
			case math.IsNaN(got) || math.IsInf(got, 0):
				t.failf("weight (%d, %d) is %v", i, j, got)
			case i == j && !options.Self:
				if got != 0 {
					t.failf("weight (%d, %d) is %v, on a diagonal that should be zero", i, j, got)
				}
			case options.Rule == hopfield.Hebb && got != float64(want):
				t.failf("weight (%d, %d) is %v, want the Hebb sum %d", i, j, got, want)
			}
		}
	}
	t.wantRestUnder(weights)
}

// wantRestUnder fails if an answer that was found has a free neuron opposed to
// its field under weights. That ties the matrix to what Retrieve does.
func (t *trial) wantRestUnder(weights mat.Matrix) {
	if t.model.Hopfield.Temperature > 0 {
		return
	}
	for _, query := range t.queries {
		got := t.ask(query)
		if got.outcome != impls.Found {
			continue
		}
		start, state := hopfield.Encode(t.shape, query), hopfield.Encode(t.shape, got.word)
		for i, spin := range state {
			field, scale := 0.0, 1.0 // where the patterns span everything, a row is only rounding
			for j, other := range state {
				if weight := weights.At(i, j); i != j || t.model.Hopfield.Self {
					field, scale = field+weight*float64(other), scale+math.Abs(weight)
				}
			}
			if clamped := t.model.Hopfield.Clamp && start[i] != 0; !clamped && field*float64(spin) < -rounding*scale {
				t.failf("got %v, but the field on its neuron %d is %v", got, i, field)
			}
		}
	}
}

func fixedPoint(t *trial) {
	oneStep := t.naiveWith(func(o *hopfield.Options) { o.Async, o.Clamp, o.Steps = false, false, 1 })
	for _, query := range t.queries {
		got := t.ask(query)
		if got.outcome != impls.Found {
			continue
		}
		next := t.askOf(oneStep, got.word).word
		for i := range next {
			if clamped := t.model.Hopfield.Clamp && query[i] != impls.Erased; !clamped && next[i] != got.word[i] {
				t.about(query)
				t.failf("got %v, but one more step leads to %v", got, next)
			}
		}
	}
}

// settlesAsDefined serves gbnn too. It leaves alone the runs that end in a tie,
// a cycle or the cap, where implementations may differ in what they report.
func settlesAsDefined(t *trial) {
	naive := t.naive(t.model.Model)
	for _, query := range t.queries {
		if want := t.askOf(naive, query); want.outcome == impls.Found || want.outcome == impls.NoMatch || want.outcome == impls.Undecodable {
			t.wantReply(query, want)
		}
	}
}

func energyNeverRises(t *trial) {
	var weights *mat.SymDense
	slack := rounding * float64(len(t.words))
	if t.model.Hopfield.Rule != hopfield.Dense {
		weights = t.weights()
		slack = rounding * (1 + mat.Norm(weights, 1)) * float64(weights.SymmetricDim())
	}
	for _, query := range t.queries {
		got, steps := t.ask(query), t.states(query)
		if got.outcome == impls.Cycle {
			t.failf("got %v, but a cycle would have to regain energy", got)
		}
		// A dense memory's energy may rise as erased neurons leave 0, in the first sweep.
		for i := 1; i < len(steps); i++ {
			filling := weights == nil && slices.Contains(steps[i-1].State, 0)
			if before, after := steps[i-1].Energy, steps[i].Energy; !(after <= before+slack) && !filling {
				t.failf("step %d of Trace takes the energy from %v to %v", i, before, after)
			}
		}
		if weights != nil && !slices.Contains(got.word, impls.Erased) {
			if before, after := t.energy(weights, query), t.energy(weights, got.word); after > before+slack {
				t.failf("got %v of energy %v, from a query of energy %v", got, after, before)
			}
		}
	}
}

func (t *trial) energy(weights *mat.SymDense, word impls.Word) float64 {
	state := mat.NewVecDense(weights.SymmetricDim(), nil)
	for i, spin := range hopfield.Encode(t.shape, word) {
		state.SetVec(i, float64(spin))
	}
	return -mat.Inner(state, weights, state) / 2
}

func shortCycles(t *trial) {
	const patience = 10_000
	for _, query := range t.queries {
		got := t.ask(query)
		switch {
		case got.outcome == impls.Capped:
			if t.askOf(t.naive(t.model.Model), query).outcome != impls.Capped {
				t.failf("got %v, but the network settles or cycles before its cap", got)
			}
			if t.askOf(t.naiveWith(func(o *hopfield.Options) { o.Steps = patience }), query).outcome == impls.Capped {
				t.failf("naive neither settles nor cycles in %d steps", patience)
			}
		case got.outcome == impls.Cycle && !t.model.Hopfield.Clamp && !slices.Contains(got.word, impls.Erased):
			twoSteps := t.askOf(t.naiveWith(func(o *hopfield.Options) { o.Steps = 2 }), got.word)
			if t.about(query); twoSteps.outcome == impls.Found || !slices.Equal(twoSteps.word, got.word) {
				t.failf("got %v, which is not on a cycle of two steps", got)
			}
		}
		steps := t.states(query)
		for i, step := range steps {
			for j := range i - 2 {
				if slices.Equal(step.State, steps[j].State) {
					t.failf("Trace returns at step %d to the state of step %d", i, j)
				}
			}
		}
	}
}

// knownSymbolsStay serves gbnn too.
func knownSymbolsStay(t *trial) {
	if gamma := t.model.GBNN.Gamma; gamma > 0 && gamma < float64(t.shape.Length*t.shape.Alphabet) {
		return
	}
	for _, query := range t.queries {
		if got := t.ask(query); !got.word.Fits(query) {
			t.failf("got %v, in which a known symbol has changed", got)
		}
	}
}

func onePatternRecovered(t *trial) {
	pattern := t.words[0]
	n := t.shape.Length
	atTheBound := []impls.Word{damage(t.rng, t.shape, pattern, 0, max(0, n-2)/2), damage(t.rng, t.shape, pattern, max(0, n-2), 0)}
	for _, query := range slices.Concat(t.queries, atTheBound) {
		if t.reachable(query, pattern) && overlap(hopfield.Encode(t.shape, query), hopfield.Encode(t.shape, pattern)) >= 2 {
			t.wantWord(query, pattern)
		}
	}
}

func hebbsAnswers(t *trial) {
	hebb := t.naiveWith(func(o *hopfield.Options) { o.Rule, o.Degree, o.RankOrder = hopfield.Hebb, 0, false })
	for _, query := range t.queries {
		t.wantAlike(query, t.ask(query), "under this rule", t.askOf(hebb, query), "under Hebb's")
	}
}

// closePatternRecovered rests on this: leaving out a neuron moves each overlap
// by at most 1, so a lead of more than 2 + ln(m−1) outweighs all other patterns
// at every neuron, and no step towards the pattern lessens the lead.
func closePatternRecovered(t *trial) {
	patterns := t.patterns()
	for _, query := range slices.Concat(t.queries, t.someWords()) {
		state := hopfield.Encode(t.shape, query)
		best, highest, second := 0, math.MinInt32, 0
		for rank, pattern := range patterns {
			o := overlap(state, pattern)
			if o > highest {
				best, highest, o = rank, o, highest
			}
			second = max(second, o)
		}
		if float64(highest-second) > 2+math.Log(float64(len(patterns))) && t.reachable(query, t.words[best]) {
			t.wantWord(query, t.words[best])
		}
	}
}

// magnetSets hold one pattern of enough neurons for the mean field to apply.
var magnetSets = family{work: largeWork, stride: 100, narrow: func(r recipe) recipe {
	r.shape, r.count = impls.Shape{Alphabet: 2, Length: 512}, 1
	return r
}}

// meanField allows six standard deviations of the overlap, and twenty neurons.
func meanField(t *trial) {
	temperature, neurons := t.model.Hopfield.Temperature, float64(t.shape.Length)
	want := theory.MeanFieldOverlap(temperature)
	spread := 1 - want*want
	allowed := 6*math.Sqrt(spread/(neurons*(1-spread/temperature))) + 20/neurons
	answer := hopfield.Encode(t.shape, t.ask(t.words[0]).word)
	if got := float64(overlap(answer, t.patterns()[0])) / neurons; math.Abs(got-want) > allowed {
		t.failf("the overlap ends at %.3f, want %.3f ± %.3f", got, want, allowed)
	}
}

// reachable reports whether clamping lets the network get from query to word.
func (t *trial) reachable(query, word impls.Word) bool {
	return !t.model.Hopfield.Clamp || word.Fits(query)
}

func (t *trial) patterns() []hopfield.State {
	patterns := make([]hopfield.State, len(t.words))
	for rank, word := range t.words {
		patterns[rank] = hopfield.Encode(t.shape, word)
	}
	return patterns
}

// overlap returns the neurons in which two states agree, less those in which they are opposed.
func overlap(a, b hopfield.State) (sum int) {
	for i, spin := range a {
		sum += int(spin * b[i])
	}
	return sum
}
