package ml

import (
	"slices"

	"github.com/mlam/mlam/impls"
)

// Naive is the paper's brute force: it tests each word in turn.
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
	for rank := range m.set.Len() {
		if word := m.set.Word(rank); word.Fits(query) {
			copy(dst, word)
			return impls.Found, nil
		}
	}
	copy(dst, query)
	return impls.NoMatch, nil
}

// Matches implements [impls.Lister].
func (m *Naive) Matches(query impls.Word) (matches []impls.Word, err error) {
	if err := m.set.Shape().CheckQuery(query, query); err != nil {
		return nil, err
	}
	for rank := range m.set.Len() {
		if word := m.set.Word(rank); word.Fits(query) {
			matches = append(matches, slices.Clone(word))
		}
	}
	return matches, nil
}

// Bytes implements [impls.Memory].
func (m *Naive) Bytes() int { return m.set.Bytes() }
