package change

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Unpaired estimates the change between two independent samples of fixed size,
// by Yuen's t-test on 20% trimmed means: of logarithms, if all values are
// positive. An interval takes 2 values a side.
//
// A rank test would not do. With 6 values a side its least p-value is 0.002,
// which no correction for more than 23 benchmarks lets through.
func Unpaired(before, after []float64) Estimate {
	if len(before) < 2 || len(after) < 2 {
		return Unbounded(Between(Median(before), Median(after)))
	}
	positive := slices.Min(before) > 0 && slices.Min(after) > 0
	a, b := trim(before, positive), trim(after, positive)
	fraction := math.Expm1
	if !positive {
		fraction = func(difference float64) float64 { return Between(a.mean, a.mean+difference) }
	}

	difference, variance := b.mean-a.mean, a.variance+b.variance
	center := fraction(difference)
	if variance == 0 { // a coarse clock, or a count
		estimate := Estimate{Center: center, Low: center, High: center}
		if difference == 0 {
			estimate.P = 1
		}
		return estimate
	}
	t := distuv.StudentsT{
		Sigma: math.Sqrt(variance),
		Nu:    variance * variance / (a.variance*a.variance/a.freedom + b.variance*b.variance/b.freedom),
	}
	margin := t.Quantile(1 - Alpha/2)
	return Estimate{center, fraction(difference - margin), fraction(difference + margin), 2 * t.Survival(math.Abs(difference))}
}

// A trimmed is the mean of a sample without its extreme fifths, with the
// variance of that mean and its degrees of freedom.
type trimmed struct{ mean, variance, freedom float64 }

func trim(values []float64, logarithms bool) trimmed {
	sorted := slices.Sorted(slices.Values(values))
	cut := len(sorted) / 5
	middle := sorted[cut : len(sorted)-cut]
	least, most := middle[0], middle[len(middle)-1]
	for i, value := range sorted {
		sorted[i] = min(max(value, least), most)
		if logarithms {
			sorted[i] = math.Log(sorted[i])
		}
	}
	n, kept := float64(len(sorted)), float64(len(middle))
	if least == most {
		return trimmed{middle[0], 0, kept - 1} // free of the rounding of a sum
	}
	return trimmed{stat.Mean(middle, nil), stat.Variance(sorted, nil) * (n - 1) / (kept * (kept - 1)), kept - 1}
}
