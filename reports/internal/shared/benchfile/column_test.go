package benchfile

import (
	"strings"
	"testing"
)

func TestFormatColumn(t *testing.T) {
	for _, c := range []struct {
		values     []float64
		unit, want string
	}{
		{values: []float64{601.9e-9, 34.7e-6}, unit: Time, want: "602 ns|34700 ns"},
		{values: []float64{999.7e-9, 81.94e-9, 1.4372e-3, 0}, unit: Time, want: "1.00 µs|81.9 ns|1.44 ms|0 s"},
		{values: []float64{8.001, 497, 72.4, 0}, unit: "bytes/word", want: "8.00 B|497.00 B|72.40 B|0.00 B"},
		{values: []float64{0.68, 1341}, unit: "bytes/word", want: "0.680 B|1.31 KiB"},
		{values: []float64{0, 123456}, unit: Allocs, want: "0|123456"},
		{values: []float64{0.5, -12}, want: "0.500|-12.000"},
		{values: []float64{3e-8, 9.996, 1062.4, 2.5e9}, want: "30.0 n|10.0|1060|2.50 G"},
		{values: []float64{0, 0}, unit: Time, want: "0 s|0 s"},
	} {
		if got := strings.Join(FormatColumn(c.values, c.unit), "|"); got != c.want {
			t.Errorf("%g %s is %q, want %q", c.values, c.unit, got, c.want)
		}
	}
}
