package modern

import (
	"math"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/kernel"
)

// A Similarity is a way to score a word against the state.
type Similarity uint8

// The similarities. On binary words they give the same answers.
const (
	L2  Similarity = iota // minus half the squared distance
	Dot                   // the dot product, as in Ramsauer's network
	L1                    // minus the Manhattan distance
)

// In a similarity, top is the highest symbol, A-1.
type similarity struct {
	name string

	// score is the definition, times top², which makes it an integer.
	score func(word, state impls.Word, top int64) int64
	// stateTerm is the factor of the state's squared length in the energy.
	stateTerm float64

	// The rest serves Bitpacked. Up to a constant, the score is -unit·cost under the metric.
	metric kernel.Metric
	unit   func(top int64) int64

	// costBefore returns the most that a word can have cost before the state moved so far under
	// moveMetric, if it now costs bound or less.
	costBefore func(bound, moved, top int64) int64
	moveMetric kernel.Metric
}

var similarities = [...]similarity{
	L2: {
		name: "l2",
		score: func(word, state impls.Word, _ int64) (score int64) {
			for i, symbol := range state {
				if symbol != impls.Erased {
					difference := int64(word[i]) - int64(symbol)
					score -= 2 * difference * difference
				}
			}
			return score
		},
		metric: kernel.Squared,
		unit:   func(int64) int64 { return 2 },
		costBefore: func(bound, moved, _ int64) int64 {
			const rounding = 2 // more than the root can be off by
			root := int64(math.Sqrt(float64(bound)*float64(moved))) + rounding
			return bound + moved + 2*root // (√bound + √moved)²
		},
		moveMetric: kernel.Squared,
	},
	Dot: {
		name: "dot",
		score: func(word, state impls.Word, top int64) (score int64) {
			for i, symbol := range state {
				if symbol != impls.Erased {
					score += (2*int64(word[i]) - top) * (2*int64(symbol) - top)
				}
			}
			return score
		},
		stateTerm:  0.5,
		metric:     kernel.Product,
		unit:       func(int64) int64 { return 2 },
		costBefore: func(bound, moved, top int64) int64 { return bound + 2*top*moved },
		moveMetric: kernel.Absolute,
	},
	L1: {
		name: "l1",
		score: func(word, state impls.Word, top int64) (score int64) {
			for i, symbol := range state {
				if symbol != impls.Erased {
					difference := int64(word[i]) - int64(symbol)
					score -= 2 * top * max(difference, -difference)
				}
			}
			return score
		},
		metric:     kernel.Absolute,
		unit:       func(top int64) int64 { return 2 * top },
		costBefore: func(bound, moved, _ int64) int64 { return bound + moved },
		moveMetric: kernel.Absolute,
	},
}
