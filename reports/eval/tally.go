package eval

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mlam/mlam/impls"
)

// A tally sums the scores of sets. It holds integers, so their order cannot matter,
// and of 64 bits on any machine, which is room for MaxTrials squared.
type tally struct {
	score
	sets, bytes                                  int64
	wrongSquared, wrongByQueries, queriesSquared int64

	enumerated *counts[float64] // nil if the queries were a sample

	modelBits float64 // as the memory of the first set gave them, or 0

	impl       string // that held the first set, or else that refused
	refusal    error  // of the first set that was refused
	refusedSet int
}

func (t *tally) addSet(index int, set score, impl string, bytes int) {
	if index == 0 && t.refusal == nil {
		t.impl = impl
	}
	t.add(set)
	t.sets++
	t.bytes += int64(bytes)
	t.wrongSquared += set.wrongWords * set.wrongWords
	t.wrongByQueries += set.wrongWords * set.queries
	t.queriesSquared += set.queries * set.queries
}

func (t *tally) addEnumerated(all weightedScore, impl string, bytes int) {
	t.addSet(0, all.score, impl, bytes)
	t.enumerated = &all.weighted
}

func (t *tally) noteModelBits(index int, memory impls.Memory) {
	if sizer, ok := memory.(impls.ModelSizer); ok && index == 0 {
		t.modelBits = sizer.ModelBits()
	}
}

func (t *tally) refuse(index int, by built) {
	if t.refusal == nil || index < t.refusedSet {
		t.impl, t.refusal, t.refusedSet = by.name, by.refusal, index
	}
}

// result returns what was measured on sets of so many words.
func (t *tally) result(shape impls.Shape, words int) (r *Result) {
	if t.enumerated != nil {
		r = t.enumerated.result(shape)
		r.Low, r.High, r.Exact, r.ErrorMethod = r.Error, r.Error, true, Enumerated
	} else {
		r = t.counts.result(shape)
		r.Low, r.High = t.interval(words)
		r.ErrorMethod = Simulated
	}
	const tenths = 10
	r.Bytes, r.NanosPerQuery, r.Batched = int(t.bytes/t.sets), math.Round(tenths*t.medianNanos())/tenths, true
	r.Clock = t.clock()
	return r
}

// normal975 is the normal law's 97.5th percentile.
const normal975 = 1.959963984540054

// interval returns Wilson's 95% interval for the word error, which has a width
// even when no error was seen. Queries that share a random set of so many words
// fail together, so it counts them as fewer independent ones.
func (t *tally) interval(words int) (low, high float64) {
	p, z2 := t.wordError(), normal975*normal975
	n := t.independentQueries(words)
	// The ends are roots of a quadratic. This form gives exactly 0 at p = 0.
	lower := func(p float64) float64 {
		return 2 * n * p * p / (2*n*p + z2 + math.Sqrt(z2*(z2+4*n*p*(1-p))))
	}
	return lower(p), 1 - lower(1-p)
}

func (t *tally) independentQueries(words int) float64 {
	return float64(t.queries) / t.designEffect(words)
}

// designEffect returns how many queries are worth one independent query.
func (t *tally) designEffect(words int) float64 {
	const fewEvents = 5
	if t.sets == 1 {
		return 1
	}
	p, queries, sets := t.wordError(), float64(t.queries), float64(t.sets)
	effect := 1.0
	if 0 < p && p < 1 {
		scatter := float64(t.wrongSquared) - 2*p*float64(t.wrongByQueries) + p*p*float64(t.queriesSquared)
		student := distuv.StudentsT{Sigma: 1, Nu: sets - 1}.Quantile(0.975) / normal975
		effect = max(1, scatter*sets/(sets-1)/(queries*p*(1-p))*student*student)
	}
	// A few errors cannot show how they cluster, so assume that a word which fails once always fails.
	if repeats := 1 + (queries/sets-1)/float64(words); queries*min(p, 1-p) < fewEvents*repeats {
		effect = max(effect, repeats)
	}
	return min(effect, queries/sets)
}
