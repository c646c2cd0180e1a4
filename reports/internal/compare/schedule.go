package compare

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/reports/internal/benchfile"
	"github.com/mlam/mlam/reports/internal/verdict"
)

const (
	// leastRounds are run whatever the budget, to see if a count is constant.
	leastRounds = 2
	// mostRounds ends the pursuit of a change that lies on the threshold.
	mostRounds = 300
)

// A short budget goes where a regression is likeliest. A pass gives a suspect one
// round and a likely regression several. The other open verdicts get one in every
// few passes, or in each if there is no suspect.
const (
	likelyRounds = 4
	openEvery    = 12
)

// A run is one side as a schedule sees it.
type run struct {
	found  []benchfile.ID
	sample func(ctx context.Context, id benchfile.ID, benchtime string) (*benchfile.Benchmark, error)
	file   *benchfile.File // receives the samples
}

// A contest is a benchmark that both sides have. A round of it is one sample of each.
type contest struct {
	id         benchfile.ID
	iterations int
	rounds     int
	first      int // the side that started the last round
}

// A schedule decides what to sample next, and when to stop.
type schedule struct {
	Options
	runs  [2]run // base and head
	now   func() time.Time
	start time.Time
	rng   *rand.Rand
}

func newSchedule(o Options, runs [2]run, now func() time.Time) *schedule {
	return &schedule{Options: o, runs: runs, now: now, start: now(), rng: fixtures.NewRand(o.Seed)}
}

// measure samples until no verdict is open or the budget is spent. Looking after
// each round costs no false alarms, because the test is valid at any stopping time.
func (s *schedule) measure(ctx context.Context) (*verdict.Comparison, error) {
	contests, err := s.calibrate(ctx)
	if err != nil {
		return nil, err
	}
	for i, c := range slices.Repeat(contests, leastRounds) {
		s.Progress("first rounds", i, leastRounds*len(contests))
		if err := s.round(ctx, c); err != nil {
			return nil, err
		}
	}
	for pass := 1; ; pass++ {
		comparison := verdict.Judge(s.runs[0].file, s.runs[1].file, s.Threshold)
		due := s.due(comparison, contests, pass%openEvery == 0)
		if len(due) == 0 {
			due = s.due(comparison, contests, true)
		}
		if len(due) == 0 || s.spent() >= s.Budget {
			return comparison, nil
		}
		for _, c := range due {
			if s.spent() >= s.Budget {
				break
			}
			s.Progress("settling doubts", int(s.spent().Milliseconds()), int(s.Budget.Milliseconds()))
			if err := s.round(ctx, c); err != nil {
				return nil, err
			}
		}
	}
}

func (s *schedule) spent() time.Duration { return s.now().Sub(s.start) }

// calibrate chooses each contest's iterations from a sample of both sides. That
// sample is kept only for a benchmark that the other side lacks.
func (s *schedule) calibrate(ctx context.Context) (contests []*contest, err error) {
	var iterations [2]map[benchfile.ID]int
	for i, r := range s.runs {
		iterations[i] = map[benchfile.ID]int{}
		for j, id := range r.found {
			s.Progress("calibrating", i*len(s.runs[0].found)+j, len(s.runs[0].found)+len(s.runs[1].found))
			result, err := r.sample(ctx, id, s.SampleTime.String())
			if err != nil {
				return nil, err
			}
			iterations[i][id] = result.Iterations
			if !slices.Contains(s.runs[1-i].found, id) {
				r.file.Add(result)
			}
		}
	}
	for _, id := range s.runs[0].found {
		if head, shared := iterations[1][id]; shared {
			// Enough for the faster side, unless that would take the slower one very long.
			base := iterations[0][id]
			contests = append(contests, &contest{id: id, iterations: min(max(base, head), 4*min(base, head))})
		}
	}
	return contests, nil
}

// due returns the next rounds to run, in seeded order.
func (s *schedule) due(comparison *verdict.Comparison, contests []*contest, open bool) (due []*contest) {
	rounds := map[verdict.Doubt]int{verdict.Suspect: 1, verdict.Likely: likelyRounds}
	if open {
		rounds[verdict.Open] = 1
	}
	wanted := map[benchfile.ID]int{}
	for _, row := range comparison.Rows {
		id := comparison.ID(row)
		wanted[id] = max(wanted[id], rounds[row.Doubt])
	}
	for _, c := range contests {
		for range min(wanted[c.id], mostRounds-c.rounds) {
			due = append(due, c)
		}
	}
	s.rng.Shuffle(len(due), func(i, j int) { due[i], due[j] = due[j], due[i] })
	return due
}

// round samples both sides back to back. Each side starts one of every two
// rounds, and the seed says which.
func (s *schedule) round(ctx context.Context, c *contest) error {
	if c.rounds%2 == 0 {
		c.first = s.rng.IntN(2)
	} else {
		c.first = 1 - c.first
	}
	c.rounds++
	for _, r := range []run{s.runs[c.first], s.runs[1-c.first]} {
		result, err := r.sample(ctx, c.id, fmt.Sprint(c.iterations, "x"))
		if err != nil {
			return err
		}
		r.file.Add(result)
	}
	return nil
}
