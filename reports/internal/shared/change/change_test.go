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

// With the same code on both sides, each way to sign the changes is as likely. The
// share of them that ever reach a p-value is its true chance.
func TestPairedHoldsAtAnyStoppingTime(t *testing.T) {
	const pairs = 13
	for name, sizes := range map[string][]float64{
		"equal":  slices.Repeat([]float64{0.1}, pairs),
		"normal": {0.02, 0.11, 0.05, 0.08, 0.01, 0.14, 0.06, 0.03, 0.09, 0.04, 0.07, 0.12, 0.05},
		"wild":   {0.01, 0.002, 3, 0.02, 0.01, 0.7, 0.03, 0.004, 0.01, 1.5, 0.02, 0.01, 0.03},
	} {
		for _, alpha := range []float64{0.05, 0.005} {
			var reached func(signed []float64) float64
			reached = func(signed []float64) float64 {
				if 2/evidence(signed, 0) <= alpha {
					return 1
				}
				if len(signed) == pairs {
					return 0
				}
				size := sizes[len(signed)]
				return (reached(append(signed, size)) + reached(append(signed, -size))) / 2
			}
			if chance := 2 * reached(nil); chance > alpha || chance < alpha/20 {
				t.Errorf("%s: p ≤ %g is reached with probability %g", name, alpha, chance)
			}
		}
	}
}

func TestPairedNeedsLeastPairs(t *testing.T) {
	before := []float64{8, 7, 6, 5, 4, 3, 2}
	after := []float64{16, 14, 12, 10, 8, 5, 5}
	if got := Paired(before[:LeastPairs-1], after[:LeastPairs-1]); got.Bounded() {
		t.Errorf("too few pairs give %+v", got)
	}
	got := Paired(before, after)
	if got.Center != 1 || math.Abs(got.Low-2.0/3) > 1e-6 || math.Abs(got.High-1.5) > 1e-6 || got.P > Alpha {
		t.Errorf("enough pairs give %+v", got)
	}
	if before[0] != 8 || after[0] != 16 {
		t.Error("the samples were reordered")
	}
}

// Trimming leaves each of these with no variance, or almost none, and yet they overlap.
func TestUnpairedIsNotSureOfSamplesThatOverlap(t *testing.T) {
	for _, c := range [][2][]float64{
		{{10, 10, 10, 10, 10, 14}, {11, 11, 11, 11, 11, 8}},
		{{10, 10.01, 10, 10.02, 10, 14}, {11, 11.01, 11, 11, 11.02, 8}},
		{{3, 3.01, 3, 3, 4.01, 4}, {4, 4, 4.01, 4, 4.02, 3}},
	} {
		if got := Unpaired(c[0], c[1]); got.P <= Alpha || got.Low > 0 {
			t.Errorf("%v gives %+v", c, got)
		}
	}
}

func TestIntervalsCoverTheTrueChange(t *testing.T) {
	const runs = 2000
	for name, c := range map[string]struct {
		estimate func(before, after []float64) Estimate
		n        int
	}{"paired": {estimate: Paired, n: 30}, "unpaired, 6": {estimate: Unpaired, n: 6}, "unpaired, 10": {estimate: Unpaired, n: 10}} {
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
