package eval

import (
	"slices"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
)

// A verdict says whether an answer is right, or how it is wrong.
type verdict uint8

const (
	right verdict = iota
	otherWord
	inverted
	spurious
	noAnswer
	verdicts // how many there are
)

// A judgement is what counts of one answer.
type judgement struct {
	verdict       verdict
	wrongSymbols  int // that are not those of the word sent
	erasedSymbols int // among the wrong ones
}

// A judge compares answers with the words sent. It is for one goroutine.
type judge struct {
	stored  *fixtures.Sample
	unseen  bool
	inverse impls.Word // scratch
}

func newJudge(stored *fixtures.Sample, channel fixtures.Channel) judge {
	return judge{stored: stored, unseen: channel.Unseen(), inverse: make(impls.Word, stored.Set.Shape().Length)}
}

func (j judge) judge(answer impls.Word, outcome impls.Outcome, sent impls.Word) (result judgement) {
	if !slices.Equal(answer, sent) {
		result.wrongSymbols = answer.Mismatches(sent)
		result.erasedSymbols = result.wrongSymbols - sent.Mismatches(answer)
	}
	answered := (outcome == impls.Found || outcome == impls.Ambiguous) && result.erasedSymbols == 0
	switch {
	case j.unseen && !answered, !j.unseen && result.wrongSymbols == 0:
		result.verdict = right
	case !answered:
		result.verdict = noAnswer
	case j.stored.Contains(answer):
		result.verdict = otherWord
	case j.stored.Contains(j.invert(answer)):
		result.verdict = inverted
	default:
		result.verdict = spurious
	}
	return result
}

// invert flips every bit of a word, which for a Hopfield network is the state -ξ.
func (j judge) invert(word impls.Word) impls.Word {
	allBits := impls.Symbol(1<<j.stored.Set.Shape().SymbolBits() - 1)
	for i, symbol := range word {
		j.inverse[i] = symbol ^ allBits
	}
	return j.inverse
}
