package eval

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/gbnn"
)

func TestIndependentSimulation(t *testing.T) {
	data, err := os.ReadFile("testdata/simulated.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[2:] {
		var model, strict string
		var want, theirError float64
		sweep := Sweep{Counts: make([]int, 1), Channels: erase(0), Trials: 20_000}
		_, err := fmt.Sscan(line, &model, &sweep.Shape.Alphabet, &sweep.Shape.Length, &sweep.Counts[0], &sweep.Channels[0].Erased,
			&want, &theirError, &strict)
		if err != nil {
			t.Fatal(err)
		}
		check := func(want float64) {
			row := run(t, sweep)[0]
			ourError := (row.High - row.Low) / (2 * normal975)
			if apart := math.Abs(row.Error-want) / math.Hypot(ourError, theirError); apart > 4 {
				t.Errorf("%s: %s has %v, which is %.1f standard errors from %v", line, row.Label(), row.Error, apart, want)
			}
		}
		sweep.Contenders = Models(model)
		check(want)
		if want, err := strconv.ParseFloat(strict, 64); err == nil {
			sweep.Contenders, sweep.Trials = []Contender{{Model: "undecided", Build: undecidedGBNN(model)}}, 5000
			check(want)
		}
	}
}

// An undecided is a GBNN that leaves an ambiguous symbol erased, and so wrong.
type undecided struct {
	impls.Memory
	network *gbnn.Network
}

func undecidedGBNN(model string) impls.Builder {
	return func(set *impls.Set) (impls.Memory, error) {
		parsed, err := catalog.Parse(model)
		if err != nil {
			return nil, err
		}
		options, _ := catalog.OptionsOf(gbnn.Model, parsed)
		network, err := gbnn.NewBitpacked(set, options)
		return undecided{Memory: network, network: network}, err
	}
}

func (u undecided) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	steps, outcome, err := u.network.Trace(query)
	if err != nil {
		return outcome, err
	}
	for cluster, active := range steps[len(steps)-1] {
		dst[cluster] = impls.Erased
		if len(active) == 1 {
			dst[cluster] = active[0]
		}
	}
	return outcome, nil
}

func TestIntervalCoversEquation2(t *testing.T) {
	const seeds = 400
	for _, c := range []struct {
		name                            string
		alphabet, length, count, erased int
		trials                          int
		most                            float64
	}{
		{name: "tiny sets, on which errors cluster", alphabet: 3, length: 3, count: 3, erased: 2, trials: 1000, most: 0.985},
		{name: "few sets", alphabet: 8, length: 4, count: 400, erased: 1, trials: 400, most: 0.995},
		{name: "often no error at all", alphabet: 16, length: 3, count: 3, erased: 1, trials: 300, most: 1},
	} {
		sweep := Sweep{
			Shape: impls.Shape{Alphabet: c.alphabet, Length: c.length}, Counts: []int{c.count},
			Channels: erase(c.erased), Contenders: Models("ml"), Trials: c.trials,
		}
		covered := 0.0
		for seed := range uint64(seeds) {
			sweep.Seed = seed
			if row := run(t, sweep)[0]; row.Low <= row.MLError.Float64() && row.MLError.Float64() <= row.High {
				covered++
			}
		}
		t.Logf("%s: covered in %v of the seeds", c.name, covered/seeds)
		// 0.92 is three standard errors below 0.95.
		if covered/seeds < 0.92 || covered/seeds > c.most {
			t.Errorf("want 0.92 to %v", c.most)
		}
	}
}
