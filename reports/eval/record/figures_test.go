package record

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/props/theory"
)

func TestSizesOfOneModelJoinIntoACurve(t *testing.T) {
	var rows Rows
	for model, bits := range map[string]float64{
		"sdm:locations=500": 1, "sdm:locations=2000": 4, "hopfield": 2, "hopfield:update=async": 2, "hopfield:rule=storkey": 3,
	} {
		rows = append(rows, Row{Model: model, ModelBits: bits, Result: &Result{Error: 0.5}})
	}
	points := map[string]int{}
	for _, series := range rows.frontier(modelBitsAxis, func(r Row) float64 { return r.ModelBits }, 1).Series {
		points[series.Name] = len(series.Points)
	}
	if len(points) != 4 || points["sdm, in several sizes"] != 2 {
		t.Errorf("the series have %v points, want 2 for sdm and a series for each other model", points)
	}
}

func TestASheetShowsTheOriginalTheCueAndEachRecall(t *testing.T) {
	sent, cue, wrong := impls.Word{0, 1, 1, 0}, impls.Word{0, 1, impls.Erased, impls.Erased}, impls.Word{0, 1, 0, 1}
	row := func(model string, answer impls.Word) Row {
		examples := &Examples{Width: 2, Sent: []impls.Word{sent}, Queries: []impls.Word{cue}, Answers: []impls.Word{answer}}
		return Row{Model: model, Alphabet: 2, Length: 4, Channel: "mask:50%", Result: &Result{Examples: examples}}
	}
	rows := Rows{row("ml", sent), row("hopfield", wrong)}
	var got []string
	for _, r := range rows.sheet("").Rows {
		got = append(got, strings.TrimSpace(r.Label+" "+r.Pictures[0].Word.String()+" "+r.Pictures[0].Caption))
	}
	want := []string{"original [0 1 1 0]", "cue [0 1 ? ?]", "ml [0 1 1 0]", "hopfield [0 1 0 1] 2 wrong"}
	if figures := rows.Figures(); !slices.Equal(got, want) || figures[len(figures)-1].Name != "eval-2-sheet.svg" {
		t.Errorf("got %q as %s, want %q", got, figures[len(figures)-1].Name, want)
	}
}

func TestCapacitiesAreSavedInTheFormatAskedFor(t *testing.T) {
	var rows CapacityRows
	for _, length := range []int{64, 128} {
		law := theory.Float(float64(length) / 10)
		rows = append(rows, CapacityRow{
			Model: "hopfield", Length: length, Law: "N/10", LawCapacity: &law, Estimate: &Estimate{Capacity: length / 8, AtLeast: true},
		})
	}
	dir := t.TempDir()
	out, err := OpenOutput(dir, CapacityFiles, "pdf")
	if err == nil {
		err = out.Save(t.Context(), rows)
	}
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"capacity-1-size.pdf": "%PDF", "capacity.md": "N/10, which gives 6.4, 12.8", "capacity.tex": "at least 16", "capacity.csv": ",true,",
	} {
		if data, err := os.ReadFile(filepath.Join(dir, name)); !strings.Contains(string(data), want) {
			t.Errorf("%s lacks %q: %v", name, want, err)
		}
	}
	if svg := string(rows.Figures()[0].SVG); !strings.Contains(svg, "N/10") || !strings.Contains(svg, "at least this much") {
		t.Error("the plot lacks the law, or the note on its bounds")
	}
}

func TestChannelsOfDifferentKindsShareAPlot(t *testing.T) {
	rows := Rows{
		{Model: "ml", Channel: "erase:2", Erased: 2, Result: &Result{Error: 0.1}},
		{Model: "ml", Channel: "mask:2", Result: &Result{Error: 0.2}},
	}
	if f := rows.Figures()[0]; f.Name != "eval-1-error.svg" || !strings.Contains(string(f.SVG), "<desc>erase:2<") {
		t.Errorf("the first figure is %s: %s", f.Name, f.Title)
	}
}
