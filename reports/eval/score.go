package eval

import (
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/reports/eval/record"
)

// counts sum the judgements of some answers, each once or by the weight of its word.
type counts[T int64 | float64] struct {
	queries, wrongWords         T
	wrongSymbols, erasedSymbols T
	byVerdict                   [verdicts]T
}

func (c *counts[T]) count(j judgement, weight T) {
	c.queries += weight
	c.byVerdict[j.verdict] += weight
	if j.verdict != right {
		c.wrongWords += weight
	}
	c.wrongSymbols += T(weight * T(j.wrongSymbols))   //nolint:unconvert // the conversion forbids a fused multiply-add
	c.erasedSymbols += T(weight * T(j.erasedSymbols)) //nolint:unconvert // as above
}

func (c *counts[T]) add(other counts[T]) {
	c.queries += other.queries
	c.wrongWords += other.wrongWords
	c.wrongSymbols += other.wrongSymbols
	c.erasedSymbols += other.erasedSymbols
	for v, count := range other.byVerdict {
		c.byVerdict[v] += count
	}
}

func (c *counts[T]) perQuery(count T) float64 { return float64(count) / float64(c.queries) }

func (c *counts[T]) wordError() float64 { return c.perQuery(c.wrongWords) }

// result has the fields that the answers alone give.
func (c *counts[T]) result(shape impls.Shape) *Result {
	length := float64(shape.Length)
	wrong, changed := min(1, c.perQuery(c.wrongSymbols)/length), c.perQuery(c.wrongSymbols-c.erasedSymbols)/length
	return &Result{Error: c.wordError(), SymbolError: wrong, Breakdown: &record.Breakdown{
		OtherWord: c.perQuery(c.byVerdict[otherWord]),
		Inverted:  c.perQuery(c.byVerdict[inverted]),
		Spurious:  c.perQuery(c.byVerdict[spurious]),
		NoAnswer:  c.perQuery(c.byVerdict[noAnswer]),
		Overlap:   1 - wrong - changed/float64(shape.Alphabet-1),
	}}
}

// A score counts each answer once, and keeps their times.
type score struct {
	counts[int64]
	nanos     []float64 // a query, for each of the first blocks
	wallClock bool      // some block was not timed by the memory itself
}

func (s *score) add(other score) {
	const blocksTimed = 1024
	s.counts.add(other.counts)
	s.wallClock = s.wallClock || other.wallClock
	if len(s.nanos) < blocksTimed {
		s.nanos = append(s.nanos, other.nanos...)
	}
}

// medianNanos passes over the blocks that another process interrupted.
func (s *score) medianNanos() float64 { return slices.Sorted(slices.Values(s.nanos))[len(s.nanos)/2] }

func (s *score) clock() impls.Clock {
	if s.wallClock {
		return impls.WallClock
	}
	return impls.OwnClock
}
