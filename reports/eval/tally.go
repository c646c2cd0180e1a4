package eval

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// A score counts the mistakes among some queries.
type score struct {
	queries, wrongWords, wrongSymbols int64
	nanos                             []float64 // a query, for each of the first blocks
}

func (s *score) add(other score) {
	const blocksTimed = 1024
	s.queries += other.queries
	s.wrongWords += other.wrongWords
	s.wrongSymbols += other.wrongSymbols
	if len(s.nanos) < blocksTimed {
		s.nanos = append(s.nanos, other.nanos...)
	}
}

func (s *score) wordError() float64 { return float64(s.wrongWords) / float64(s.queries) }

// medianNanos passes over the blocks that another process interrupted.
func (s *score) medianNanos() float64 { return slices.Sorted(slices.Values(s.nanos))[len(s.nanos)/2] }

// A tally sums the scores of sets. It holds integers, so their order cannot matter,
// and of 64 bits on any machine, which is room for MaxTrials squared.
type tally struct {
	score
	sets, bytes                                  int64
	wrongSquared, wrongByQueries, queriesSquared int64

	enumerated *weightedScore // nil if the queries were a sample

	refusal    error // of the first set that was refused
	refusedSet int
}

func (t *tally) add(set score, bytes int) {
	t.score.add(set)
	t.sets++
	t.bytes += int64(bytes)
	t.wrongSquared += set.wrongWords * set.wrongWords
	t.wrongByQueries += set.wrongWords * set.queries
	t.queriesSquared += set.queries * set.queries
}

func (t *tally) addEnumerated(all weightedScore, bytes int) {
	t.add(all.score, bytes)
	t.enumerated = &all
}

// result returns what was measured on sets of so many words of a length.
func (t *tally) result(words, length int) *Result {
	r := &Result{Bytes: int(t.bytes / t.sets), NanosPerQuery: math.Round(10*t.medianNanos()) / 10}
	if all := t.enumerated; all != nil {
		r.Error, r.SymbolError = all.wrongWordWeight/all.weight, min(1, all.wrongSymbolWeight/all.weight/float64(length))
		r.Low, r.High, r.Exact, r.ErrorMethod = r.Error, r.Error, true, Enumerated
		return r
	}
	r.Error, r.SymbolError = t.wordError(), float64(t.wrongSymbols)/float64(t.queries)/float64(length)
	r.Low, r.High = t.interval(words)
	r.ErrorMethod = Simulated
	return r
}

func (t *tally) refuse(set int, reason error) {
	if t.refusal == nil || set < t.refusedSet {
		t.refusal, t.refusedSet = reason, set
	}
}

// normal975 is the normal law's 97.5th percentile.
const normal975 = 1.959963984540054

// interval returns Wilson's 95% interval for the word error, which has a width
// even when no error was seen. Queries that share a random set of so many words
// fail together, so it counts them as fewer independent ones.
func (t *tally) interval(words int) (low, high float64) {
	p, z2 := t.wordError(), normal975*normal975
	n := float64(t.queries) / t.designEffect(words)
	// The ends are roots of a quadratic. This form gives exactly 0 at p = 0.
	lower := func(p float64) float64 {
		return 2 * n * p * p / (2*n*p + z2 + math.Sqrt(z2*(z2+4*n*p*(1-p))))
	}
	return lower(p), 1 - lower(1-p)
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
