package props

import (
	"context"
	"slices"
	"sync"

	"github.com/mlam/mlam/impls"
)

// An answersOnly is a memory that may not know its outcomes. Where it does not, it is given
// those of the reference, so that the laws judge whether its answers suit the true outcome.
type answersOnly struct {
	impls.Memory
	reference func() (impls.Memory, error)
}

// withOutcomes returns memory itself, unless it is one that may guess its outcomes.
func (m model) withOutcomes(memory impls.Memory, set *impls.Set) impls.Memory {
	if _, mayGuess := memory.(impls.OutcomeGuesser); !mayGuess || !hasReference(m.Model) {
		return memory
	}
	return answersOnly{Memory: memory, reference: sync.OnceValues(func() (impls.Memory, error) { return m.Reference().Builder()(set) })}
}

func (m answersOnly) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	asked := slices.Clone(query) // dst may be query
	outcome, err := m.Memory.Retrieve(dst, query)
	if err != nil {
		return outcome, err
	}
	return m.outcome(asked, dst, outcome), nil
}

func (m answersOnly) RetrieveBatch(ctx context.Context, dst, queries []impls.Word, outcomes []impls.Outcome) error {
	asked := make([]impls.Word, len(queries))
	for i, query := range queries {
		asked[i] = slices.Clone(query)
	}
	if err := impls.RetrieveInto(ctx, m.Memory, dst, queries, outcomes); err != nil {
		return err
	}
	for i, query := range asked {
		outcomes[i] = m.outcome(query, dst[i], outcomes[i])
	}
	return nil
}

func (m answersOnly) outcome(query, answer impls.Word, given impls.Outcome) impls.Outcome {
	if !impls.GuessesOutcomes(m.Memory) {
		return given
	}
	reference, err := m.reference()
	if err != nil {
		return given
	}
	outcome := must(reference.Retrieve(make(impls.Word, len(query)), query))
	if outcome == impls.Found && slices.Contains(answer, impls.Erased) {
		return given // by another tie, a network can come to a state that spells no word
	}
	return outcome
}
