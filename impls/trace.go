package impls

import "context"

// A Tracer is a memory that can show how it comes to an answer.
type Tracer interface {
	// Steps retrieves query, and returns the start and the state after each step.
	Steps(ctx context.Context, query Word) ([]Step, error)
}

// A Step is a network at one moment of a retrieval.
type Step struct {
	// Active has the symbols that each position may stand for, in rising order. Where
	// that is none or all of the alphabet, the position says nothing.
	Active [][]Symbol

	Energy  float64
	Overlap func(stored Word) float64 // is 1 if the state is that word, and less otherwise
}

// Active returns the Active of a Step that spells a word.
func (w Word) Active() [][]Symbol {
	active := make([][]Symbol, len(w))
	for position, symbol := range w {
		if symbol != Erased {
			active[position] = []Symbol{symbol}
		}
	}
	return active
}
