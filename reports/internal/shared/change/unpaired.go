package change

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Unpaired estimates the change between two independent samples of fixed size, of
// a measurement that a busy machine can raise. An interval takes 2 values a side.
//
// The estimate is Yuen's, on 20% trimmed means. Trimming can leave two samples that
// overlap looking far apart, so P and the interval are never surer than those of
// Welch's test on all values but the disturbed.
//
// A rank test would not do. With 6 values a side its least p-value is 0.002,
// which no correction for more than 23 benchmarks lets through.
func Unpaired(before, after []float64) Estimate {
	if len(before) < 2 || len(after) < 2 {
		return unbounded(Between(Median(before), Median(after)))
	}
	// A disturbed value lies well above the bulk of both samples.
	const disturbed = 0.1
	_, topBefore := bulk(before, trimmedShare)
	_, topAfter := bulk(after, trimmedShare)
	top := max(topBefore, topAfter)
	undisturbed := func(values []float64) []float64 {
		return slices.DeleteFunc(slices.Clone(values), func(value float64) bool { return value > top+disturbed*math.Abs(top) })
	}
	estimate, whole := tTest(before, after, trimmedShare), Means(undisturbed(before), undisturbed(after))
	estimate.Low, estimate.High = min(estimate.Low, whole.Low), max(estimate.High, whole.High)
	estimate.P = max(estimate.P, whole.P)
	return estimate
}

// UnpairedRates is [Unpaired] for a measurement that a busy machine can lower.
func UnpairedRates(before, after []float64) Estimate {
	if min(slices.Min(before), slices.Min(after)) <= 0 {
		return Means(before, after)
	}
	// The rate grows from before to after as its reciprocal does from after to before.
	return Unpaired(reciprocals(after), reciprocals(before))
}

func reciprocals(values []float64) []float64 {
	inverted := make([]float64, len(values))
	for i, value := range values {
		inverted[i] = 1 / value
	}
	return inverted
}

// Means is [Unpaired] for a count, of which every value is real: it is Welch's test alone.
func Means(before, after []float64) Estimate {
	if len(before) < 2 || len(after) < 2 {
		return unbounded(Between(Median(before), Median(after)))
	}
	if IsConstant(before) && IsConstant(after) {
		return Constant(before, after)
	}
	return tTest(before, after, 0)
}

// IsConstant reports whether all the values are equal.
func IsConstant(values []float64) bool { return slices.Min(values) == slices.Max(values) }

// Constant is the change between two samples that are each constant. A few equal
// values do not show that the next would be, so P is the greatest chance that a
// measurement which flickers between the two levels comes out this way. Nothing is
// taken to flicker by more than its own size. P is valid at any stopping time.
func Constant(before, after []float64) Estimate {
	by := Between(before[0], after[0])
	estimate := Estimate{Center: by, Low: by, High: by}
	switch {
	case by == 0:
		estimate.P = 1
	case max(by, Between(after[0], before[0])) <= 1:
		a, b := float64(len(before)), float64(len(after))
		estimate.P = 2 * math.Pow(a/(a+b), a) * math.Pow(b/(a+b), b)
	}
	return estimate
}

// trimmedShare is what Yuen's test sets aside at each end of a sample.
const trimmedShare = 0.2

// tTest compares trimmed means: of logarithms, if all values are positive.
func tTest(before, after []float64, share float64) Estimate {
	positive := slices.Min(before) > 0 && slices.Min(after) > 0
	a, b := trim(before, share, positive), trim(after, share, positive)
	fraction := math.Expm1
	if !positive {
		fraction = func(difference float64) float64 { return Between(a.mean, a.mean+difference) }
	}

	difference, variance := b.mean-a.mean, a.variance+b.variance
	center := fraction(difference)
	if variance == 0 { // the untrimmed values alone can say how sure this is
		return Estimate{Center: center, Low: center, High: center}
	}
	t := distuv.StudentsT{
		Sigma: math.Sqrt(variance),
		Nu:    variance * variance / (a.variance*a.variance/a.freedom + b.variance*b.variance/b.freedom),
	}
	margin := t.Quantile(1 - Alpha/2)
	return Estimate{
		Center: center, Low: fraction(difference - margin), High: fraction(difference + margin),
		P: 2 * t.Survival(math.Abs(difference)),
	}
}

// bulk returns the least and the greatest value that remain without a share at each end.
func bulk(values []float64, share float64) (least, most float64) {
	sorted := slices.Sorted(slices.Values(values))
	cut := int(share * float64(len(sorted)))
	return sorted[cut], sorted[len(sorted)-1-cut]
}

// A trimmed is the mean of a sample without its extremes, with the variance of
// that mean and its degrees of freedom.
type trimmed struct{ mean, variance, freedom float64 }

func trim(values []float64, share float64, logarithms bool) trimmed {
	least, most := bulk(values, share)
	sorted := slices.Sorted(slices.Values(values))
	for i, value := range sorted {
		sorted[i] = min(max(value, least), most)
		if logarithms {
			sorted[i] = math.Log(sorted[i])
		}
	}
	cut := int(share * float64(len(sorted)))
	middle := sorted[cut : len(sorted)-cut]
	n, kept := float64(len(sorted)), float64(len(middle))
	if least == most {
		return trimmed{mean: middle[0], freedom: kept - 1} // free of the rounding of a sum
	}
	return trimmed{mean: stat.Mean(middle, nil), variance: stat.Variance(sorted, nil) * (n - 1) / (kept * (kept - 1)), freedom: kept - 1}
}
