package modern

import (
	"context"
	"math"
	"slices"

	"github.com/mlam/mlam/impls"
)

// A network is what a trace asks of an implementation.
type network interface {
	// retrieve is Retrieve, and shows watch the state after each step.
	retrieve(dst, query impls.Word, watch func(state impls.Word)) (impls.Outcome, error)
	// softmax returns the best score against a state, and the total of the weights.
	softmax(state impls.Word) (best int64, total uint64)
}

// trace gives each state the energy -ln(Σ exp(β·score))/β. Under Dot it adds half the state's squared length, as Ramsauer does.
func trace(ctx context.Context, n network, o Options, top int64, query impls.Word) ([]impls.Step, error) {
	states := []impls.Word{slices.Clone(query)}
	_, err := n.retrieve(make(impls.Word, len(query)), query, func(state impls.Word) { states = append(states, slices.Clone(state)) })
	if err != nil {
		return nil, err
	}
	steps := make([]impls.Step, len(states))
	for i, state := range states {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		best, total := n.softmax(state)
		stateTerm := similarities[o.Similarity].stateTerm * float64(similarities[Dot].score(state, state, top))
		steps[i] = impls.Step{
			Active:  state.Active(),
			Energy:  (stateTerm-float64(best))/float64(top*top) - math.Log(float64(total)/fullWeight)/o.beta(),
			Overlap: func(stored impls.Word) float64 { return overlap(stored, state, top) },
		}
	}
	return steps, nil
}

// overlap is the mean over the positions of 1 less the distance between the two values. An erased
// position counts 0, so on binary words this is the lecture's overlap.
func overlap(word, state impls.Word, top int64) float64 {
	sum := similarities[L1].score(word, state, top)
	for _, symbol := range state {
		if symbol != impls.Erased {
			sum += top * top
		}
	}
	return float64(sum) / float64(top*top*int64(len(state)))
}
