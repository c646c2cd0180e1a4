package eval

import (
	"context"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/ml"
	"github.com/mlam/mlam/props/theory"
)

// The most work that a floor may take, each about a second's.
const (
	formsEnumerated = 1 << 25
	symbolsScanned  = 1 << 30
)

// A floor is the ML error under one channel. It has no method if it costs too much.
type floor struct {
	method    Method
	value     theory.Number
	simulated score
}

func (st *study) floor(ctx context.Context, channel fixtures.Channel) (floor, error) {
	switch {
	case channel.Flipped > 0 && float64(st.count)*float64(st.Shape.Length)*float64(st.Trials) > symbolsScanned:
		return floor{}, nil
	case channel.Flipped > 0, st.Set != nil && theory.Forms(st.Set, channel.Erased) > formsEnumerated:
		return floor{method: Simulated}, nil
	case st.Set != nil:
		value, err := theory.SetError(ctx, st.Set, channel.Erased)
		return floor{method: Enumerated, value: theory.Float(value)}, err
	}
	ensemble, err := theory.New(st.Shape, int64(st.count), channel.Erased)
	if err != nil {
		return floor{}, err
	}
	return floor{method: Equation, value: ensemble.MLError()}, nil
}

func (st *study) simulateFloors(ctx context.Context, e exam) error {
	for i, channel := range st.Channels {
		if st.floors[i].method != Simulated {
			continue
		}
		retrieve, err := likeliest(e.set, channel)
		if err != nil {
			return err
		}
		result, err := e.ask(ctx, retrieve, channel, func(int) {})
		if err != nil {
			return err
		}
		st.locked(func() { st.floors[i].simulated.add(result) })
	}
	return nil
}

// likeliest returns the ML rule for a channel. When exactly k symbols flip, that
// is the first word with exactly k mismatches, which need not be the nearest.
func likeliest(set *impls.Set, channel fixtures.Channel) (retriever, error) {
	if channel.Flipped == 0 {
		memory, err := ml.NewBitpacked(set, impls.Budget(impls.DefaultBudget+2*int64(set.Bytes())))
		if err != nil {
			return nil, err
		}
		return memory.Retrieve, nil
	}
	return func(dst, query impls.Word) (impls.Outcome, error) {
		for rank := range set.Len() {
			if word := set.Word(rank); word.Mismatches(query) == channel.Flipped {
				copy(dst, word)
				return impls.Found, nil
			}
		}
		return impls.NoMatch, nil
	}, nil
}

func (f floor) error() *theory.Number {
	switch f.method {
	case "":
		return nil
	case Simulated:
		return new(theory.Float(f.simulated.wordError()))
	}
	return &f.value
}
