package compare

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/mlam/mlam/reports/internal/compare/turns"
	"github.com/mlam/mlam/reports/internal/compare/verdict"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
)

// A machine simulates benchmarks and a clock, so that the real samplers, checks,
// schedule and verdict can be tried hundreds of times, on costs that are known.
type machine struct {
	benchmarks [][2]program // of base and head
	noise      float64      // between processes
	bursts     bool         // for milliseconds at a time, everything takes half as long again
	firstWins  float64      // how much faster the side is that sets up first

	rng        *rand.Rand
	clock      time.Time
	load       float64
	loadChange time.Time
	last       *simulated // that had the core
}

// A program is what a benchmark costs, in nanoseconds.
type program struct {
	each      float64
	usesN     bool    // it has no b.Loop
	perCall   float64 // set-up on the clock
	offClock  float64 // in each iteration
	warmUp    int     // iterations of a call that cost 1,000 each, whatever the others do
	rare      float64 // in every 200,000th iteration of a call
	cold      float64 // the share that is added for a millisecond, once the other side has had the cache
	setUpSize float64 // bytes that a call allocates once
}

// A simulated is a program in one process.
type simulated struct {
	program
	machine *machine
	speed   float64
	done    int     // iterations of this call
	hot     float64 // nanoseconds since it took over the core
}

func (s *simulated) run(iterations int, extra float64) (turns.Turn, error) {
	const rareEvery, coldFor, handOver = 200_000, 1e6, 40e3
	m := s.machine
	if !m.clock.Before(m.loadChange) {
		m.load, m.loadChange = 1, m.clock.Add(time.Duration(m.rng.ExpFloat64()*5e6))
		if m.bursts && m.rng.IntN(2) == 0 {
			m.load = 1.5
		}
	}
	if m.last != s {
		m.last, s.hot = s, 0
	}
	slow := min(iterations, max(0, s.warmUp-s.done))
	cost := extra + 1000*float64(slow) + s.each*float64(iterations-slow) + s.rare*float64((s.done+iterations)/rareEvery-s.done/rareEvery)
	cost += s.cold * min(cost, max(0, coldFor-s.hot))
	s.done += iterations
	s.hot += cost
	cost *= s.speed * m.load
	wall := time.Duration(cost + s.offClock*float64(iterations) + handOver)
	m.clock = m.clock.Add(wall)
	return turns.Turn{Cost: turns.Cost{Nanoseconds: cost}, Wall: wall, Loops: !s.usesN}, nil
}

// Two sides set up a benchmark at once, so Call(1) and Open must take the machine in turn.
var machineLock = make(chan struct{}, 1)

func (s *simulated) Call(iterations int) (turns.Turn, error) {
	machineLock <- struct{}{}
	defer func() { <-machineLock }()
	s.done = 0
	turn, err := s.run(iterations, s.perCall)
	turn.Bytes = s.setUpSize
	return turn, err
}

func (s *simulated) Open() (turns.Turn, error)                 { return s.Call(1) }
func (s *simulated) Resume(iterations int) (turns.Turn, error) { return s.run(iterations, 0) }
func (s *simulated) Share(int) (turns.Turn, error)             { panic("it keeps no core busy") }
func (s *simulated) Count() (turns.Turn, error)                { return turns.Turn{}, nil }
func (s *simulated) Finish(float64) (turns.Turn, error)        { return turns.Turn{}, nil }

func (m *machine) compare(t *testing.T, seed uint64, threshold float64, budget time.Duration) *verdict.Comparison {
	t.Helper()
	m.rng, m.clock, m.loadChange = rand.New(rand.NewPCG(seed, 4)), time.Unix(0, 0), time.Unix(0, 0)
	s := &schedule{now: func() time.Time { return m.clock }}
	s.Options = Options{Limits: limits, SampleTime: 2 * time.Millisecond, Budget: budget, Progress: func(string, int, int) {}}
	s.Threshold = threshold
	for side := range s.headers {
		s.headers[side] = &benchfile.File{}
		s.headers[side].Note(verdict.PairedKey, "simulated")
	}
	programs := map[*benchmark][2]program{}
	for i, pair := range m.benchmarks {
		s.benchmarks = append(s.benchmarks, &benchmark{pkg: "simulated", name: fmt.Sprint("B", i), sides: []int{0, 1}})
		programs[s.benchmarks[i]] = pair
	}
	r := &round{rng: rand.New(rand.NewPCG(seed, 5))}
	s.round = func(_ context.Context, due []*benchmark, hasTimeLeft func() bool) error {
		const linking = 100 * time.Millisecond
		m.clock = m.clock.Add(linking)
		for _, c := range due {
			if !hasTimeLeft() {
				break
			}
			var processes [2]simulated
			for side, p := range programs[c] {
				processes[side] = simulated{program: p, machine: m, speed: math.Exp(m.noise / math.Sqrt2 * m.rng.NormFloat64())}
			}
			sampler := r.newSampler([]runner{&processes[0], &processes[1]})
			processes[sampler.order[0]].speed *= 1 - m.firstWins
			if err := c.addRound(sampler, s.headers[0]); err != nil {
				return err
			}
		}
		return nil
	}
	comparison, err := s.measure(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return comparison
}
