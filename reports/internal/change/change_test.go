package change

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// noisy returns n timings with 6% noise, of which one in ten is disturbed up to threefold.
func noisy(rng *rand.Rand, n int, level float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = level * math.Exp(0.06*rng.NormFloat64())
		if rng.IntN(10) == 0 {
			values[i] *= 1 + 2*rng.Float64()
		}
	}
	return values
}

// The chance of ever reaching a p-value is summed over every sequence of tosses.
func TestSignTestHoldsAtAnyStoppingTime(t *testing.T) {
	for _, alpha := range []float64{0.05, 0.005, 0.0005} {
		running, stopped := []float64{1}, 0.0 // by number of heads
		for n := 1; n <= 300; n++ {
			next := make([]float64, n+1)
			for k, p := range running {
				next[k] += p / 2
				next[k+1] += p / 2
			}
			for k := range next {
				if signP(n, k) <= alpha {
					stopped, next[k] = stopped+next[k], 0
				}
			}
			running = next
		}
		if stopped > alpha || stopped < alpha/4 {
			t.Errorf("a fair coin reaches p ≤ %g with probability %g", alpha, stopped)
		}
	}
}

func TestPairedNeedsEightPairs(t *testing.T) {
	before := []float64{8, 7, 6, 5, 4, 3, 2, 1}
	after := []float64{16, 14, 12, 10, 8, 6, 3, 4}
	if got := Paired(before[:7], after[:7]); got.Bounded() {
		t.Errorf("7 pairs give %+v", got)
	}
	got := Paired(before, after)
	if got.Center != 1 || got.Low != 0.5 || got.High != 3 || math.Abs(got.P-9.0/256) > 1e-12 {
		t.Errorf("8 pairs give %+v", got)
	}
	if before[0] != 8 || after[0] != 16 {
		t.Error("the samples were reordered")
	}
}

func TestIntervalsCoverTheTrueChange(t *testing.T) {
	const runs = 2000
	for name, c := range map[string]struct {
		estimate func(before, after []float64) Estimate
		n        int
	}{"paired": {Paired, 30}, "unpaired, 6": {Unpaired, 6}, "unpaired, 10": {Unpaired, 10}} {
		rng, missed, tiny := rand.New(rand.NewPCG(1, 1)), 0, 0
		for range runs {
			if e := c.estimate(noisy(rng, c.n, 1), noisy(rng, c.n, 1.1)); e.Low > 0.1 || e.High < 0.1 {
				missed++
			}
			if c.estimate(noisy(rng, c.n, 1), noisy(rng, c.n, 1)).P <= 0.005 {
				tiny++
			}
		}
		// The expected counts are 100 and 10; these are three standard deviations more.
		if missed > 130 || tiny > 20 {
			t.Errorf("%s: of %d, %d intervals missed and %d had p ≤ 0.005 by chance", name, runs, missed, tiny)
		}
	}
}

func TestUnpairedSeesPastAnOutlier(t *testing.T) {
	got := Unpaired([]float64{100, 101, 99, 100, 102, 500}, []float64{120, 121, 119, 122, 120, 118})
	if got.P > 1e-5 || got.Low < 0.15 || got.High > 0.25 {
		t.Errorf("got %+v", got)
	}
}

func TestZerosAndTies(t *testing.T) {
	zeros, ones := make([]float64, 10), slices.Repeat([]float64{1}, 10)
	for name, estimate := range map[string]func(before, after []float64) Estimate{"paired": Paired, "unpaired": Unpaired} {
		for _, same := range [][]float64{zeros, ones} {
			if got := estimate(same, same); got != (Estimate{P: 1}) {
				t.Errorf("%s: no change is %+v", name, got)
			}
		}
		if got := estimate(zeros, ones); !math.IsInf(got.Low, 1) || got.P > Alpha {
			t.Errorf("%s: 0 to 1 is %+v", name, got)
		}
	}
}
