package eval

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/reports/eval/record"
)

// A searcher finds one capacity. It doubles the count until the error is surely above the target, goes
// back until it is surely below, and then measures between the two with ever more queries.
type searcher struct {
	Search
	experiment experiment // of one contender and one channel
	contender  contender
	channel    fixtures.Channel

	points    map[int]*point // by count
	latest    int            // the count that was measured last
	footprint int64          // the largest of the points'

	most      int    // the largest count that may be tried
	mostCause string // why no more may be

	steps         float64 // spent so far, as are the queries and the sets
	queries, sets int64
	progress      func(share float64)
	reported      float64
}

func newSearcher(search Search, e experiment, progress func(share float64)) *searcher {
	s := &searcher{Search: search, experiment: e, contender: e.contenders[0], channel: e.Channels[0], points: map[int]*point{}}
	s.progress = progress
	s.most, _ = e.Kind.MaxCount(e.Shape) // which is checked
	s.mostCause = "there are no more words"
	if s.channel.Unseen() {
		const wordsForEachLeftOut = 100
		s.most, s.mostCause = max(1, s.most-1-s.most/wordsForEachLeftOut), "the other words are needed to be sent unseen"
	}
	if s.MaxCount < s.most {
		s.most, s.mostCause = s.MaxCount, "no more words were to be tried"
	}
	return s
}

func isRefusal(err error) bool {
	return impls.IsRefusal(err) || errors.Is(err, fixtures.ErrTooFewWords)
}

const outOfWork = "the limit on work was reached"

func (s *searcher) run(ctx context.Context) (record.Estimate, error) {
	found, limit, err := s.attempt(ctx)
	for isRefusal(err) && s.latest > 1 { // try again with about a quarter fewer words
		s.stopAt(s.latest-max(1, s.latest/4), err.Error())
		found, limit, err = s.attempt(ctx)
	}
	estimate := record.Estimate{Capacity: found.count(found.centre), Low: found.count(found.low), Limit: limit}
	if high := found.count(found.high); high < s.most {
		estimate.High = &high
	} else {
		estimate.AtLeast, estimate.Limit = estimate.Capacity == s.most, s.mostCause
	}
	return estimate, err
}

// attempt ends at the first set that is refused.
func (s *searcher) attempt(ctx context.Context) (found crossing, limit string, err error) {
	if err := s.grow(ctx); err != nil {
		return found, "", err
	}
	if err := s.goBack(ctx); err != nil {
		return found, "", err
	}
	return s.refine(ctx)
}

// grow doubles the count until its error is surely above the target, or no more words can be tried.
func (s *searcher) grow(ctx context.Context) error {
	const alwaysTried = 64 // some rules fail on a handful of words, and hold more
	for held := 0; held < s.most; {
		count := held + min(max(1, held), s.most-held)
		if s.points[count] == nil {
			// A large count must leave the work to decide it. A small one takes many sets for that, and may never need them.
			needed := s.stepsOn(count, s.Sets, s.firstQueries(count))
			if count < alwaysTried {
				needed = s.stepsOn(count, glanceSets, s.glanceQueries(count))
			}
			if held > 0 && s.steps+needed > s.allSteps()/2 {
				s.stopAt(held, outOfWork)
				return nil
			}
			if err := s.glance(ctx, count); err != nil {
				return err
			}
		}
		if count >= alwaysTried && s.observe(count).side(s.Target) == above {
			return nil
		}
		held = count
	}
	return nil
}

// stopAt allows no more words than most, and forgets the larger counts.
func (s *searcher) stopAt(most int, cause string) {
	s.most, s.mostCause = most, cause
	maps.DeleteFunc(s.points, func(count int, _ *point) bool { return count > most })
}

// glance looks at two sets, and at more only if those leave it open whether the count is too large.
func (s *searcher) glance(ctx context.Context, count int) error {
	if err := s.measure(ctx, count, glanceSets, s.glanceQueries(count)); err != nil {
		return err
	}
	if seen := s.observe(count); seen.error <= s.Target/2 || seen.side(s.Target) == above {
		return nil
	}
	return s.decide(ctx, count)
}

const glanceSets = 2

func (s *searcher) glanceQueries(count int) int {
	const shareOfDecisive = 8
	return glanceSets * max(1, min(count, s.decisiveQueries()/shareOfDecisive/glanceSets))
}

// decide gives a count the queries that usually show its side of the target, unless that would pass the limit on work.
func (s *searcher) decide(ctx context.Context, count int) error {
	queries := s.firstQueries(count)
	if s.steps+s.stepsFor(count, queries) > s.allSteps() {
		return nil
	}
	return s.sample(ctx, count, queries)
}

// goBack measures the counts that were tried, from the largest down, until one is surely below the target.
func (s *searcher) goBack(ctx context.Context) error {
	for _, count := range slices.Backward(slices.Sorted(maps.Keys(s.points))) {
		if s.observe(count).side(s.Target) == unsure && s.points[count].cells[0][0].queries < int64(s.decisiveQueries()) {
			if err := s.decide(ctx, count); err != nil {
				return err
			}
		}
		if s.observe(count).side(s.Target) == below {
			return nil
		}
	}
	return nil
}

// refine measures on both sides of the estimate. A count that turns out sure narrows the bracket, and one
// that does not doubles the queries. It also returns what stopped it short of the precision, if anything.
func (s *searcher) refine(ctx context.Context) (found crossing, limit string, err error) {
	for queries := 0; ; {
		found = findCrossing(s.observations(), s.Target, s.most)
		if found.isExact() || found.precision() <= s.Precision {
			return found, "", nil
		}
		if limit != "" {
			return found, limit, nil
		}
		s.report(math.Pow(s.Precision/found.precision(), 2)) // the precision goes as the root of the work
		counts, allSure := found.nextCounts(), true
		queries = max(queries, s.firstQueries(counts[0]))
		for i, count := range counts {
			share := (s.allSteps() - s.steps) / float64(len(counts)-i)
			affordable := s.affordable(count, queries, share)
			if s.stepsFor(count, affordable) > share {
				limit = outOfWork
				continue
			}
			if err := s.sample(ctx, count, affordable); err != nil {
				return found, "", err
			}
			allSure = allSure && s.observe(count).side(s.Target) != unsure
		}
		if allSure {
			continue
		}
		if queries >= s.Trials || s.queries >= MaxTrials {
			limit = "the limit on trials was reached"
		}
		queries = min(2*queries, s.Trials)
	}
}

// decisiveQueries are enough, if none fails or all do, to be sure on which side of the target a count is.
func (s *searcher) decisiveQueries() int {
	const errorsAtTarget = 16 // well over twice sureEvidence, as two queries of one word may count as one
	return int(errorsAtTarget / min(s.Target, 1-s.Target))
}

// firstQueries are those of a count's first measurement. Large sets are dear to draw, so they get more.
func (s *searcher) firstQueries(count int) int {
	const shareOfWork = 16
	return s.affordable(count, min(count, s.Trials), s.allSteps()/shareOfWork)
}

// affordable halves queries until they take at most so many steps, but never below decisiveQueries.
func (s *searcher) affordable(count, queries int, steps float64) int {
	for queries > s.decisiveQueries() && s.stepsFor(count, queries) > steps {
		queries /= 2
	}
	return max(queries, s.decisiveQueries())
}

func (s *searcher) allSteps() float64 { return float64(s.Work.Nanoseconds()) }

// setsFor gives each word about one query, since a second one tells less than a fresh word does.
func (s *searcher) setsFor(count, queries int) int { return min(queries, max(s.Sets, queries/count)) }

func (s *searcher) stepsFor(count, queries int) float64 {
	return s.stepsOn(count, s.setsFor(count, queries), queries)
}

func (s *searcher) stepsOn(count, sets, queries int) float64 {
	const stepsASet, stepsToDrawWord, stepsToDrawSymbol, stepsAQuery = 5000, 150, 6, 100 // as profiles show them
	size := describe.SizeOf(s.experiment.Shape, count)
	cost := s.contender.candidates(size, queries/sets, s.Options)[0].cost
	drawing := stepsASet + stepsToDrawWord*size.Count + stepsToDrawSymbol*size.Symbols()
	return float64(sets)*(drawing+cost.Store) + float64(queries)*(stepsAQuery+stepsASymbol*size.Length+cost.Query)
}

func (s *searcher) sample(ctx context.Context, count, queries int) error {
	return s.measure(ctx, count, s.setsFor(count, queries), queries)
}

// measure adds fresh sets to those of a count.
func (s *searcher) measure(ctx context.Context, count, sets, queries int) error {
	p := s.points[count]
	if p == nil {
		p = s.experiment.newPoint(count, func(int) {})
		p.expected = 2 * s.footprint // no count is more than twice an earlier one
	}
	s.latest = count
	p.chooseImpls(queries / sets)
	if err := p.measureSets(ctx, sets, queries); err != nil {
		return err
	}
	if refusal := p.cells[0][0].refusal; refusal != nil {
		return fmt.Errorf("at a count of %d: %w", count, refusal)
	}
	s.points[count], s.footprint = p, max(s.footprint, p.footprint)
	s.steps += s.stepsOn(count, sets, queries)
	s.queries += int64(queries)
	s.sets += int64(sets)
	s.report(s.steps / s.allSteps())
	return nil
}

func (s *searcher) observe(count int) observation {
	t := &s.points[count].cells[0][0].tally
	return observation{count: count, error: t.wordError(), queries: t.independentQueries(count)}
}

// observations are in rising order of their counts.
func (s *searcher) observations() (all []observation) {
	for _, count := range slices.Sorted(maps.Keys(s.points)) {
		all = append(all, s.observe(count))
	}
	return all
}

// report never goes back.
func (s *searcher) report(share float64) {
	s.reported = max(s.reported, min(1, share))
	s.progress(s.reported)
}
