package compare

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/mlam/mlam/reports/internal/compare/turns"
	"github.com/mlam/mlam/reports/internal/shared/benchfile"
	"github.com/mlam/mlam/reports/internal/shared/change"
)

// The units of time and rate as go test prints them, and the rate of one byte a nanosecond.
const timeUnit, rateUnit, byteANanosecond = "ns/op", "MB/s", 1000

// defaultBenchtime is that of go test, whose figures a sample stands for.
const defaultBenchtime = time.Second

// A tally adds up the turns of one side.
type tally struct {
	turns, iterations int
	cost              turns.Cost
	wall              time.Duration
	cores             float64 // that the process kept busy, on average; 0 if that is unknown

	// These are of as many calls for one iteration, if they were made.
	single     turns.Cost
	singleWall time.Duration

	processed int64
	metrics   map[string][]float64
}

func (t *tally) add(iterations int, turn turns.Turn) {
	t.turns++
	t.iterations += iterations
	t.cost = sum(t.cost, 1, turn.Cost)
	t.wall += turn.Wall
	t.addReport(turn)
}

// addReport adds what a benchmark's function reported as it returned.
func (t *tally) addReport(turn turns.Turn) {
	t.processed = turn.Processed
	for unit, value := range turn.Metrics {
		if t.metrics == nil {
			t.metrics = map[string][]float64{}
		}
		t.metrics[unit] = append(t.metrics[unit], value)
	}
}

func (t *tally) addSingle(turn turns.Turn) {
	t.single = sum(t.single, 1, turn.Cost)
	t.singleWall += turn.Wall
	t.wall += turn.Wall
}

// sum returns a + times·b.
func sum(a turns.Cost, times float64, b turns.Cost) turns.Cost {
	return turns.Cost{Nanoseconds: a.Nanoseconds + times*b.Nanoseconds, Allocs: a.Allocs + times*b.Allocs, Bytes: a.Bytes + times*b.Bytes}
}

func divide(c turns.Cost, by float64) turns.Cost { return sum(turns.Cost{}, 1/by, c) }

// perOp returns the cost of an iteration. What a call costs however short it is, as
// set-up on the clock does, is spread over the iterations that go test would run.
func (t tally) perOp() turns.Cost {
	mean := divide(t.cost, float64(t.iterations))
	if t.singleWall == 0 || t.cost.Nanoseconds <= t.single.Nanoseconds || t.iterations == t.turns {
		return mean
	}
	further, first := divide(sum(t.cost, -1, t.single), float64(t.iterations-t.turns)), divide(t.single, float64(t.turns))
	iterations := min(1+max(0, float64(defaultBenchtime)-first.Nanoseconds)/further.Nanoseconds, mostIterations)
	return sum(further, 1/iterations, sum(first, -1, further))
}

// whole rounds a count down, as go test does. An allocation of the runtime's own must not make 3 into 2.99.
func whole(count float64) float64 {
	const leeway = 0.1
	return math.Floor(max(0, count) + leeway)
}

// values returns the sample, by the units that go test would print.
func (t tally) values() map[string]float64 {
	cost := t.perOp()
	values := map[string]float64{timeUnit: cost.Nanoseconds, benchfile.Allocs: whole(cost.Allocs), benchfile.Bytes: whole(cost.Bytes)}
	if t.processed > 0 && cost.Nanoseconds > 0 {
		values[rateUnit] = byteANanosecond * float64(t.processed) / cost.Nanoseconds
	}
	for unit, reported := range t.metrics {
		values[unit] = reported[0]
		if !change.IsConstant(reported) {
			values[unit] = stat.Mean(reported, nil)
		}
	}
	if values[timeUnit] == 0 {
		delete(values, timeUnit) // which is how a benchmark says that its time means nothing
	}
	return values
}

// line returns the sample as go test would print it.
func (t tally) line(name string) string {
	values := t.values()
	rank := map[string]int{timeUnit: -2, rateUnit: -1, benchfile.Bytes: 1, benchfile.Allocs: 2}
	units := slices.Sorted(maps.Keys(values))
	slices.SortStableFunc(units, func(a, b string) int { return rank[a] - rank[b] })
	var line strings.Builder
	fmt.Fprintf(&line, "Benchmark%s%s\t%d", name, procsSuffix, t.iterations)
	for _, unit := range units {
		fmt.Fprintf(&line, "\t%s %s", formatFigure(values[unit]), unit)
	}
	return line.String()
}

// formatFigure keeps a whole number whole, and six digits of any other.
func formatFigure(value float64) string {
	const leastWithSixDigits = 1e5
	if value == math.Trunc(value) || math.Abs(value) >= leastWithSixDigits {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.6g", value)
}
