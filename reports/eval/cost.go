package eval

import (
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/props/theory"
)

// Work is counted in the steps of a [describe.Cost], so that every machine makes the same rows exact.
const (
	stepsEnumerated = 1 << 30 // the most for one row
	stepsASymbol    = 16      // to write a query, read it and score its answer
)

// enumerates reports whether a contender is to get every query of a channel: if
// they are no more than the trials, or take little work.
func (st *study) enumerates(c Contender, channel int) bool {
	model, _ := catalog.Parse(c.Model) // a guest's may have no name
	if st.floors[channel].method != Enumerated || model.Traits.Noisy {
		return false
	}
	size := describe.SizeOf(st.Shape, st.count)
	steps := size.Count // a guest is taken to look once at each word
	if impl, err := model.Impl(c.Impl); err == nil && c.Build == nil {
		steps = impl.Cost(size).Query
	}
	queries := theory.Forms(st.Set, st.Channels[channel].Erased)
	return queries <= float64(st.Trials) || queries*(steps+stepsASymbol*size.Length) <= stepsEnumerated
}
