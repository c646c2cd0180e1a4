package eval

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/reports/eval/record"
)

func search(t *testing.T, s Search) CapacityRows {
	t.Helper()
	rows, err := s.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func channels(names ...string) (all []fixtures.Channel) {
	for _, name := range names {
		all = append(all, fixtures.MustParseChannel(name))
	}
	return all
}

func shape(alphabet, length int) impls.Shape { return impls.Shape{Alphabet: alphabet, Length: length} }

// The figure for gbnn is that of an independent simulation.
func TestCapacitiesAreWithinThreePercent(t *testing.T) {
	for want, s := range map[float64]Search{
		1320: {Shape: shape(256, 4), Channels: erase(2), Contenders: Models("ml")},
		1975: {Shape: shape(64, 10), Channels: erase(1), Contenders: Models("gbnn")},
	} {
		r := search(t, s)[0]
		if math.Abs(float64(r.Capacity)/want-1) > 0.03 || float64(*r.High-r.Low) > 0.041*want || r.Limit != "" {
			t.Errorf("%s: got %s, %s, want %v", r.Model, r.Words(), r.Interval(), want)
		}
		if r.Efficiency != r.EntropyBits/r.ModelBits || r.Bytes == 0 || math.Abs(r.LawCapacity.Float64()/want-1) > 0.1 {
			t.Errorf("%s: got %+v beside a law of %v", r.Model, r.Estimate, r.LawCapacity)
		}
	}
}

func TestTheIntervalCoversMLsCapacity(t *testing.T) {
	const seeds = 100
	for name, s := range map[string]Search{
		"hundreds of words": {Shape: shape(32, 3), Channels: erase(1), Target: 0.1, Precision: 0.1},
		"a few words":       {Shape: shape(6, 4), Channels: erase(2), Target: 0.2, Precision: 0.1},
	} {
		covered := 0
		for seed := range uint64(seeds) {
			s.Contenders, s.Seed = Models("ml"), seed
			r := search(t, s)[0]
			if truth := int(r.MLCapacity.Float64()); r.Low <= truth && truth <= *r.High {
				covered++
			}
		}
		t.Logf("%s: covered in %d of %d seeds", name, covered, seeds)
		if covered < 90 {
			t.Errorf("%s: want 90 or more", name)
		}
	}
}

// holding is ml for the counts that it holds, and echoes the query for all others.
func holding(holds func(count int) bool) []Contender {
	return []Contender{{Model: "mine", Build: func(set *impls.Set) (impls.Memory, error) {
		if !holds(set.Len()) {
			return echo{}, nil
		}
		build, _ := catalog.Builder("ml", "bitpacked")
		return build(set)
	}}}
}

func TestCapacityIsTheLargestCountThatIsHeld(t *testing.T) {
	for want, holds := range map[int]func(int) bool{
		0:  func(int) bool { return false },
		1:  func(count int) bool { return count == 1 },
		23: func(count int) bool { return count <= 23 },
		41: func(count int) bool { return 10 <= count && count <= 41 },
	} {
		r := search(t, Search{Shape: shape(256, 6), Channels: erase(1), Contenders: holding(holds), Target: 0.1, Precision: 0.001})[0]
		if r.Capacity != want || r.Low != want || *r.High != want || r.AtLeast || r.Law != "" || r.Efficiency != 0 {
			t.Errorf("got %+v, want exactly %d", r.Estimate, want)
		}
	}
}

func TestAModelThatNeverFailsGetsAtLeast(t *testing.T) {
	for cause, limit := range map[string]func(*Search){
		"no more words were to be tried": func(s *Search) { s.MaxCount = 100 },
		"limit on work":                  func(s *Search) { s.Work = 5 * time.Millisecond },
		"too large":                      func(s *Search) { s.Options = []impls.Option{impls.Budget(4 << 10)} },
		"there are no more words":        func(s *Search) { s.Shape, s.Set = impls.Shape{}, fixtures.Glyphs() },
		"to be sent unseen":              func(s *Search) { s.Shape, s.Channels = shape(2, 5), channels("unseen") },
		"too few different words":        func(s *Search) { s.Shape, s.Kind = shape(2, 12), fixtures.MustParseSetKind("biased:0.02") },
	} {
		s := Search{Shape: shape(256, 6), Channels: erase(0), Contenders: Models("ml"), Target: 0.1}
		limit(&s)
		rows := search(t, s)
		if r := rows[0]; r.Estimate == nil || !r.AtLeast || r.High != nil || r.Low != r.Capacity || !strings.Contains(r.Limit, cause) {
			t.Errorf("%s: got %+v, %+v", cause, r, r.Estimate)
		} else if !strings.Contains(rows.Text(), fmt.Sprint("at least ", r.Capacity)) {
			t.Errorf("got\n%s", rows.Text())
		}
	}
}

func TestACapacityDependsOnlyOnItsOwnParameters(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	done, total := 0, 0
	s := Search{Set: english(t), Channels: channels("erase:1", "mask:50%"), Contenders: Models("ml", "gbnn"), Target: 0.1, Precision: 0.2}
	s.Progress = func(d, all int) {
		if d < done {
			t.Errorf("progress goes back from %d to %d", done, d)
		}
		done, total = d, all
	}
	runtime.GOMAXPROCS(5)
	whole := search(t, s)
	runtime.GOMAXPROCS(1)
	s.Progress = nil
	for _, want := range whole {
		s.Channels, s.Contenders = channels(want.Channel), Models(want.Model)
		if diff := cmp.Diff(CapacityRows{want}, search(t, s), cmpopts.IgnoreFields(record.Estimate{}, "NanosPerQuery")); diff != "" {
			t.Error(diff)
		}
		if want.Efficiency != 0 || want.LawCapacity != nil || want.SubsetOf != s.Set.Len() || done != total {
			t.Errorf("real words have no entropy or law, but got %+v, with progress at %d of %d", want, done, total)
		}
	}
}

func TestASearchThatCannotRun(t *testing.T) {
	usual := Search{Shape: shape(16, 4), Channels: erase(1), Contenders: Models("gbnn"), Options: []impls.Option{impls.Budget(1)}}
	if r := search(t, usual)[0]; r.Estimate != nil || !strings.Contains(r.Skipped, "too large") {
		t.Errorf("in one byte, got %+v", r)
	}
	for cause, spoil := range map[string]func(*Search){
		"target":         func(s *Search) { s.Target = math.NaN() },
		"precision":      func(s *Search) { s.Precision = 1 },
		"limits on work": func(s *Search) { s.Work = -1 },
		"2 to":           func(s *Search) { s.Sets = 1 },
		"cannot erase 5": func(s *Search) { s.Channels = erase(5) },
	} {
		s := usual
		spoil(&s)
		if _, err := s.Run(t.Context()); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	usual.Options, usual.Progress = nil, func(int, int) { cancel() }
	if _, err := usual.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("an interruption gives %v", err)
	}
}

// Deciding a count of 1 or 2 takes hundreds of sets, which is more work than these searches have.
func TestASearchWithLittleWorkGoesPastTheSmallCounts(t *testing.T) {
	for model, target := range map[string]float64{"ml": 1e-5, "potts": 0.01} {
		search := Search{
			Shape: impls.Shape{Alphabet: 64, Length: 16}, Channels: []fixtures.Channel{{Erased: 4}}, Contenders: Models(model),
			Target: target, Work: 300 * time.Millisecond,
		}
		rows, err := search.Run(t.Context())
		if err != nil || rows[0].Capacity < 32 || rows[0].Sets > 100_000 {
			t.Errorf("%s: got %s, %v", model, rows.Text(), err)
		}
	}
}
