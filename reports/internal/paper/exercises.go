package paper

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/hopfield"
	"github.com/mlam/mlam/props/theory"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

func exercises(s *section) {
	exercise1(s)
	exercise2(s)
	exercise3(s)
	exercise4(s)
}

// inverted returns a binary word with its first bits flipped.
func inverted(word impls.Word, first int) impls.Word {
	word = slices.Clone(word)
	for i := range first {
		word[i] ^= 1
	}
	return word
}

func exercise1(s *section) {
	const neurons = 9
	every := must(fixtures.Uniform(binary(neurons), 1<<neurons, 0))
	outcomes := func(self bool, wrong int) []string {
		var recovered, opposite int
		for rank := range every.Len() {
			word, answer := every.Word(rank), make(impls.Word, neurons)
			outcome := must(must(hopfield.NewNaive(setOf(word), hopfield.Options{Self: self})).Retrieve(answer, inverted(word, wrong)))
			if outcome == impls.Found && slices.Equal(answer, word) {
				recovered++
			} else if outcome == impls.Found && slices.Equal(answer, inverted(word, neurons)) {
				opposite++
			}
		}
		return []string{strconv.Itoa(recovered), strconv.Itoa(opposite), strconv.Itoa(every.Len() - recovered - opposite)}
	}
	t := table.New("wrong neurons", "self=true: recovered", "inverted", "cycle", "self=false: recovered", "inverted", "cycle")
	for wrong := 1; wrong <= 6; wrong++ {
		t.Add(slices.Concat([]string{strconv.Itoa(wrong)}, outcomes(true, wrong), outcomes(false, wrong))...)
	}
	s.say(`**1. One pattern in 9 neurons.** The weights are wᵢⱼ = ξᵢξⱼ, and each neuron follows the majority. With the slides' sum
(self=true), up to 4 wrong neurons are mended and 5 or more give the inverse. With a zero diagonal, ties decide at 4 and 5.
The table counts the fates of all %d patterns, with their first neurons wrong.`, every.Len())
	s.table("exercise1", t)
}

func exercise2(s *section) {
	const a2, theta, seconds = 0.5, 10.0, 0.5
	set, rule := must(fixtures.Uniform(binary(16), 5, s.Seed)), hopfield.Covariance(a2, theta)
	var gap mat.Dense
	gap.Scale(seconds*a2*theta*theta, must(must(hopfield.NewNaive(set, hopfield.Options{Self: true})).Weights()))
	gap.Sub(&gap, must(rule.Learn(set, 2*theta, seconds)))
	s.say(`**2. Hebb's rule from rates.** Let a neuron fire at 2ϑ for +1 and at 0 for −1, so that v − ϑ = ϑξ. Then 0.5 s a pattern of
dw/dt = a₂(v_pre − ϑ)(v_post − ϑ) gives 0.5·a₂·ϑ² times the Hebb matrix. Multiplied out, the rule has a₀ = a₂ϑ² and
a₁ = −a₂ϑ on both sides. With a₂ = %v and ϑ = %v those are %v and %v, and on %d random patterns the learned weights differ from
%v times Hebb's by %v.`, a2, theta, rule.A0, rule.A1Pre, set.Len(), seconds*a2*theta*theta, mat.Norm(&gap, math.Inf(1)))
}

func exercise3(s *section) {
	const neurons, patterns, third, flipped = 64, 4, 2, 24
	set := must(fixtures.Orthogonal(neurons, patterns))
	t := table.New("step", "pattern 1", "pattern 2", "pattern 3", "pattern 4")
	// These patterns are orthogonal on every 4 neurons, so flipping 24 leaves no overlap with the others.
	for time, step := range trace(set, hopfield.Options{Self: true}, inverted(set.Word(third), flipped)) {
		cells := []string{strconv.Itoa(time)}
		for _, overlap := range hopfield.Overlaps(set, step.State) {
			cells = append(cells, fmt.Sprint(overlap))
		}
		t.Add(cells...)
	}
	s.say(`**3. Four orthogonal patterns.** The field is hᵢ = Σ ξᵢm over the patterns and their overlaps m. If only pattern 3 has
an overlap, and it is positive, one step lands on pattern 3, and the network stays there.
The overlaps, with N=%d and self=true:`, neurons)
	s.table("exercise3", t)
}

func exercise4(s *section) {
	const neurons, large, perMille = 1000, 1_000_000, 1e-3
	s.say(`**4. How many patterns?** (a) A neuron's field is a signal of N plus a random walk of about N·p steps, so it flips with
probability ½·erfc(√(N/2p)). (b) One wrong pixel in %d, on average, allows p = %d, or %d by the exact binomial law. (c) One per mille
allows p = %.4f·N.`, neurons, must(theory.Gaussian.Capacity(neurons, perMille)), must(theory.Exact.Capacity(neurons, perMille)),
		float64(must(theory.Gaussian.Capacity(large, perMille)))/large)
}
