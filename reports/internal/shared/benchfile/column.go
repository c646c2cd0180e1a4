package benchfile

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchunit"
)

const (
	significantDigits = 3
	widestSharedSpan  = 100  // of a column's largest value over its least, so that none takes more than five digits
	leastPlain        = 1e-3 // a number with no unit takes a prefix only below this,
	largestPlain      = 1e7  // and from this on
)

// FormatColumn writes measurements of one unit, which may be "", to one precision. Whole
// counts stay whole. Values within a factor of 100 share a prefix and their decimals,
// which give the least three digits. Those further apart have three digits each.
func FormatColumn(values []float64, unit string) []string {
	least, largest := math.Inf(1), 0.0
	for _, value := range values {
		if value != 0 {
			least, largest = min(least, math.Abs(value)), max(largest, math.Abs(value))
		}
	}
	symbol := symbolOf(unit)
	areCounts := symbol != "s" && largest < largestPlain && !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
	texts := make([]string, len(values))
	for i, value := range values {
		var scale benchunit.Scaler
		switch {
		case areCounts || largest == 0:
			scale = benchunit.Scaler{Factor: 1}
		case largest <= widestSharedSpan*least:
			scale = scaleFor(least, unit)
		case value == 0:
			scale = benchunit.Scaler{Factor: 1}
		default:
			scale = scaleFor(math.Abs(value), unit)
			value = rounded(value/scale.Factor) * scale.Factor
		}
		texts[i] = strings.TrimSpace(strconv.FormatFloat(value/scale.Factor, 'f', scale.Prec, 64) + " " + scale.Prefix + symbol)
	}
	return texts
}

// scaleFor returns the prefix and the decimals that give a positive value its significant digits.
func scaleFor(value float64, unit string) benchunit.Scaler {
	scale := benchunit.CommonScale([]float64{rounded(value)}, benchunit.ClassOf(unit))
	if symbolOf(unit) == "" && leastPlain <= value && value < largestPlain {
		scale = benchunit.Scaler{Factor: 1}
	}
	_, exponent, _ := strings.Cut(strconv.FormatFloat(value/scale.Factor, 'e', significantDigits-1, 64), "e")
	power, _ := strconv.Atoi(exponent) // an infinity has none
	scale.Prec = max(significantDigits-1-power, 0)
	return scale
}

func rounded(value float64) float64 {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', significantDigits, 64), 64) // it has just been written
	return value
}

// symbolOf returns "s" for a time, "B" for a size and "" for anything else.
func symbolOf(unit string) string {
	numerator, _, _ := strings.Cut(unit, "/")
	switch {
	case numerator == "sec":
		return "s"
	case benchunit.ClassOf(unit) == benchunit.Binary:
		return "B"
	}
	return ""
}
