package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
)

// texts returns what an SVG says, and fails unless it is well formed with finite coordinates.
func texts(t *testing.T, svg []byte) (said []string) {
	t.Helper()
	if bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("Inf")) {
		t.Errorf("a coordinate is not finite:\n%s", svg)
	}
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return said
		}
		if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok && len(bytes.TrimSpace(data)) > 0 {
			said = append(said, string(data))
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const name, shown = "<b>&\"$x\x00", "<b>&\"$x\uFFFD"
	plot := Plot{Title: name, X: Axis{Label: name, Names: []string{name}}, Series: []Series{{Name: name, Points: []Point{{}}}}}
	said := slices.Concat(texts(t, plot.SVG()), texts(t, Bitmaps(name, []Bitmap{{name, 2, []int8{1, -1}}})))
	if got := strings.Count(strings.Join(said, "\n"), shown); got != 6 {
		t.Errorf("the name shows %d times in %q, want 6", got, said)
	}
}

func TestAnyValuesGetLabelledAxes(t *testing.T) {
	for _, values := range [][]float64{nil, {0}, {5}, {-3, 0.5}, {0, 1e-9, 1}, {1e-200, 1e200}, {1e-320}, {math.NaN(), math.Inf(1), 2}, {1e15, 1e15 + 1}} {
		for _, log := range []bool{false, true} {
			var series Series
			for _, value := range values {
				series.Points = append(series.Points, Point{X: value, Y: value, High: 2 * value})
			}
			if said := texts(t, Plot{X: Axis{Log: log}, Y: Axis{Log: log}, Series: []Series{series}}.SVG()); len(said) < 2 {
				t.Errorf("%v, log %t: the ticks are %q", values, log, said)
			}
		}
	}
}
