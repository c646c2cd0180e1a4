// Package change estimates how much a noisy measurement changed between two
// sets of samples, in ways that a few wild samples do not sway.
package change

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// Alpha is the chance that an interval misses the true change.
const Alpha = 0.05

// An Estimate is a change as a fraction of the old value: 0.1 is 10% more.
type Estimate struct {
	Center    float64
	Low, High float64 // a 95% interval; infinite if there are too few samples
	P         float64 // two-sided, against no change
}

// unbounded returns the Estimate of a change that has too few samples for more.
func unbounded(center float64) Estimate {
	return Estimate{Center: center, Low: math.Inf(-1), High: math.Inf(1), P: 1}
}

// Bounded reports whether there were enough samples for an interval.
func (e Estimate) Bounded() bool { return !math.IsInf(e.Low, -1) || !math.IsInf(e.High, 1) }

// Between returns the change from one value to another. From zero it is infinite.
func Between(before, after float64) float64 {
	if before == after {
		return 0
	}
	return (after - before) / math.Abs(before)
}

// Median returns the middle of some values, and leaves them in their order.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return stat.Mean(sorted[(len(sorted)-1)/2:len(sorted)/2+1], nil)
}

// Finite returns nil for an infinity, which JSON cannot hold.
func Finite(value float64) *float64 {
	if math.IsInf(value, 0) {
		return nil
	}
	return &value
}

// Percent writes a change with its sign, such as "+10.0%".
func Percent(change float64) string {
	if change == 0 {
		return "0.0%"
	}
	return strings.Replace(fmt.Sprintf("%+.1f%%", 100*change), "Inf%", "∞", 1)
}

// Interval writes the interval with each end formatted so, or "" if there is none. Ends that look alike are written once.
func (e Estimate) Interval(format func(float64) string) string {
	if !e.Bounded() {
		return ""
	}
	low, high := format(e.Low), format(e.High)
	if low == high {
		return "≈ " + low
	}
	return low + " to " + high
}
