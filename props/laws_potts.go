package props

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/potts"
)

func init() {
	const notCovariance = "`clamp=true`, not `covariance`"
	keepsLoneWord := func(layout potts.Layout) func(potts.Options) bool {
		return func(o potts.Options) bool { return !o.Unclamped && layout.Rule(o) != potts.Covariance }
	}
	Register(
		winnersAsDefined.For("potts", Condition{}),
		loneWordRecovered.For("potts", When(potts.Model, notCovariance, keepsLoneWord(potts.Clustered))),
		cliqueCompleted,

		winnersAsDefined.For("sparse", Condition{}),
		loneWordRecovered.For("sparse", When(potts.SparseModel, notCovariance, keepsLoneWord(potts.Sparse))),
		onesStay, kWinners,
	)
}

// A winnersNetwork is potts or sparse, read from the definition a second time. It shares no formula with package potts.
type winnersNetwork struct {
	potts.Options
	layout      potts.Layout
	clusterSize int // 1 in sparse
	k           int
	weights     [][]float64 // whole multiples of 2⁻¹⁶, so that their sums are exact
	biases      []float64
	breakTie    func(i, j int) int // puts the winner first
}

func newWinnersNetwork(model catalog.Model, shape impls.Shape, words []impls.Word) *winnersNetwork {
	n := &winnersNetwork{layout: potts.Clustered, clusterSize: shape.Alphabet, k: 1, breakTie: cmp.Compare[int]}
	n.Options, _ = catalog.OptionsOf(potts.Model, model)
	if o, isSparse := catalog.OptionsOf(potts.SparseModel, model); isSparse {
		n.Options, n.layout, n.clusterSize, n.k = o, potts.Sparse, 1, meanOnes(words)
	}
	neurons, m := shape.Length*n.clusterSize, float64(len(words))
	c := make([]float64, neurons)
	for range neurons {
		n.weights = append(n.weights, make([]float64, neurons))
	}
	for _, word := range words {
		active := n.active(word)
		for _, i := range active {
			c[i]++
			for _, j := range active {
				n.weights[i][j]++
			}
		}
	}
	rule := n.layout.Rule(n.Options)
	for i, row := range n.weights {
		n.biases = append(n.biases, definedBias(rule, m, c[i]))
		for j, cij := range row {
			row[j] = definedWeight(rule, m, c[i], c[j], cij)
		}
		clear(row[i-i%n.clusterSize:][:n.clusterSize])
	}
	return n
}

func definedWeight(rule potts.Rule, m, ci, cj, cij float64) float64 {
	switch {
	case rule == potts.Willshaw:
		return min(cij, 1)
	case rule == potts.Amari:
		return cij
	case rule == potts.Covariance:
		return m*cij - ci*cj
	case rule != potts.BCPNN:
		panic("the laws do not know this rule's weights")
	case ci*cj == 0:
		return 0
	case cij == 0:
		return toSixteenBits(-math.Log(m + 1))
	}
	return toSixteenBits(math.Log(m * cij / (ci * cj)))
}

func definedBias(rule potts.Rule, m, cj float64) float64 {
	switch {
	case rule != potts.BCPNN:
		return 0
	case cj == 0:
		return toSixteenBits(-2 * math.Log(m+1))
	}
	return toSixteenBits(math.Log(cj / m))
}

func toSixteenBits(x float64) float64 { return math.Round(x*0x1p16) / 0x1p16 }

func countOnes(word impls.Word) (ones int) {
	for _, symbol := range word {
		if symbol == 1 {
			ones++
		}
	}
	return ones
}

// meanOnes returns sparse's k.
func meanOnes(words []impls.Word) int {
	return max(1, int(math.Round(float64(countOnes(slices.Concat(words...)))/float64(len(words)))))
}

func (n *winnersNetwork) active(word impls.Word) (neurons []int) {
	for position, symbol := range word {
		if n.layout == potts.Sparse && symbol == 1 {
			neurons = append(neurons, position)
		} else if n.layout == potts.Clustered && symbol != impls.Erased {
			neurons = append(neurons, position*n.clusterSize+int(symbol))
		}
	}
	return neurons
}

// step returns the word after state, and whether a tie decided it.
func (n *winnersNetwork) step(state impls.Word, clamped []int) (next impls.Word, tied bool) {
	fields, order := slices.Clone(n.biases), make([]int, len(n.biases))
	for _, i := range n.active(state) {
		for j, weight := range n.weights[i] {
			fields[j] += weight
		}
	}
	for _, i := range clamped {
		fields[i] = math.Inf(1)
	}
	for i := range order {
		order[i] = i
	}
	rivals, winners := n.clusterSize, 1
	if n.layout == potts.Sparse {
		rivals, winners = len(fields), max(n.k, len(clamped))
	}
	next = make(impls.Word, len(state))
	for group := range slices.Chunk(order, rivals) {
		slices.SortFunc(group, func(i, j int) int { return cmp.Or(cmp.Compare(fields[j], fields[i]), n.breakTie(i, j)) })
		tied = tied || winners < rivals && fields[group[winners-1]] == fields[group[winners]]
		for _, i := range group[:winners] {
			next[i/n.clusterSize] = impls.Symbol(i % n.clusterSize)
			if n.layout == potts.Sparse {
				next[i] = 1
			}
		}
	}
	return next, tied
}

// settle returns the reply to a query, and whether a tie decided any step.
func (n *winnersNetwork) settle(query impls.Word) (reply Reply, anyTied bool) {
	var clamped []int
	if !n.Unclamped {
		clamped = n.active(query)
	}
	var before impls.Word
	state := query
	for range cmp.Or(n.Steps, potts.DefaultSteps) {
		next, tied := n.step(state, clamped)
		anyTied = anyTied || tied
		if slices.Equal(n.active(next), n.active(state)) {
			return Reply{Word: next, Outcome: impls.Found}, anyTied
		}
		if slices.Equal(n.active(next), n.active(before)) {
			return Reply{Word: next, Outcome: impls.Cycle}, anyTied
		}
		before, state = state, next
	}
	return Reply{Word: state, Outcome: impls.Capped}, anyTied
}

// fewOnesSets are small sets, loaded enough for a rule's details to matter. Binary words keep from all to a quarter of their ones.
var fewOnesSets = Sets{
	Narrow: func(spec Spec) Spec {
		const maxAlphabet, maxNeurons, maxCount = 12, 72, 60
		spec.Shape.Alphabet = 1 + wrapTo(spec.Shape.Alphabet-1, maxAlphabet-1)
		spec.Shape.Length, spec.Count = wrapTo(spec.Shape.Length, maxNeurons/spec.Shape.Alphabet), wrapTo(spec.Count, maxCount)
		return spec
	},
	Make: func(spec Spec, rng *rand.Rand) *impls.Set {
		const thinnest = 4
		words, oneIn := wordsOf(spec.set(rng)), 1+rng.IntN(thinnest)
		for _, word := range words {
			for i := range word {
				if spec.Shape.Alphabet == 2 && rng.IntN(oneIn) > 0 {
					word[i] = 0
				}
			}
		}
		return must(impls.NewSet(spec.Shape, words, nil))
	},
}

var winnersAsDefined = Law{
	Name:     "WinnersAsDefined",
	Sentence: "Where no tie decides a step, answer and outcome are those of the rule's weights and biases, with the highest fields winning.",
	Source:   "the rule's definition",
	Sets:     fewOnesSets,
	Check: func(c *Case) {
		network := newWinnersNetwork(c.Model, c.Shape, c.Words)
		for _, query := range c.Queries {
			if want, tied := network.settle(query); !tied || c.ExactTies {
				c.WantReply(query, want)
			}
		}
	},
}

var loneWordRecovered = Law{
	Name:     "LoneWordRecovered",
	Sentence: "A lone word is recovered from any part of it that shows an active neuron.",
	Source:   "the rule's definition",
	Sets:     OneWordSets,
	Check: func(c *Case) {
		for _, query := range c.Queries {
			shows := func(symbol impls.Symbol) bool { return symbol == 1 || symbol != impls.Erased && !c.Model.Traits.Binary }
			if c.Words[0].Fits(query) && slices.ContainsFunc(query, shows) {
				c.WantWord(query, c.Words[0])
			}
		}
	},
}

var cliqueCompleted = Law{
	Name:     "CliqueCompleted",
	Sentence: "A stored word with one erasure is completed to a word whose every two symbols some stored word has.",
	Source:   "Willshaw and others",
	Model:    "potts",
	When: When(potts.Model, "`willshaw`, `clamp=true`", func(o potts.Options) bool {
		return o.Rule == potts.Willshaw && !o.Unclamped
	}),
	Sets: fewOnesSets,
	Check: func(c *Case) {
		for _, word := range c.SomeWords() {
			if got := c.Ask(c.Damage(word, 1, 0)); !isClique(c, got.Word) {
				c.Failf("got %v, which is not a clique, but %v is", got, word)
			}
		}
	},
}

var onesStay = Law{
	Name:     "OnesStay",
	Sentence: "Every 1 of the query is in the answer.",
	Source:   "the model's definition",
	Model:    "sparse",
	When:     When(potts.SparseModel, "`clamp=true`", func(o potts.Options) bool { return !o.Unclamped }),
	AnySize:  true,
	Check: func(c *Case) {
		for _, query := range c.Queries {
			got := c.Ask(query)
			for i, symbol := range query {
				if symbol == 1 && got.Word[i] != 1 {
					c.Failf("got %v, without the 1 at position %d", got, i)
				}
			}
		}
	},
}

var kWinners = Law{
	Name:     "KWinners",
	Sentence: "An answer has k ones, the words' mean number rounded half up and at least 1, unless more are clamped.",
	Source:   "the model's definition",
	Model:    "sparse",
	AnySize:  true,
	Check: func(c *Case) {
		k, clamps := meanOnes(c.Words), !Options(c, potts.SparseModel).Unclamped
		for _, query := range c.Queries {
			want := k
			if clamps {
				want = max(k, countOnes(query))
			}
			if got := c.Ask(query); countOnes(got.Word) != want {
				c.Failf("got %v, want %d ones", got, want)
			}
		}
	},
}
