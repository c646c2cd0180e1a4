package compare

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mlam/mlam/reports/internal/benchfile"
	"github.com/mlam/mlam/reports/internal/verdict"
)

// A machine simulates benchmarks and a clock, so that the real schedule and
// verdict can be tried hundreds of times.
type machine struct {
	noise    []float64 // of a paired difference, by benchmark
	slowdown float64   // of head's first benchmark
	bursts   bool
	spikes   float64 // the share of samples that take 12% longer

	rng        *rand.Rand
	clock      time.Time
	load       float64
	loadChange time.Time
	calls      []call
}

type call struct {
	side      int
	name      string
	benchtime string
}

// measuredNoise is that of arithmetic, a scan and cache misses on a shared machine.
var measuredNoise = []float64{0.01, 0.01, 0.01, 0.03, 0.03, 0.03, 0.06, 0.06, 0.13, 0.13}

func (m *machine) sample(side, benchmark int, id benchfile.ID, benchtime string) *benchfile.Benchmark {
	if !m.clock.Before(m.loadChange) {
		m.load, m.loadChange = 1, m.clock.Add(time.Duration(50+m.rng.IntN(950))*time.Millisecond)
		if m.bursts && m.rng.IntN(2) == 0 {
			m.load = 2
		}
	}
	drift := 1 + 0.1*math.Sin(float64(m.clock.UnixMilli())/2000)
	value := drift * (1 + (m.load-1)*m.rng.Float64()) * math.Exp(m.noise[benchmark]/math.Sqrt2*m.rng.NormFloat64())
	if m.spikes > 0 && m.rng.Float64() < m.spikes {
		value *= 1.12
	}
	if side == 1 && benchmark == 0 {
		value *= 1 + m.slowdown
	}
	m.clock = m.clock.Add(15 * time.Millisecond)
	m.calls = append(m.calls, call{side, id.Name, benchtime})
	return &benchfile.Benchmark{ID: id, Iterations: 100 + side, Units: []string{benchfile.Time}, Samples: map[string][]float64{benchfile.Time: {value}}}
}

func (m *machine) compare(t *testing.T, seed uint64, threshold float64, budget time.Duration) *verdict.Comparison {
	t.Helper()
	m.rng, m.clock, m.loadChange, m.calls = rand.New(rand.NewPCG(seed, 4)), time.Unix(0, 0), time.Unix(0, 0), nil
	var ids []benchfile.ID
	for i := range m.noise {
		ids = append(ids, benchfile.ID{Name: fmt.Sprint("B", i)})
	}
	var runs [2]run
	for side := range runs {
		runs[side] = run{ids, func(_ context.Context, id benchfile.ID, benchtime string) (*benchfile.Benchmark, error) {
			return m.sample(side, slices.Index(ids, id), id, benchtime), nil
		}, &benchfile.File{}}
		runs[side].file.Note(verdict.PairedKey, "simulated")
	}
	o := Options{Threshold: threshold, Budget: budget, Seed: seed, Progress: func(string, int, int) {}}
	comparison, err := newSchedule(o, runs, func() time.Time { return m.clock }).measure(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return comparison
}

func TestFalseAlarmRate(t *testing.T) {
	const runs = 200
	for _, bursts := range []bool{false, true} {
		// With no threshold to hide behind, only the stopping rule holds alarms back.
		for _, threshold := range []float64{0, 0.05} {
			m, alarms := machine{noise: measuredNoise, bursts: bursts}, 0
			for seed := range uint64(runs) {
				if m.compare(t, seed, threshold, 8*time.Second).Regressed() {
					alarms++
				}
			}
			if t.Logf("bursts %v, threshold %g: %d alarms in %d", bursts, threshold, alarms, runs); alarms > runs/20 {
				t.Fail()
			}
		}
	}
}

func TestPower(t *testing.T) {
	const runs = 100
	for _, c := range []struct {
		noise  float64
		bursts bool
		budget time.Duration
		least  int
	}{
		{0.01, false, 5 * time.Second, 99},
		{0.06, false, 5 * time.Second, 90},
		{0.13, false, 20 * time.Second, 90},
		{0.01, true, 20 * time.Second, 95},
	} {
		m, named := machine{noise: slices.Concat([]float64{c.noise}, measuredNoise[1:]), slowdown: 0.1, bursts: c.bursts}, 0
		for seed := range uint64(runs) {
			if m.compare(t, seed, 0.05, c.budget).Rows[0].Verdict == verdict.Regression {
				named++
			}
		}
		if t.Logf("%+v: a 10%% slowdown was named in %d of %d", c, named, runs); named < c.least {
			t.Fail()
		}
	}
}

// A busy neighbour hides a slowdown in one pair out of six. The budget is eleven
// rounds a benchmark, where a verdict then takes about thirty.
func TestPowerUnderSpikes(t *testing.T) {
	const runs = 200
	m, named := machine{noise: slices.Concat([]float64{0.02}, measuredNoise[1:]), slowdown: 0.1, spikes: 0.2}, 0
	for seed := range uint64(runs) {
		if m.compare(t, seed, 0.05, 12*10*30*time.Millisecond).Rows[0].Verdict == verdict.Regression {
			named++
		}
	}
	if t.Logf("a 10%% slowdown was named in %d of %d", named, runs); named < runs*19/20 {
		t.Fail()
	}
}

// The budget buys 13 rounds of 80 benchmarks, as the default does of the quick
// matrix. That is too few for any verdict unless the suspects get more.
func TestPowerAmongManyBenchmarks(t *testing.T) {
	const runs = 50
	m, named := machine{noise: slices.Repeat(slices.Concat([]float64{0.06}, measuredNoise[1:]), 8), slowdown: 0.1}, 0
	for seed := range uint64(runs) {
		if m.compare(t, seed, 0.05, 14*80*30*time.Millisecond).Rows[0].Verdict == verdict.Regression {
			named++
		}
	}
	if t.Logf("a 10%% slowdown was named in %d of %d", named, runs); named < runs*9/10 {
		t.Fail()
	}
}

func TestRoundsArePairedAndAlternate(t *testing.T) {
	m := machine{noise: measuredNoise}
	m.compare(t, 1, 0.05, 5*time.Second)
	calls, firsts := m.calls[2*len(m.noise):], map[string][]int{}
	for pair := range slices.Chunk(calls, 2) {
		if a, b := pair[0], pair[1]; a.side == b.side || a.name != b.name || a.benchtime != b.benchtime || !strings.HasSuffix(a.benchtime, "x") {
			t.Fatalf("%+v is not a pair on equal work", pair)
		}
		firsts[pair[0].name] = append(firsts[pair[0].name], pair[0].side)
	}
	for name, sides := range firsts {
		for two := range slices.Chunk(sides, 2) {
			if len(two) == 2 && two[0] == two[1] {
				t.Errorf("%s was started by %v", name, sides)
			}
		}
	}
	if quiet, noisy := len(firsts["B0"]), len(firsts["B9"]); quiet != 8 || noisy <= quiet {
		t.Errorf("a quiet benchmark got %d rounds and a noisy one %d", quiet, noisy)
	}
	if m.compare(t, 1, 0.05, 5*time.Second); !slices.Equal(calls, m.calls[2*len(m.noise):]) {
		t.Error("one seed gave two orders")
	}
}

func TestBudgetEndsInDoubt(t *testing.T) {
	m := machine{noise: []float64{1}, slowdown: 0.05}
	row := m.compare(t, 1, 0.05, time.Second).Rows[0]
	if spent := m.clock.Sub(time.Unix(0, 0)); spent < time.Second || spent > 1030*time.Millisecond {
		t.Errorf("spent %v of 1s", spent)
	}
	if row.Verdict != verdict.InDoubt || !row.Change.Bounded() {
		t.Errorf("got %+v", row)
	}
}
