package eval

import (
	"context"
	"math"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/ml"
	"github.com/mlam/mlam/impls/parallel"
	"github.com/mlam/mlam/props/theory"
)

// symbolsScanned is the most that a floor may read, which is about a second's work.
const symbolsScanned = 1 << 30

// A floor is the ML error under one channel. It has no method if its rule is not known or costs too much.
type floor struct {
	method    Method
	value     theory.Number
	simulated score
}

func (p *point) findFloors(ctx context.Context) error {
	p.floors = make([]floor, len(p.Channels))
	return parallel.For(ctx, len(p.Channels), func(i int) (err error) {
		p.floors[i], err = p.findFloor(ctx, p.Channels[i].Counted(p.Shape.Length))
		return err
	})
}

func (p *point) findFloor(ctx context.Context, channel fixtures.Channel) (floor, error) {
	patterns, _ := channel.Patterns(p.Shape)
	forms := p.forms(channel)
	ensemble, hasEquation := p.ensemble(channel, p.count)
	switch {
	case hasEquation:
		return floor{method: Equation, value: ensemble.MLError()}, nil
	case forms <= mostForms && channel == fixtures.Channel{Erased: channel.Erased}:
		value, err := theory.SetError(ctx, p.Set, channel.Erased)
		return floor{method: Enumerated, value: theory.Float(value)}, err
	case p.whole != nil && patterns.Count == 1, forms <= mostForms && forms*float64(patterns.Size) <= symbolsScanned:
		value, err := theory.PatternError(ctx, p.Set, patterns.All)
		return floor{method: Enumerated, value: theory.Float(value)}, err
	case channel.OnlyErases(), channel.Likelihood(p.Shape) != nil && p.size().Symbols()*float64(p.Trials) <= symbolsScanned:
		return floor{method: Simulated}, nil
	}
	return floor{}, nil
}

// ensemble returns the setting of equation (2), if that holds: for uniform sets, wherever in a word its r symbols are lost.
func (e experiment) ensemble(channel fixtures.Channel, count int) (ensemble theory.Ensemble, holds bool) {
	patterns, listed := channel.Patterns(e.Shape)
	if !listed || e.Kind != (fixtures.SetKind{}) {
		return ensemble, false
	}
	ensemble, err := theory.New(e.Shape, int64(count), patterns.Size)
	return ensemble, err == nil
}

func (p *point) simulateFloors(ctx context.Context, q querySample) error {
	for i := range p.floors {
		if p.floors[i].method != Simulated {
			continue
		}
		memory, err := newLikeliest(q.Set, p.Channels[i])
		if err != nil {
			return err
		}
		sampled, err := q.ask(ctx, memory, p.Channels[i], func(int) {})
		if err != nil {
			return err
		}
		p.locked(func() { p.floors[i].simulated.add(sampled) })
	}
	return nil
}

// newLikeliest returns the ML rule for a channel.
func newLikeliest(set *impls.Set, channel fixtures.Channel) (impls.Memory, error) {
	if channel.OnlyErases() {
		return ml.NewBitpacked(set, impls.Budget(impls.DefaultBudget+2*int64(set.Bytes())))
	}
	return likeliest{Set: set, likelihood: channel.Likelihood(set.Shape())}, nil
}

// likeliest answers the first word w with the largest μ(w)·P(query | w).
type likeliest struct {
	*impls.Set
	likelihood fixtures.Likelihood
}

func (l likeliest) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	best, bestPosterior := 0, math.Inf(-1)
	for rank := range l.Len() {
		likelihood := l.likelihood(l.Word(rank), query)
		if math.IsInf(likelihood, -1) {
			continue
		}
		if posterior := likelihood + math.Log(l.Weight(rank)); posterior > bestPosterior {
			best, bestPosterior = rank, posterior
		}
		if likelihood == 0 { // no later word is likelier or heavier
			break
		}
	}
	copy(dst, l.Word(best))
	return impls.Found, nil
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
