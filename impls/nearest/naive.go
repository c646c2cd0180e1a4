package nearest

import "github.com/mlam/mlam/impls"

// Naive counts the mismatches of each word in turn.
type Naive struct{ set *impls.Set }

// NewNaive stores set as it is.
func NewNaive(set *impls.Set, options ...impls.Option) (*Naive, error) {
	if err := impls.NewLimits(options...).Admit("the list of words", float64(set.Bytes())); err != nil {
		return nil, err
	}
	return &Naive{set}, nil
}

// Retrieve implements [impls.Memory].
func (m *Naive) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.set.Shape().CheckQuery(dst, query); err != nil {
		return 0, err
	}
	best := nobody
	for rank := range m.set.Len() {
		best = min(best, newCandidate(m.set.Word(rank).Mismatches(query), rank))
	}
	copy(dst, m.set.Word(best.rank()))
	return impls.Found, nil
}

// Bytes implements [impls.Memory].
func (m *Naive) Bytes() int { return m.set.Bytes() }
