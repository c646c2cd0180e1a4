package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"

	"github.com/mlam/mlam/reports/internal/shared/table"
)

// An Axis spans its data with a little room, or Min to Max if Min is below Max.
type Axis struct {
	Label    string
	Log      bool
	Min, Max float64

	// Names label the positions 0, 1, 2 and so on, in place of numbers.
	Names []string
}

// largest keeps the padded span of an axis finite.
const largest = 1e250

func (a Axis) shows(value float64) bool {
	return math.Abs(value) < largest && (!a.Log || value > 1/largest)
}

// place returns where a value lies on the linear axis that is drawn. gonum's own
// log scale would leave a gap above the plot, as wide as half the axis's label.
func (a Axis) place(value float64) float64 {
	if a.Log {
		return math.Log(max(value, 0))
	}
	return value
}

func (a Axis) apply(axis *plot.Axis, values []float64) {
	values = slices.DeleteFunc(values, func(value float64) bool { return !a.shows(value) })
	low, high := a.span(values)
	axis.Min, axis.Max = a.place(low), a.place(high)
	axis.Label.Text, axis.Label.Padding, axis.Padding = table.Printable(a.Label), 4, 0
	axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = lettering(labelSize, 0, 0).Font, ink
	axis.Tick.Label.Font, axis.Tick.Label.Color = lettering(smallSize, 0, 0).Font, ink
	axis.Tick.Length = 4

	whole := len(values) > 0 && !slices.ContainsFunc(values, func(value float64) bool { return value != math.Round(value) })
	ticks := linearTicks(low, high, whole)
	if a.Log && high > 5*low {
		ticks = logTicks(low, high)
	}
	if a.Names != nil {
		ticks = nil
		for i, name := range a.Names {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: table.Printable(name)})
		}
	}
	ticks = slices.DeleteFunc(ticks, func(t plot.Tick) bool { return t.Value < low || t.Value > high })
	for i := range ticks {
		ticks[i].Value = a.place(ticks[i].Value)
	}
	axis.Tick.Marker = plot.ConstantTicks(ticks)
}

func (a Axis) span(values []float64) (low, high float64) {
	const room = 0.04
	switch {
	case a.Min < a.Max && a.shows(a.Min):
		return a.Min, a.Max
	case a.Names != nil:
		return -0.5, float64(len(a.Names)) - 0.5
	case len(values) == 0:
		return 0.1, 1
	}
	low, high = slices.Min(values), slices.Max(values)
	if a.Log {
		factor := max(1.1, math.Exp(room*(math.Log(high)-math.Log(low))))
		return low / factor, high * factor
	}
	pad := max(room*(high-low), 1e-3*math.Abs(high))
	if pad < 1/largest {
		pad = 1
	}
	return low - pad, high + pad
}

// linearTicks steps by 1, 2 or 5 times a power of ten.
func linearTicks(low, high float64, whole bool) (ticks []plot.Tick) {
	least := (high - low) / 8
	if whole {
		least = max(least, 1)
	}
	unit := math.Pow10(int(math.Floor(math.Log10(least))))
	step := unit
	for _, multiple := range []float64{2, 5, 10} {
		if step < least {
			step = multiple * unit
		}
	}
	for i := int(math.Ceil(low / step)); float64(i)*step <= high; i++ {
		ticks = append(ticks, labelled(float64(i)*step))
	}
	return ticks
}

// logTicks labels 1, 2 and 5 over a short span, and at most ten decades of a long one.
func logTicks(low, high float64) (ticks []plot.Tick) {
	const shortSpan, shortSpanOfLongLabels, longLabel = 300, 30, 1e4
	isShort := high < shortSpanOfLongLabels*low || high < shortSpan*low && high < longLabel
	first, last := int(math.Floor(math.Log10(low))), int(math.Ceil(math.Log10(high)))
	stride := 1 + (last-first)/11
	for power := first; power <= last; power++ {
		for digit := 1; digit <= 9; digit++ {
			value := float64(digit) * math.Pow10(power)
			switch {
			case digit == 1 && power%stride == 0, (digit == 2 || digit == 5) && isShort:
				ticks = append(ticks, labelled(value))
			case stride == 1:
				ticks = append(ticks, plot.Tick{Value: value})
			}
		}
	}
	return ticks
}

var shortExponent = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-")

func labelled(value float64) plot.Tick {
	return plot.Tick{Value: value, Label: shortExponent.Replace(strconv.FormatFloat(value, 'g', 6, 64))}
}
