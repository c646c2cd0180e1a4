package benchfile

import (
	"math"
	"path"
	"strconv"
	"strings"

	"golang.org/x/perf/benchunit"
)

// FormatValue writes a measurement for people, such as "1.250 µs" or "12".
func FormatValue(value float64, unit string) string {
	class, symbol := benchunit.ClassOf(unit), symbolOf(unit)
	const leastScaledBytes, leastScaledCount, digits = 1000, 1e7, 4
	if symbol == "B" && math.Abs(value) < leastScaledBytes || symbol == "" && math.Abs(value) < leastScaledCount {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64)
		if value == math.Trunc(value) {
			rounded = value
		}
		return strings.TrimSpace(strconv.FormatFloat(rounded, 'f', -1, 64) + " " + symbol)
	}
	scale := benchunit.CommonScale([]float64{value}, class)
	return strings.TrimSpace(strconv.FormatFloat(value/scale.Factor, 'f', scale.Prec, 64) + " " + scale.Prefix + symbol)
}

// PackageLabels returns what follows a benchmark's name to tell its package: nothing if there is only one, and
// else " in " and the last element of the import path, or the whole path if another ends in the same.
func PackageLabels(packages map[string]bool) map[string]string {
	if len(packages) < 2 {
		return nil
	}
	endings, labels := map[string]int{}, map[string]string{}
	for pkg := range packages {
		endings[path.Base(pkg)]++
	}
	for pkg := range packages {
		labels[pkg] = " in " + pkg
		if endings[path.Base(pkg)] == 1 {
			labels[pkg] = " in " + path.Base(pkg)
		}
	}
	return labels
}

// Setting says where and on what a file was measured, as far as it records that.
func (f *File) Setting() string {
	var parts []string
	prefixes := map[string]string{"commit": "commit ", "kernel": "kernel path "}
	for _, key := range []string{"commit", "cpu", "go", "kernel"} {
		if value := f.Value(key); value != "" {
			parts = append(parts, prefixes[key]+value)
		}
	}
	return strings.Join(parts, ", ")
}
