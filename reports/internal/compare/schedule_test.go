package compare

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/mlam/mlam/reports/internal/compare/verdict"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
)

// alike returns so many benchmarks, of which head slows the first.
func alike(count int, slowdown float64) [][2]program {
	benchmarks := slices.Repeat([][2]program{{{each: 1000}, {each: 1000}}}, count)
	benchmarks[0][1].each *= 1 + slowdown
	return benchmarks
}

func TestFalseAlarmRate(t *testing.T) {
	const runs = 60
	for name, m := range map[string]machine{
		"noise":              {noise: 0.06, bursts: true},
		"the first one wins": {noise: 0.01, firstWins: 0.2},
	} {
		// With no threshold to hide behind, only the test holds alarms back.
		alarms := 0
		m.benchmarks = alike(4, 0)
		for seed := range uint64(runs) {
			if m.compare(t, seed, 0, 5*time.Second).Regressed() {
				alarms++
			}
		}
		t.Logf("%s: %d alarms in %d", name, alarms, runs)
		if alarms > runs/20 {
			t.Fail()
		}
	}
}

func TestPower(t *testing.T) {
	const runs = 20
	for _, c := range []struct {
		benchmarks int
		noise      float64
		budget     time.Duration
	}{
		{benchmarks: 10, noise: 0.01, budget: 4 * time.Second},
		{benchmarks: 10, noise: 0.06, budget: 10 * time.Second},
		{benchmarks: 60, noise: 0.02, budget: 6 * time.Second}, // too short for any verdict, unless the likely regressions get more
	} {
		m, named := machine{benchmarks: alike(c.benchmarks, 0.1), noise: c.noise, bursts: true}, 0
		for seed := range uint64(runs) {
			if m.compare(t, seed, 0.05, c.budget).Rows[0].Verdict == verdict.Regression {
				named++
			}
		}
		t.Logf("%+v: a 10%% slowdown was named in %d of %d", c, named, runs)
		if named < runs-1 {
			t.Fail()
		}
	}
}

func TestQuietBenchmarksPassEarly(t *testing.T) {
	m := machine{benchmarks: alike(10, 0), noise: 0.002}
	comparison := m.compare(t, 1, 0.05, 10*time.Second)
	if rounds := comparison.Rows[0].Samples; !comparison.Passed() || rounds != 7 || m.clock.Unix() > 5 {
		t.Errorf("after %d rounds and %d s:\n%s", rounds, m.clock.Unix(), comparison.Text())
	}
}

func TestBudgetEndsInDoubt(t *testing.T) {
	for noise, passes := range map[float64]bool{0.05: true, 1: false} {
		m := machine{benchmarks: alike(1, 0.05), noise: noise}
		comparison := m.compare(t, 1, 0.05, 1500*time.Millisecond)
		if spent := m.clock.Sub(time.Unix(0, 0)); spent < 1500*time.Millisecond || spent > 1800*time.Millisecond {
			t.Errorf("spent %v of 1.5s", spent)
		}
		if row := comparison.Rows[0]; row.Verdict != verdict.InDoubt || comparison.Passed() != passes {
			t.Errorf("got\n%s", comparison.Text())
		}
	}
}

// Each figure is what go test would report after a second.
func TestSamplesShowTheSteadyState(t *testing.T) {
	for name, c := range map[string]struct {
		base, head         program
		wantBase, wantHead float64
	}{
		"set-up on the clock hides a slower loop": {
			base: program{each: 100, usesN: true, perCall: 25e6}, head: program{each: 1000, usesN: true, perCall: 25e6},
			wantBase: 102.6, wantHead: 1026,
		},
		"a long set-up on the clock": {
			base: program{each: 100, usesN: true, perCall: 300e6}, head: program{each: 200, usesN: true, perCall: 300e6},
			wantBase: 143, wantHead: 286,
		},
		"head adds a table to get faster": {
			base: program{each: 900, usesN: true}, head: program{each: 100, usesN: true, perCall: 25e6, setUpSize: 1e6},
			wantBase: 900, wantHead: 102.6,
		},
		"the same, in b.Loop": {base: program{each: 900}, head: program{each: 100, perCall: 25e6}, wantBase: 900, wantHead: 100},
		"a slow warm-up hides a slower loop": {
			base: program{each: 100, warmUp: 20_000}, head: program{each: 200, warmUp: 20_000}, wantBase: 100, wantHead: 200,
		},
		"head adds a rare slow iteration": {base: program{each: 100}, head: program{each: 100, rare: 20e6}, wantBase: 100, wantHead: 200},
		"the same, with b.N": {
			base: program{each: 100, usesN: true}, head: program{each: 100, usesN: true, rare: 20e6}, wantBase: 100, wantHead: 200,
		},
		"head evicts base's data": {base: program{each: 100, cold: 1}, head: program{each: 200}, wantBase: 100, wantHead: 200},
		"the timer is mostly stopped": {
			base: program{each: 50, offClock: 50e3}, head: program{each: 100, offClock: 50e3}, wantBase: 50, wantHead: 100,
		},
		"the same, and b.N": {
			base: program{each: 50, offClock: 50e3, usesN: true}, head: program{each: 100, offClock: 50e3, usesN: true}, wantBase: 50, wantHead: 100,
		},
	} {
		m := machine{benchmarks: [][2]program{{c.base, c.head}}, noise: 0.005}
		comparison := m.compare(t, 1, 0.05, time.Minute)
		row, want := comparison.Rows[0], verdict.Regression
		if c.wantHead < c.wantBase {
			want = verdict.Improvement
		}
		isOff := func(seconds, nanoseconds float64) bool { return math.Abs(seconds*1e9/nanoseconds-1) > 0.06 }
		if row.Verdict != want || isOff(row.Base, c.wantBase) || isOff(row.Head, c.wantHead) || m.clock.Unix() > 70 {
			t.Errorf("%s: after %d s, want %v and %v ns:\n%s", name, m.clock.Unix(), c.wantBase, c.wantHead, comparison.Text())
		}
		if bytes := comparison.Rows[1]; bytes.Unit != benchfile.Bytes || bytes.Verdict != verdict.NoWorse {
			t.Errorf("%s: got %+v", name, bytes)
		}
	}
}
