package props

import (
	"cmp"
	"math"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/modern"
)

func init() {
	Register(
		SettlesAsDefined.For("modern", Condition{}),
		withinTheWords, restsAtItsMean, stepIsTheMean, halvesRoundUp, separatedWordRecovered, binarySimilaritiesAgree,
	)
}

var modernTakesOneStep = When(modern.Model, "`steps=1`", func(o modern.Options) bool { return o.Steps == 1 })

// softmaxWeights returns exp(β·(score - best score)) for each word, in real numbers as the papers have it.
func softmaxWeights(c *Case, state impls.Word) []float64 {
	o := Options(c, modern.Model)
	similarity := map[modern.Similarity]func(x, y float64) float64{
		modern.L2:  func(x, y float64) float64 { return -(x - y) * (x - y) / 2 },
		modern.Dot: func(x, y float64) float64 { return x * y },
		modern.L1:  func(x, y float64) float64 { return -math.Abs(x - y) },
	}[o.Similarity]
	spacing := 2 / float64(c.Shape.Alphabet-1)
	weights := make([]float64, len(c.Words))
	for rank, word := range c.Words {
		for i, symbol := range state {
			if symbol != impls.Erased {
				weights[rank] += similarity(spacing*float64(word[i])-1, spacing*float64(symbol)-1)
			}
		}
	}
	best := slices.Max(weights)
	for rank, score := range weights {
		weights[rank] = math.Exp(cmp.Or(o.Beta, modern.DefaultBeta) * (score - best))
	}
	return weights
}

// meanSlack is the most by which rounding the weights to 24 bits, and the scores here to 53, can move a mean.
func meanSlack(c *Case) float64 {
	scoreError := 0x1p-50 * float64(c.Shape.Length) * float64(c.Shape.Length)
	weightError := 0x1p-24 + scoreError*cmp.Or(Options(c, modern.Model).Beta, modern.DefaultBeta)
	return weightError * float64(len(c.Words)) * float64(c.Shape.Alphabet)
}

// wantMean fails unless each symbol of got is nearest to the weighted mean of the words, under the weights of a state.
func wantMean(c *Case, got Reply, state impls.Word) {
	means, total := make([]float64, len(state)), 0.0
	for rank, weight := range softmaxWeights(c, state) {
		total += weight
		for i, symbol := range c.Words[rank] {
			means[i] += weight * float64(symbol)
		}
	}
	slack := meanSlack(c)
	for i, sum := range means {
		if math.Abs(sum/total-float64(got.Word[i])) > 0.5+slack {
			c.Failf("got %v, but a step from %v gives the mean %.3f at position %d", got, state, sum/total, i)
		}
	}
}

var withinTheWords = Law{
	Name:     "WithinTheWords",
	Sentence: "Each symbol of an answer lies between the lowest and the highest that the words have at its position.",
	Source:   "Ramsauer and others: a step ends in the words' convex hull",
	Model:    "modern",
	AnySize:  true,
	Check: func(c *Case) {
		lowest, highest := slices.Clone(c.Words[0]), slices.Clone(c.Words[0])
		for _, word := range c.Words {
			for i, symbol := range word {
				lowest[i], highest[i] = min(lowest[i], symbol), max(highest[i], symbol)
			}
		}
		for _, query := range c.Queries {
			got := c.Ask(query)
			for i, symbol := range got.Word {
				if symbol < lowest[i] || symbol > highest[i] {
					c.Failf("got %v, but the words have %d to %d at position %d", got, lowest[i], highest[i], i)
				}
			}
		}
	},
}

var restsAtItsMean = Law{
	Name:     "FixedPoint",
	Sentence: "A found answer is, to the nearest symbol, the mean of the words under its own softmax weights.",
	Source:   "Ramsauer and others: the update rule",
	Model:    "modern",
	Sets:     LoadedSets,
	Check: func(c *Case) {
		for _, query := range c.Queries {
			if got := c.Ask(query); got.Outcome == impls.Found {
				wantMean(c, got, got.Word)
			}
		}
	},
}

var stepIsTheMean = Law{
	Name:     "StepIsTheMean",
	Sentence: "One step gives, to the nearest symbol, the mean of the words under the softmax of their scores on the symbols shown.",
	Source:   "Millidge and others: similarity, separation, projection",
	Model:    "modern",
	When:     modernTakesOneStep,
	Check: func(c *Case) {
		for _, query := range c.Queries {
			wantMean(c, c.Ask(query), query)
		}
	},
}

var halvesRoundUp = Law{
	Name:     "HalvesRoundUp",
	Sentence: "From a query that shows nothing, one step gives the plain mean of the words, with halves rounded up.",
	Source:   "the model's definition",
	Model:    "modern",
	When:     modernTakesOneStep,
	AnySize:  true,
	Check: func(c *Case) {
		want, count := make(impls.Word, c.Shape.Length), int64(len(c.Words))
		for i := range want {
			sum := int64(0)
			for _, word := range c.Words {
				sum += int64(word[i])
			}
			want[i] = impls.Symbol((2*sum + count) / (2 * count))
		}
		c.WantWord(c.Damage(want, len(want), 0), want)
	},
}

// outweighingWord returns the word that all others together cannot move by half a symbol in a step from state, or nil.
func outweighingWord(c *Case, state impls.Word) impls.Word {
	weights, others := softmaxWeights(c, state), -1.0
	for _, weight := range weights {
		others += weight
	}
	if others*float64(c.Shape.Alphabet-1)+meanSlack(c) >= 0.5 {
		return nil
	}
	return c.Words[slices.Index(weights, 1)]
}

var separatedWordRecovered = Law{
	Name:     "SeparatedWordRecovered",
	Sentence: "A word is recovered if it outweighs all others together 2·A times over, both from the query and from itself.",
	Source:   "Ramsauer and others: retrieval with one update",
	Model:    "modern",
	Check: func(c *Case) {
		for _, query := range c.Queries {
			if word := outweighingWord(c, query); word != nil && slices.Equal(outweighingWord(c, word), word) {
				c.WantWord(query, word)
			}
		}
	},
}

var binarySimilaritiesAgree = Law{
	Name:     "BinarySimilaritiesAgree",
	Sentence: "On binary words, the answers are those of l2.",
	Source:   "each score is then a constant less twice the mismatches",
	Model:    "modern",
	When:     When(modern.Model, "`dot`, `l1`", func(o modern.Options) bool { return o.Similarity != modern.L2 }),
	Sets: Sets{OneIn: 2, Narrow: func(spec Spec) Spec {
		spec.Shape.Alphabet = 2
		return spec
	}},
	Check: func(c *Case) {
		o := Options(c, modern.Model)
		o.Similarity = modern.L2
		l2 := c.ReferenceOf(catalog.With(modern.Model, o))
		for _, query := range c.Queries {
			c.WantAlike(query, c.Ask(query), "from the memory", c.AskOf(l2, query), "under l2")
		}
	},
}
