package props

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/hopfield"
	"github.com/mlam/mlam/props/theory"
)

func init() {
	Register(
		BeatsChance.For("hopfield", When(hopfield.Model, "`temperature` above 0 and up to 0.8", isWarm)),
		SettlesAsDefined.For("hopfield", cold("`update=sync`", func(o hopfield.Options) bool { return !o.Async })),
		KnownSymbolsStay.For("hopfield", clamped),
		symmetricWeights, fixedPoint, energyNeverRises, shortCycles, onePatternRecovered, onePatternIsHebb, storedPatternsRest,
		degreeTwoIsHebb, closePatternRecovered, meanField, perceptronEpoch, learnedPatternsRest, exercise1, exercise2, exercise3,
	)
}

// isWarm leaves out the cold networks, of which other laws say more, and the hot ones, which may rightly forget.
func isWarm(o hopfield.Options) bool {
	const maxTemperature = 0.8
	return o.Temperature > 0 && o.Temperature <= maxTemperature
}

// cold is the networks at temperature 0 whose options pass a test.
func cold(label string, test func(hopfield.Options) bool) Condition {
	return When(hopfield.Model, label, func(o hopfield.Options) bool { return o.Temperature == 0 && test(o) })
}

var (
	anyCold = cold("", func(hopfield.Options) bool { return true })
	clamped = When(hopfield.Model, "`clamp=true`, at any temperature", func(o hopfield.Options) bool { return o.Clamp })
)

func hopfieldOptions(c *Case) hopfield.Options { return Options(c, hopfield.Model) }

// The methods by which a Hopfield network may show its inside.
type (
	weigher interface {
		Weights() (*mat.SymDense, error)
	}
	stateTracer interface {
		Trace(query impls.Word) ([]hopfield.Step, impls.Outcome, error)
	}
)

// weightRounding is the relative error allowed in real-valued weights and energies.
const weightRounding = 1e-7

// hopfieldWith returns the reference network under the model's options, changed.
func hopfieldWith(c *Case, change func(*hopfield.Options)) impls.Memory {
	o := hopfieldOptions(c)
	change(&o)
	return c.ReferenceOf(catalog.With(hopfield.Model, o))
}

// hopfieldWeights returns the memory's matrix or, if it shows none, that of the definition.
func hopfieldWeights(c *Case) *mat.SymDense {
	network, ok := c.Memory.(weigher)
	if !ok {
		network = c.Reference().(weigher)
	}
	weights, err := network.Weights()
	c.WantNoError(err)
	return weights
}

// hopfieldTrace returns the trace of a query, or nil if the memory keeps none.
func hopfieldTrace(c *Case, query impls.Word) []hopfield.Step {
	tracer, ok := c.Memory.(stateTracer)
	if !ok {
		return nil
	}
	got := c.Ask(query)
	steps, outcome, err := tracer.Trace(slices.Clone(query))
	c.WantNoError(err)
	if len(steps) == 0 || !got.Equal(Reply{Word: steps[len(steps)-1].Word, Outcome: outcome}) {
		c.Failf("Trace does not end with Retrieve's answer, %v", got)
	}
	return steps
}

// A mat.SymDense cannot but be symmetric, so what can fail is that the answers do not rest under it.
var symmetricWeights = Law{
	Name:     "SymmetricWeights",
	Sentence: "A found answer is at rest under a symmetric matrix of finite weights, which by Hebb's rule are the sums of ξᵢξⱼ.",
	Source:   "§IV",
	Model:    "hopfield",
	When:     When(hopfield.Model, "not `dense`, at any temperature", func(o hopfield.Options) bool { return o.Rule != hopfield.Dense }),
	Sets:     Sets{OneIn: 2},
	Check: func(c *Case) {
		network, ok := c.Memory.(weigher)
		if !ok {
			if hopfieldOptions(c).Temperature > 0 {
				c.Skip(lacksMethod)
			}
			wantRestUnder(c, hopfieldWeights(c))
			return
		}
		weights, err := network.Weights()
		c.WantNoError(err)
		options, patterns := hopfieldOptions(c), patternsOf(c)
		if size, neurons := weights.SymmetricDim(), len(patterns[0]); size != neurons {
			c.Failf("the matrix has %d rows for %d neurons", size, neurons)
		}
		for i := range weights.SymmetricDim() {
			for j := range i + 1 {
				got, want := weights.At(i, j), 0
				for _, pattern := range patterns {
					want += int(pattern[i] * pattern[j])
				}
				switch {
				case math.IsNaN(got) || math.IsInf(got, 0):
					c.Failf("weight (%d, %d) is %v", i, j, got)
				case i == j && !options.Self:
					if got != 0 {
						c.Failf("weight (%d, %d) is %v, on a diagonal that should be zero", i, j, got)
					}
				case options.Rule == hopfield.Hebb && got != float64(want):
					c.Failf("weight (%d, %d) is %v, want the Hebb sum %d", i, j, got, want)
				}
			}
		}
		wantRestUnder(c, weights)
	},
}

// wantRestUnder fails if an answer that was found has a free neuron opposed to
// its field under weights. That ties the matrix to what Retrieve does.
func wantRestUnder(c *Case, weights mat.Matrix) {
	options := hopfieldOptions(c)
	if options.Temperature > 0 {
		return
	}
	for _, query := range c.Queries {
		got := c.Ask(query)
		if got.Outcome != impls.Found {
			continue
		}
		start, state := hopfield.Encode(c.Shape, query), hopfield.Encode(c.Shape, got.Word)
		for i, spin := range state {
			field, scale := 0.0, 1.0 // where the patterns span everything, a row is only rounding
			for j, other := range state {
				if weight := weights.At(i, j); i != j || options.Self {
					field, scale = field+weight*float64(other), scale+math.Abs(weight)
				}
			}
			if held := options.Clamp && start[i] != 0; !held && field*float64(spin) < -weightRounding*scale {
				c.Failf("got %v, but the field on its neuron %d is %v", got, i, field)
			}
		}
	}
}

var fixedPoint = Law{
	Name:     "FixedPoint",
	Sentence: "One more step leaves a found answer as it is, with sign(0) = +1.",
	Source:   "§IV",
	Model:    "hopfield",
	When:     anyCold,
	AnySize:  true,
	Check: func(c *Case) {
		clamp := hopfieldOptions(c).Clamp
		oneStep := hopfieldWith(c, func(o *hopfield.Options) { o.Async, o.Clamp, o.Steps = false, false, 1 })
		for _, query := range c.Queries {
			got := c.Ask(query)
			if got.Outcome != impls.Found {
				continue
			}
			next := c.AskOf(oneStep, got.Word).Word
			for i := range next {
				if held := clamp && query[i] != impls.Erased; !held && next[i] != got.Word[i] {
					c.About(query)
					c.Failf("got %v, but one more step leads to %v", got, next)
				}
			}
		}
	},
}

// Storkey's diagonal can be negative, and a neuron that opposes itself never rests.
var energyNeverRises = Law{
	Name:     "EnergyNeverRises",
	Sentence: "Asynchronous updates never raise the energy.",
	Source:   "Hopfield, 1982",
	Model:    "hopfield",
	When: cold("`update=async`, but not `storkey` with `self`", func(o hopfield.Options) bool {
		return o.Async && (o.Rule != hopfield.Storkey || !o.Self)
	}),
	AnySize: true,
	Check: func(c *Case) {
		var weights *mat.SymDense
		slack := weightRounding * float64(len(c.Words))
		if hopfieldOptions(c).Rule != hopfield.Dense {
			weights = hopfieldWeights(c)
			slack = weightRounding * (1 + mat.Norm(weights, 1)) * float64(weights.SymmetricDim())
		}
		for _, query := range c.Queries {
			got, steps := c.Ask(query), hopfieldTrace(c, query)
			if got.Outcome == impls.Cycle {
				c.Failf("got %v, but a cycle would have to regain energy", got)
			}
			// A dense memory's energy may rise as erased neurons leave 0, in the first sweep.
			for i := 1; i < len(steps); i++ {
				filling := weights == nil && slices.Contains(steps[i-1].State, 0)
				if before, after := steps[i-1].Energy, steps[i].Energy; !(after <= before+slack) && !filling {
					c.Failf("step %d of Trace takes the energy from %v to %v", i, before, after)
				}
			}
			if weights != nil && !slices.Contains(got.Word, impls.Erased) {
				if before, after := energyOf(c, weights, query), energyOf(c, weights, got.Word); after > before+slack {
					c.Failf("got %v of energy %v, from a query of energy %v", got, after, before)
				}
			}
		}
	},
}

func energyOf(c *Case, weights *mat.SymDense, word impls.Word) float64 {
	state := mat.NewVecDense(weights.SymmetricDim(), nil)
	for i, spin := range hopfield.Encode(c.Shape, word) {
		state.SetVec(i, float64(spin))
	}
	return -mat.Inner(state, weights, state) / 2
}

var shortCycles = Law{
	Name:     "ShortCycles",
	Sentence: "Synchronous steps end at a fixed point or in a cycle of two.",
	Source:   "§IV: M is symmetric",
	Model:    "hopfield",
	When:     cold("`update=sync`, not `dense`", func(o hopfield.Options) bool { return !o.Async && o.Rule != hopfield.Dense }),
	Sets:     Sets{OneIn: 2},
	AnySize:  true,
	Check: func(c *Case) {
		const manySteps = 10_000
		for _, query := range c.Queries {
			got := c.Ask(query)
			switch {
			case got.Outcome == impls.Capped:
				if c.AskOf(c.Reference(), query).Outcome != impls.Capped {
					c.Failf("got %v, but the network settles or cycles before its cap", got)
				}
				if c.AskOf(hopfieldWith(c, func(o *hopfield.Options) { o.Steps = manySteps }), query).Outcome == impls.Capped {
					c.Failf("naive neither settles nor cycles in %d steps", manySteps)
				}
			case got.Outcome == impls.Cycle && !hopfieldOptions(c).Clamp && !slices.Contains(got.Word, impls.Erased):
				twoSteps := c.AskOf(hopfieldWith(c, func(o *hopfield.Options) { o.Steps = 2 }), got.Word)
				c.About(query)
				if twoSteps.Outcome == impls.Found || !slices.Equal(twoSteps.Word, got.Word) {
					c.Failf("got %v, which is not on a cycle of two steps", got)
				}
			}
			steps := hopfieldTrace(c, query)
			for i, step := range steps {
				for j := range i - 2 {
					if slices.Equal(step.State, steps[j].State) {
						c.Failf("Trace returns at step %d to the state of step %d", i, j)
					}
				}
			}
		}
	},
}

// hasUsualMargin holds where a lone pattern's weights are all of one size. The perceptron rule then learns it once at each neuron.
func hasUsualMargin(o hopfield.Options) bool { return marginOf(o) == hopfield.DefaultMargin }

func marginOf(o hopfield.Options) float64 { return cmp.Or(o.Margin, hopfield.DefaultMargin) }

var onePatternRecovered = Law{
	Name:     "OnePatternRecovered",
	Sentence: "A lone pattern is recovered when right neurons outnumber wrong ones by 2 or more.",
	Source:   "lecture: the magnet",
	Model:    "hopfield",
	When:     cold("not with a `margin` other than 1", hasUsualMargin),
	Sets:     OneWordSets,
	Check: func(c *Case) {
		pattern := c.Words[0]
		n := c.Shape.Length
		atTheBound := []impls.Word{c.Damage(pattern, 0, max(0, n-2)/2), c.Damage(pattern, max(0, n-2), 0)}
		for _, query := range slices.Concat(c.Queries, atTheBound) {
			if reachable(c, query, pattern) && spinOverlap(hopfield.Encode(c.Shape, query), hopfield.Encode(c.Shape, pattern)) >= 2 {
				c.WantWord(query, pattern)
			}
		}
	},
}

var onePatternIsHebb = Law{
	Name:     "OnePatternIsHebb",
	Sentence: "With one pattern, the rule gives Hebb's answers.",
	Source:   "Storkey; the pseudo-inverse",
	Model:    "hopfield",
	When: cold("`storkey`, `projection`, `perceptron` with `margin=1`", func(o hopfield.Options) bool {
		return o.Rule == hopfield.Storkey || o.Rule == hopfield.Projection || o.Rule == hopfield.Perceptron && hasUsualMargin(o)
	}),
	Sets:  OneWordSets,
	Check: checkHebbsAnswers,
}

var storedPatternsRest = Law{
	Name:     "StoredPatternsRest",
	Sentence: "Every stored pattern is a fixed point.",
	Source:   "the pseudo-inverse",
	Model:    "hopfield",
	When:     cold("`projection`, `self=true`", func(o hopfield.Options) bool { return o.Rule == hopfield.Projection && o.Self }),
	AnySize:  true,
	Check:    NoErasureNoError.Check,
}

var degreeTwoIsHebb = Law{
	Name:     "DegreeTwoIsHebb",
	Sentence: "A dense memory of degree 2 gives Hebb's answers.",
	Source:   "Krotov and Hopfield",
	Model:    "hopfield",
	When:     cold("`degree=2`", func(o hopfield.Options) bool { return o.Degree == 2 }),
	AnySize:  true,
	Check:    checkHebbsAnswers,
}

func checkHebbsAnswers(c *Case) {
	if hopfieldOptions(c).Async && !c.ExactTies {
		c.Skip("the order of a sweep is a kind of tie, and ExactTies was not given")
	}
	hebb := hopfieldWith(c, func(o *hopfield.Options) {
		*o = hopfield.Options{Self: o.Self, Async: o.Async, Clamp: o.Clamp, Steps: o.Steps, Seed: o.Seed}
	})
	for _, query := range c.Queries {
		c.WantAlike(query, c.Ask(query), "under this rule", c.AskOf(hebb, query), "under Hebb's")
	}
}

// closePatternRecovered rests on this: leaving out a neuron moves each overlap
// by at most 1, so a lead of more than 2 + ln(m−1) outweighs all other patterns
// at every neuron, and no step towards the pattern lessens the lead.
var closePatternRecovered = Law{
	Name:     "ClosePatternRecovered",
	Sentence: "A pattern is recovered if its overlap leads all others by more than 2 + ln m.",
	Source:   "Demircigil and others",
	Model:    "hopfield",
	When:     cold("`degree=exp`", func(o hopfield.Options) bool { return o.Degree == hopfield.Exponential }),
	AnySize:  true,
	Check: func(c *Case) {
		patterns := patternsOf(c)
		for _, query := range slices.Concat(c.Queries, c.SomeWords()) {
			state := hopfield.Encode(c.Shape, query)
			best, highest, second := 0, math.MinInt32, 0
			for rank, pattern := range patterns {
				o := spinOverlap(state, pattern)
				if o > highest {
					best, highest, o = rank, o, highest
				}
				second = max(second, o)
			}
			if float64(highest-second) > 2+math.Log(float64(len(patterns))) && reachable(c, query, c.Words[best]) {
				c.WantWord(query, c.Words[best])
			}
		}
	},
}

// onePatternOf moves every drawn set to one binary pattern of so many neurons.
func onePatternOf(neurons int) func(Spec) Spec {
	return func(spec Spec) Spec {
		spec.Shape, spec.Count = impls.Shape{Alphabet: 2, Length: neurons}, 1
		return spec
	}
}

// reachesMeanField leaves out the temperatures near the critical one of 1, where the overlap is slow to settle.
func reachesMeanField(o hopfield.Options) bool {
	const maxOrdered, minDisordered, minSteps = 0.6, 1.5, 20
	farFromCritical := o.Temperature <= maxOrdered || o.Temperature >= minDisordered
	return o.Temperature > 0 && farFromCritical && cmp.Or(o.Steps, hopfield.DefaultSteps) >= minSteps && !o.Clamp && !isPerceptron(o)
}

var meanField = Law{
	Name:     "MeanField",
	Sentence: "The overlap with a lone pattern ends near the solution of m = tanh(m/T).",
	Source:   "lecture: the magnet",
	Model:    "hopfield",
	When: When(hopfield.Model, "`temperature` up to 0.6 or from 1.5, 20 `steps` or more, `clamp=false`, not `perceptron`",
		reachesMeanField),
	Sets: Sets{Scale: largeWork / usualWork, OneIn: 100, Narrow: onePatternOf(512)},
	Check: func(c *Case) {
		temperature, neurons := hopfieldOptions(c).Temperature, float64(c.Shape.Length)
		want := theory.MeanFieldOverlap(temperature)
		spread := 1 - want*want
		const allowedDeviations, allowedNeurons = 6, 20
		allowed := allowedDeviations*math.Sqrt(spread/(neurons*(1-spread/temperature))) + allowedNeurons/neurons
		answer := hopfield.Encode(c.Shape, c.Ask(c.Words[0]).Word)
		if got := float64(spinOverlap(answer, patternsOf(c)[0])) / neurons; math.Abs(got-want) > allowed {
			c.Failf("the overlap ends at %.3f, want %.3f ± %.3f", got, want, allowed)
		}
	},
}

func isPerceptron(o hopfield.Options) bool { return o.Rule == hopfield.Perceptron }

var perceptronEpoch = Law{
	Name:     "PerceptronEpoch",
	Sentence: "The weights are those of one epoch fewer, after one more sweep that adds ξᵢξⱼ to wᵢⱼ and wⱼᵢ wherever ξᵢhᵢ < margin·N.",
	Source:   "Gardner; Diederich and Opper",
	Model:    "hopfield",
	When:     When(hopfield.Model, "`perceptron`, at any temperature", isPerceptron),
	GoOnly:   true,
	Sets:     Sets{Scale: 10, OneIn: 5},
	Check: func(c *Case) {
		if _, ok := c.Memory.(weigher); !ok {
			c.Skip(lacksMethod)
		}
		options, patterns := hopfieldOptions(c), patternsOf(c)
		neurons := len(patterns[0])
		want := mat.NewSymDense(neurons, nil)
		if before := cmp.Or(options.Epochs, hopfield.DefaultEpochs) - 1; before > 0 {
			want = must(hopfieldWith(c, func(o *hopfield.Options) { o.Epochs = before }).(weigher).Weights())
		}
		for _, rank := range hopfield.LearningOrder(c.Set, options) {
			xi := patterns[rank]
			for i := range xi {
				if stability(want, xi, i) >= marginOf(options)*float64(neurons) {
					continue
				}
				for j := range xi {
					want.SetSym(i, j, want.At(i, j)+float64(xi[i]*xi[j]))
				}
				want.SetSym(i, i, 0)
			}
		}
		if got := hopfieldWeights(c); !mat.Equal(got, want) {
			c.Failf("the weights are\n%v\nwant\n%v", mat.Formatted(got), mat.Formatted(want))
		}
	},
}

// stability returns ξᵢhᵢ.
func stability(weights mat.Matrix, xi hopfield.State, i int) (sum float64) {
	for j := range xi {
		sum += float64(xi[i]*xi[j]) * weights.At(i, j)
	}
	return sum
}

// learnedPatternsRest asks for no weights of the memory, so it binds one that shows none.
var learnedPatternsRest = Law{
	Name:     "LearnedPatternsRest",
	Sentence: "A pattern that the rule has brought to its margin at every neuron is a fixed point.",
	Source:   "Gardner; Diederich and Opper",
	Model:    "hopfield",
	When:     cold("`perceptron`", isPerceptron),
	Sets:     Sets{Scale: 10, OneIn: 2, Fixed: specsOf(impls.Shape{Alphabet: 2, Length: 24}, 8, 16)},
	Check: func(c *Case) {
		weights := must(c.Reference().(weigher).Weights())
		for rank, xi := range patternsOf(c) {
			least := math.Inf(1)
			for i := range xi {
				least = min(least, stability(weights, xi, i))
			}
			if least >= marginOf(hopfieldOptions(c))*float64(len(xi)) {
				c.WantWord(c.Words[rank], c.Words[rank])
			}
		}
	},
}

// reachable reports whether clamping lets the network get from query to word.
func reachable(c *Case, query, word impls.Word) bool {
	return !hopfieldOptions(c).Clamp || word.Fits(query)
}

func patternsOf(c *Case) []hopfield.State {
	patterns := make([]hopfield.State, len(c.Words))
	for rank, word := range c.Words {
		patterns[rank] = hopfield.Encode(c.Shape, word)
	}
	return patterns
}

// spinOverlap returns the neurons in which two states agree, less those in which they are opposed.
func spinOverlap(a, b hopfield.State) (sum int) {
	for i, spin := range a {
		sum += int(spin * b[i])
	}
	return sum
}

var exercise1 = Law{
	Name:     "Exercise1",
	Sentence: "One pattern of 9 neurons is recovered from up to 4 wrong and inverted by more; without self, a tie decides at 4 and 5.",
	Source:   "lecture: exercise 1",
	Model:    "hopfield",
	When: cold("`hebb`, `update=sync`, `clamp=false`", func(o hopfield.Options) bool {
		return o.Rule == hopfield.Hebb && !o.Async && !o.Clamp
	}),
	Sets: Sets{Narrow: onePatternOf(9)},
	Check: func(c *Case) {
		pattern, n := c.Words[0], c.Shape.Length
		inverse := c.Damage(pattern, 0, n)
		for wrong := range n + 1 {
			query := c.Damage(pattern, 0, wrong)
			switch lead := n - 2*wrong; {
			case !hopfieldOptions(c).Self && (lead == 1 || lead == -1): // a tie decides
			case lead > 0:
				c.WantWord(query, pattern)
			default:
				c.WantWord(query, inverse)
			}
		}
	},
}

// exercise2 draws a₂ and ϑ as small multiples of ¼, so the sums are exact.
var exercise2 = Law{
	Name:     "Exercise2",
	Sentence: "The rate rule a₂(v_pre − ϑ)(v_post − ϑ) learns ½·a₂·ϑ² times the network's weights.",
	Source:   "lecture: exercise 2",
	Model:    "hopfield",
	When:     cold("`hebb`", func(o hopfield.Options) bool { return o.Rule == hopfield.Hebb }),
	Sets:     Sets{OneIn: 2},
	Check: func(c *Case) {
		a2, theta := float64(1+c.Rand.IntN(8))/4, float64(1+c.Rand.IntN(8))/4
		learned := must(hopfield.Covariance(a2, theta).Learn(c.Set, 2*theta, 0.5))
		weights := hopfieldWeights(c)
		for i := range weights.SymmetricDim() {
			for j := range weights.SymmetricDim() {
				if want := 0.5 * a2 * theta * theta * weights.At(i, j); i != j && learned.At(i, j) != want {
					c.Failf("with a₂=%v and ϑ=%v the rate rule learns %v at (%d, %d), but the weight there scales to %v",
						a2, theta, learned.At(i, j), i, j, want)
				}
			}
		}
		wantRestUnder(c, learned)
	},
}

// orthogonalSets hold patterns that are orthogonal within each quarter, so that
// spoiling whole quarters of one leaves its overlap with the others at zero.
var orthogonalSets = Sets{
	OneIn: 2,
	Narrow: func(spec Spec) Spec {
		const maxQuarterBits = 4
		spec.Shape = impls.Shape{Alphabet: 2, Length: 4 << min(maxQuarterBits, bits.Len(uint(spec.Shape.Length-1)))}
		spec.Count = min(spec.Count, spec.Shape.Length/4)
		return spec
	},
	Make: func(spec Spec, rng *rand.Rand) *impls.Set {
		mask := must(fixtures.Uniform(spec.Shape, 1, rng.Uint64())).Word(0)
		words := wordsOf(must(fixtures.Orthogonal(spec.Shape.Length/4, min(spec.Count, spec.Shape.Length/4))))
		for rank, quarter := range words {
			words[rank] = slices.Repeat(quarter, 4)
			for i := range mask {
				words[rank][i] ^= mask[i]
			}
		}
		return must(impls.NewSet(spec.Shape, words, nil))
	},
}

var exercise3 = Law{
	Name:     "Exercise3",
	Sentence: "Among orthogonal patterns, a state that overlaps one alone lands on it in one step.",
	Source:   "lecture: exercise 3",
	Model:    "hopfield",
	When: cold("`hebb`, `update=sync`, `self=true`", func(o hopfield.Options) bool {
		return o.Rule == hopfield.Hebb && !o.Async && o.Self
	}),
	Sets: orthogonalSets,
	Check: func(c *Case) {
		oneStep := func(query, pattern impls.Word) {
			c.WantWord(query, pattern)
			if steps := hopfieldTrace(c, query); len(steps) > 1 && !slices.Equal(steps[1].Word, pattern) {
				c.Failf("the first step of Trace lands on %v, want %v", steps[1].Word, pattern)
			}
		}
		quarter := c.Shape.Length / 4
		for _, pattern := range c.SomeWords() {
			erased, inverted := slices.Clone(pattern), slices.Clone(pattern)
			erase(erased[quarter*(1+c.Rand.IntN(3)):])
			oneStep(erased, pattern)
			for i := range quarter {
				inverted[i] ^= 1
			}
			if reachable(c, inverted, pattern) {
				oneStep(inverted, pattern)
			}
		}
	},
}
