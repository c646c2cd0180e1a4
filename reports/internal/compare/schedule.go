package compare

import (
	"context"
	"time"

	"github.com/mlam/mlam/reports/internal/compare/verdict"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/change"
)

const (
	// leastRounds are run whatever the budget, to see if a count is constant.
	leastRounds = 2
	// usualRounds are what a regression takes to prove.
	usualRounds = 2 * change.LeastPairs
	// mostRounds ends the pursuit of a change that lies on the threshold.
	mostRounds = 300
	// suspectRounds are given to the suspects alone after each round for all, when the budget is short.
	suspectRounds = 2
)

// A long sample of every benchmark takes at most 1/checksShare of the budget, and a single one 1/longShare.
const checksShare, longShare = 12, 50

// A schedule decides what to sample next, for how long, and when to stop.
type schedule struct {
	Options
	headers  [2]*benchfile.File // of base and head
	contests []*contest
	play     func(ctx context.Context, due []*contest, goOn func() bool) error // one round
	now      func() time.Time

	start      time.Time
	rounds     int
	fullRounds int           // those that had every open contest
	quickest   time.Duration // of those
	sinceFull  int           // rounds since the last of those
	overhead   time.Duration // what the last of those took for each contest, apart from its turns
}

// measure samples until no verdict is open or the budget is spent. Looking after
// each round costs no false alarms, because the test is valid at any stopping time.
func (s *schedule) measure(ctx context.Context) (*verdict.Comparison, error) {
	s.start, s.quickest = s.now(), s.Budget
	for _, c := range s.contests {
		c.long = max(s.SampleTime, min(defaultBenchtime, s.Budget/longShare, s.Budget/time.Duration(2*checksShare*len(s.contests))))
	}
	for {
		comparison := s.judge()
		open, suspects := s.due(comparison)
		if len(open) == 0 || !s.goesOn() {
			return comparison, nil
		}
		var err error
		if len(suspects) > 0 && s.favoursSuspects() {
			s.sinceFull++
			err = s.playRound(ctx, suspects)
		} else {
			err = s.playFullRound(ctx, open)
		}
		if err != nil {
			return nil, err
		}
	}
}

func (s *schedule) goesOn() bool {
	s.Progress("sampling", int(s.spent().Milliseconds()), int(s.Budget.Milliseconds()))
	return s.rounds < leastRounds || s.spent() < s.Budget
}

// favoursSuspects reports whether the next round is for the suspects alone, as the budget may not last for all.
func (s *schedule) favoursSuspects() bool {
	needed := time.Duration(max(usualRounds-s.rounds, leastRounds)) * s.quickest
	return s.fullRounds >= leastRounds && s.sinceFull < suspectRounds && s.Budget-s.spent() < needed
}

func (s *schedule) playFullRound(ctx context.Context, open []*contest) error {
	began := s.spent()
	err := s.playRound(ctx, open)
	took := s.spent() - began
	s.fullRounds++
	s.quickest, s.sinceFull = min(s.quickest, took), 0
	for _, c := range open {
		took -= c.inTurns
	}
	s.overhead = took / time.Duration(len(open))
	return err
}

// playRound sets the samples' length by what linking and setting up cost. Some noise
// averages out within a sample, and some only over rounds. Spending about as long on
// turns as on the rest is never far from the best for either kind. The first
// rounds get less, as they are enough for most benchmarks.
func (s *schedule) playRound(ctx context.Context, due []*contest) error {
	const earlyShare, lateShare = 4, 2
	length := s.overhead / lateShare
	if s.fullRounds < change.LeastPairs {
		length = s.overhead / earlyShare
	}
	for _, c := range due {
		c.length = max(s.SampleTime, min(length, defaultBenchtime))
	}
	err := s.play(ctx, due, s.goesOn)
	s.rounds++
	return err
}

func (s *schedule) spent() time.Duration { return s.now().Sub(s.start) }

func (s *schedule) judge() *verdict.Comparison {
	var files [2]*benchfile.File
	for side, header := range s.headers {
		files[side] = &benchfile.File{Path: header.Path}
		files[side].AddHeader(header)
	}
	for _, c := range s.contests {
		for _, round := range c.samples {
			for i, side := range c.sides {
				files[side].Add(round[i])
			}
		}
	}
	return verdict.Judge(files[0], files[1], s.Limits)
}

// due returns the contests whose verdicts more rounds could change, and those of them that look like regressions.
func (s *schedule) due(comparison *verdict.Comparison) (open, suspects []*contest) {
	doubts := map[benchfile.ID]verdict.Doubt{}
	for _, row := range comparison.Rows {
		doubts[comparison.ID(row)] = max(doubts[comparison.ID(row)], row.Doubt)
	}
	for _, c := range s.contests {
		doubt, rounds := doubts[benchfile.ID{Package: c.pkg, Name: c.name + procsSuffix}], len(c.samples)
		if rounds == 0 || len(c.sides) > 1 && (rounds < leastRounds || doubt != verdict.Settled && rounds < mostRounds) {
			open = append(open, c)
		}
		if doubt == verdict.Suspect && rounds < mostRounds {
			suspects = append(suspects, c)
		}
	}
	return open, suspects
}
