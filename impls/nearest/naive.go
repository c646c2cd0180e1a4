package nearest

import "github.com/mlam/mlam/impls"

// Naive counts the mismatches of each word in turn.
type Naive struct{ set *impls.Set }

// NewNaive stores set as it is.
func NewNaive(set *impls.Set, options ...impls.Option) (*Naive, error) {
	if err := impls.NewLimits(options...).Admit("the list of words", float64(set.Bytes())); err != nil {
		return nil, err
	}
	return &Naive{set: set}, nil
}

// Retrieve implements [impls.Memory].
func (m *Naive) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.set.Shape().CheckQuery(dst, query); err != nil {
		return 0, err
	}
	closest, fewest := 0, len(query)+1
	for rank := range m.set.Len() {
		if mismatches := m.set.Word(rank).Mismatches(query); mismatches < fewest {
			closest, fewest = rank, mismatches
		}
	}
	copy(dst, m.set.Word(closest))
	return impls.Found, nil
}

// Bytes implements [impls.Memory].
func (m *Naive) Bytes() int { return m.set.Bytes() }
