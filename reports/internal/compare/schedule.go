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
	// mostRounds ends the sampling of a change that lies on the threshold.
	mostRounds = 300
	// likelyRounds are given to the likely regressions alone after each round for all, when the budget is short.
	likelyRounds = 2
)

// A long sample of every benchmark takes at most 1/checksShare of the budget, and a single one 1/longShare.
const checksShare, longShare = 12, 50

// A schedule decides what to sample next, for how long, and when to stop.
type schedule struct {
	Options
	headers    [2]*benchfile.File // of base and head
	benchmarks []*benchmark
	round      func(ctx context.Context, due []*benchmark, hasTimeLeft func() bool) error
	now        func() time.Time

	start      time.Time
	rounds     int
	fullRounds int           // those that had every open benchmark
	quickest   time.Duration // of those
	sinceFull  int           // rounds since the last of those
	overhead   time.Duration // what the last of those took for each benchmark, apart from its turns
}

// measure samples until no verdict is open or the budget is spent. Looking after
// each round costs no false alarms, because the test is valid at any stopping time.
func (s *schedule) measure(ctx context.Context) (*verdict.Comparison, error) {
	s.start, s.quickest = s.now(), s.Budget
	for _, b := range s.benchmarks {
		share := max(longShare, checksShare*len(s.headers)*len(s.benchmarks))
		b.long = max(s.SampleTime, min(defaultBenchtime, s.Budget/time.Duration(share)))
	}
	for {
		comparison := s.judge()
		open, likely := s.due(comparison)
		if len(open) == 0 || !s.hasTimeLeft() {
			return comparison, nil
		}
		var err error
		if len(likely) > 0 && s.isRoundForLikely() {
			s.sinceFull++
			err = s.runRound(ctx, likely)
		} else {
			err = s.runFullRound(ctx, open)
		}
		if err != nil {
			return nil, err
		}
	}
}

// hasTimeLeft reports whether sampling may go on. Each look at the budget is also shown as progress.
func (s *schedule) hasTimeLeft() bool {
	s.Progress("sampling", int(s.spent().Milliseconds()), int(s.Budget.Milliseconds()))
	return s.rounds < leastRounds || s.spent() < s.Budget
}

// isRoundForLikely reports whether the next round is for the likely regressions alone, as the budget may not last for all.
func (s *schedule) isRoundForLikely() bool {
	needed := time.Duration(max(usualRounds-s.rounds, leastRounds)) * s.quickest
	return s.fullRounds >= leastRounds && s.sinceFull < likelyRounds && s.Budget-s.spent() < needed
}

func (s *schedule) runFullRound(ctx context.Context, open []*benchmark) error {
	began := s.spent()
	err := s.runRound(ctx, open)
	took := s.spent() - began
	s.fullRounds++
	s.quickest, s.sinceFull = min(s.quickest, took), 0
	for _, b := range open {
		took -= b.inTurns
	}
	s.overhead = took / time.Duration(len(open))
	return err
}

// runRound sets the samples' length by what linking and setting up cost. Some noise
// averages out within a sample, and some only over rounds. Spending about as long on
// turns as on the rest is never far from the best for either kind. The first
// rounds get less, as they are enough for most benchmarks.
func (s *schedule) runRound(ctx context.Context, due []*benchmark) error {
	const earlyShare, lateShare = 4, 2
	length := s.overhead / lateShare
	if s.fullRounds < change.LeastPairs {
		length = s.overhead / earlyShare
	}
	for _, b := range due {
		b.length = max(s.SampleTime, min(length, defaultBenchtime))
	}
	err := s.round(ctx, due, s.hasTimeLeft)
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
	for _, b := range s.benchmarks {
		for _, round := range b.samples {
			for i, side := range b.sides {
				files[side].Add(round[i])
			}
		}
	}
	return verdict.Judge(files[0], files[1], s.Limits)
}

// due returns the benchmarks whose verdicts more rounds could change, and those of them that look like regressions.
func (s *schedule) due(comparison *verdict.Comparison) (open, likely []*benchmark) {
	doubts := map[benchfile.ID]verdict.Doubt{}
	for _, row := range comparison.Rows {
		doubts[comparison.ID(row)] = max(doubts[comparison.ID(row)], row.Doubt)
	}
	for _, b := range s.benchmarks {
		doubt, rounds := doubts[benchfile.ID{Package: b.pkg, Name: b.name + procsSuffix}], len(b.samples)
		needsMore := rounds < leastRounds || doubt != verdict.Settled && rounds < mostRounds
		if rounds == 0 || len(b.sides) > 1 && needsMore {
			open = append(open, b)
		}
		if doubt == verdict.LikelyRegression && rounds < mostRounds {
			likely = append(likely, b)
		}
	}
	return open, likely
}
