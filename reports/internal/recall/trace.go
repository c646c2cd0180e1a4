package recall

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/mlam/mlam/fixtures/dataset"
	"github.com/mlam/mlam/impls"
)

// A Step is an [impls.Step] as users read it.
type Step struct {
	State   string  `json:"state"`
	Overlap float64 `json:"overlap"` // with Closest
	Closest string  `json:"closest"` // the stored word with which the last state overlaps most
	Energy  float64 `json:"energy"`
}

func (r *Recaller) trace(ctx context.Context, s *store, q dataset.Query) ([]Step, error) {
	tracer, ok := s.memory.(impls.Tracer)
	if !ok {
		return nil, fmt.Errorf("the implementation %s cannot show its steps", s.impl)
	}
	states, err := tracer.Steps(ctx, q.Word)
	if err != nil || len(states) == 0 {
		return nil, err
	}
	closest := closestWord(s.set, states[len(states)-1])
	steps := make([]Step, len(states))
	for i, state := range states {
		positions := make([]string, len(state.Active))
		for position, active := range state.Active {
			positions[position] = r.spellActive(position, active, s.set.Shape().Alphabet)
		}
		steps[i] = Step{State: r.data.Join(positions), Overlap: state.Overlap(closest), Closest: r.data.Spell(q, closest), Energy: state.Energy}
	}
	return steps, nil
}

func closestWord(set *impls.Set, state impls.Step) (closest impls.Word) {
	most := math.Inf(-1)
	for rank := range set.Len() {
		if overlap := state.Overlap(set.Word(rank)); overlap > most {
			closest, most = set.Word(rank), overlap
		}
	}
	return closest
}

// spellActive writes one symbol as it is, none or all as the erasure mark, and others as [d l p].
func (r *Recaller) spellActive(position int, active []impls.Symbol, alphabet int) string {
	switch len(active) {
	case 1:
		return r.data.Symbol(position, active[0])
	case 0, alphabet:
		return r.data.Symbol(position, impls.Erased)
	}
	symbols := make([]string, len(active))
	for i, symbol := range active {
		symbols[i] = r.data.Symbol(position, symbol)
	}
	return "[" + strings.Join(symbols, " ") + "]"
}
