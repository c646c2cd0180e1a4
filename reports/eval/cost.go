package eval

import (
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/hopfield"
	"github.com/mlam/mlam/props/theory"
)

// Work is counted in steps of about a nanosecond. It is worked out and never
// timed, so that every machine makes the same rows exact.
const (
	stepsEnumerated = 1 << 30 // the most for one row
	stepsASymbol    = 16      // to write a query, read it and score its answer
	packedSpeedup   = 64      // of a packed scan over a plain one
	graphSpeedup    = 8       // of gbnn's rows of bits over its plain matrix, at least
	usualUpdates    = 8       // before a network settles
)

// enumerates reports whether a contender is to get every query of a channel: if
// they are no more than the trials, or take little work.
func (st *study) enumerates(c Contender, channel int) bool {
	model, _ := catalog.Parse(c.Model) // a guest's may have no name
	if st.floors[channel].method != Enumerated || model.Hopfield.Temperature > 0 {
		return false
	}
	queries := theory.Forms(st.Set, st.Channels[channel].Erased)
	steps := float64(stepsASymbol*st.Shape.Length) + c.retrievalSteps(model, st.Set)
	return queries <= float64(st.Trials) || queries*steps <= stepsEnumerated
}

// retrievalSteps estimates the work of one query. A guest is taken to look once at each word.
func (c Contender) retrievalSteps(model catalog.Model, set *impls.Set) float64 {
	shape := set.Shape()
	words, length := float64(set.Len()), float64(shape.Length)
	neurons, speedup := length*float64(shape.SymbolBits()), 1.0
	if c.Impl == DefaultImpl || c.Impl == "parallel" || c.Impl == "index" {
		speedup = packedSpeedup
	}
	switch {
	case c.Build != nil:
		return words
	case model.Name == "ml":
		return words / speedup
	case model.Name == "nearest":
		return words * length / speedup
	case model.Name == "gbnn":
		neurons = length * float64(shape.Alphabet)
		return usualUpdates * neurons * neurons / min(speedup, graphSpeedup)
	case model.Hopfield.Rule == hopfield.Dense:
		return usualUpdates * neurons * words
	}
	return usualUpdates * neurons * neurons
}
