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

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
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
	row := SheetRow{Label: name, Pictures: []Picture{{Word: impls.Word{1, impls.Erased}, Caption: name}}}
	sheet := Sheet{Title: name, Shape: impls.Shape{Alphabet: 2, Length: 2}, Width: 2, Rows: []SheetRow{row}}
	said := slices.Concat(texts(t, plot.SVG()), texts(t, sheet.Drawing().SVG()))
	if got := strings.Count(strings.Join(said, "\n"), shown); got != 7 {
		t.Errorf("the name shows %d times in %q, want 7", got, said)
	}
}

func TestAnyValuesGetLabelledAxes(t *testing.T) {
	for _, values := range [][]float64{
		nil, {0}, {5}, {-3, 0.5}, {0, 1e-9, 1}, {1e-200, 1e200}, {1e-320}, {math.NaN(), math.Inf(1), 2}, {1e15, 1e15 + 1},
	} {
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

func TestZeroOnALogAxisIsDrawnAsItsBound(t *testing.T) {
	plot := Plot{Y: Axis{Log: true}, Series: []Series{{Points: []Point{{X: 1, Y: 0, High: 0.01}, {X: 2, Y: 0.5}}}}}
	want := []Point{{X: 1, Y: 0.01, Bound: AtMost}, {X: 2, Y: 0.5}}
	if got := plot.curves()[0].Points; !slices.Equal(got, want) || !slices.Contains(texts(t, plot.SVG()), boundNotes[AtMost]) {
		t.Errorf("got %v and the texts %q, want %v and a note", got, texts(t, plot.SVG()), want)
	}
}

func TestAModelLooksTheSameInEveryFigure(t *testing.T) {
	var all Plot
	for _, model := range slices.Backward(catalog.Variants()) {
		all.Series = append(all.Series, Series{Model: model})
	}
	var seen []look
	for _, c := range all.curves() {
		alone := Plot{Series: []Series{c.Series}}.curves()[0]
		if c.look != alone.look || slices.Contains(seen, c.look) {
			t.Errorf("%s has the look %v among %v, and %v alone", c.Model, c.look, seen, alone.look)
		}
		seen = append(seen, c.look)
	}
	two := Plot{Series: []Series{{Model: "ml", Group: "one"}, {Model: "ml", Group: "another"}}}.curves()
	if two[0].look == two[1].look || two[0].look.color != two[1].look.color {
		t.Errorf("two groups of one model have the looks %v and %v, want one colour and two shapes", two[0].look, two[1].look)
	}
}

func TestFormats(t *testing.T) {
	drawing := Plot{Title: "√N ≥ 1", Series: []Series{{Name: "one", Points: []Point{{X: 1, Y: 1}}}}}.Drawing()
	for format, start := range map[Format]string{SVG: "<?xml", PDF: "%PDF-", PNG: "\x89PNG"} {
		if file := drawing.Render(format); format.Validate() != nil || !bytes.HasPrefix(file, []byte(start)) {
			t.Errorf("%s starts with %.10q", format, file)
		}
	}
	if err := Format("gif").Validate(); err == nil || !strings.Contains(err.Error(), "pdf png svg") {
		t.Errorf("gif: got %v", err)
	}
}
