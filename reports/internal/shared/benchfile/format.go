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
	numerator, _, _ := strings.Cut(unit, "/")
	class := benchunit.ClassOf(unit)
	symbol := ""
	switch {
	case numerator == "sec":
		symbol = "s"
	case class == benchunit.Binary:
		symbol = "B"
	}
	if symbol != "s" && (math.Abs(value) < 1000 || symbol == "" && math.Abs(value) < 1e7) {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 4, 64), 64)
		if value == math.Trunc(value) {
			rounded = value
		}
		return strings.TrimSpace(strconv.FormatFloat(rounded, 'f', -1, 64) + " " + symbol)
	}
	scale := benchunit.CommonScale([]float64{value}, class)
	return strings.TrimSpace(strconv.FormatFloat(value/scale.Factor, 'f', scale.Prec, 64) + " " + scale.Prefix + symbol)
}

// ShortPackages returns the last element of each import path, or the whole path
// if another ends in the same.
func ShortPackages(packages map[string]bool) map[string]string {
	endings := map[string]int{}
	for pkg := range packages {
		endings[path.Base(pkg)]++
	}
	short := map[string]string{}
	for pkg := range packages {
		short[pkg] = pkg
		if endings[path.Base(pkg)] == 1 {
			short[pkg] = path.Base(pkg)
		}
	}
	return short
}

// Setting says where and on what a file was measured, as far as it records that.
func (f *File) Setting() string {
	var parts []string
	for _, fact := range []struct{ prefix, key string }{{"commit ", "commit"}, {"", "cpu"}, {"", "go"}, {"kernel path ", "kernel"}} {
		if value := f.Value(fact.key); value != "" {
			parts = append(parts, fact.prefix+value)
		}
	}
	return strings.Join(parts, ", ")
}
