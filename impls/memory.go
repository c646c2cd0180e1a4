package impls

import (
	"context"
	"errors"
	"fmt"
)

// A Memory gives back a stored word from a partly erased or noisy one. It is
// immutable and safe for concurrent use.
type Memory interface {
	// Retrieve writes the answer to query into dst, which may be query itself
	// and is untouched on error. A wrong length or a symbol outside the
	// alphabet is an error.
	Retrieve(dst, query Word) (Outcome, error)

	// Bytes returns the heap that the memory keeps alive once the caller drops the Set.
	Bytes() int
}

// A Builder stores a set in a new memory.
type Builder func(*Set) (Memory, error)

// ErrUnsupported is what a Builder wraps to decline a shape or an option that
// its implementation does not handle.
var ErrUnsupported = errors.New("unsupported")

// IsRefusal reports whether err is a Builder's way to decline a set: ErrUnsupported or ErrTooLarge.
func IsRefusal(err error) bool { return errors.Is(err, ErrUnsupported) || errors.Is(err, ErrTooLarge) }

// An Outcome says how a retrieval ended. It can end in several ways at once. The
// outcome is then the first that applies after Found, in the order below.
type Outcome uint8

// The outcomes.
const (
	Found       Outcome = iota // the memory settled on an answer
	NoMatch                    // nothing stored fits; the answer equals the query
	Cycle                      // the network returned to its state of two steps before
	Capped                     // the network reached its cap on steps
	Undecodable                // some neurons spell a symbol outside the alphabet, which is left Erased
	Ambiguous                  // a cluster kept several active neurons, and the lowest was taken
)

var outcomeNames = [...]string{"found", "no match", "cycle", "capped", "undecodable", "ambiguous"}

func (o Outcome) String() string {
	if int(o) >= len(outcomeNames) {
		return fmt.Sprintf("Outcome(%d)", o)
	}
	return outcomeNames[o]
}

// A Lister is a memory that can list all of S(w̄).
type Lister interface {
	// Matches returns copies of the stored words that fit query, in rank order.
	Matches(query Word) ([]Word, error)
}

// A Batcher is a memory that answers many queries faster together than one at
// a time. Call it through [RetrieveAll].
type Batcher interface {
	// RetrieveBatch does what Retrieve does for each query. The three slices
	// are equally long. It reports the first bad query as a *QueryError.
	RetrieveBatch(ctx context.Context, dst, queries []Word, outcomes []Outcome) error
}

// A QueryError says which query of a batch was refused.
type QueryError struct {
	Index int
	Err   error
}

func (e *QueryError) Error() string { return fmt.Sprintf("query %d: %v", e.Index, e.Err) }
func (e *QueryError) Unwrap() error { return e.Err }

// RetrieveAll answers queries[i] into dst[i], with the memory's batch method if
// it has one. It starts no goroutine itself. After an error, other queries may
// or may not have been answered.
func RetrieveAll(ctx context.Context, m Memory, dst, queries []Word) ([]Outcome, error) {
	if len(dst) != len(queries) {
		return nil, fmt.Errorf("dst has room for %d answers, want %d", len(dst), len(queries))
	}
	outcomes := make([]Outcome, len(queries))
	if err := RetrieveInto(ctx, m, dst, queries, outcomes); err != nil {
		return nil, err
	}
	return outcomes, nil
}

// RetrieveInto is RetrieveAll into the caller's outcomes, for memories that wrap
// another. The three slices must be equally long.
func RetrieveInto(ctx context.Context, m Memory, dst, queries []Word, outcomes []Outcome) (err error) {
	if batcher, ok := m.(Batcher); ok {
		return batcher.RetrieveBatch(ctx, dst, queries, outcomes)
	}
	for i, query := range queries {
		if err := ctx.Err(); err != nil {
			return err
		}
		outcomes[i], err = m.Retrieve(dst[i], query)
		if err != nil {
			return &QueryError{Index: i, Err: err}
		}
	}
	return nil
}

// An OutcomeGuesser is a memory that may know its answers but not how it came to them.
type OutcomeGuesser interface {
	// GuessesOutcomes reports whether any outcome so far was only inferred from its answer.
	GuessesOutcomes() bool
}

// GuessesOutcomes reports whether only the answers that m has given can be judged.
func GuessesOutcomes(m Memory) bool {
	guesser, ok := m.(OutcomeGuesser)
	return ok && guesser.GuessesOutcomes()
}

// A ModelSizer is a memory that knows the size of its model by formula, though the catalog may not.
type ModelSizer interface {
	// ModelBits returns that size, or 0 if it is not known.
	ModelBits() float64
}
