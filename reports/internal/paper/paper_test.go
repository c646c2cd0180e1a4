package paper

import (
	"context"
	"errors"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func reproduce(t *testing.T, o Options) map[string]string {
	t.Helper()
	files, err := Reproduce(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	contents := map[string]string{}
	for _, file := range files {
		contents[file.Name] = string(file.Data)
	}
	declared, err := o.Files()
	if diff := cmp.Diff(slices.Sorted(slices.Values(declared)), slices.Sorted(maps.Keys(contents))); diff != "" || err != nil {
		t.Errorf("declared files against drawn ones (%v): %s", err, diff)
	}
	return contents
}

func TestThePageLinksEachFileAndEachPartRedrawsAlone(t *testing.T) {
	if testing.Short() {
		t.Skip("it draws the whole page twice")
	}
	options := Options{Seed: 3, thinning: 2000}
	whole := reproduce(t, options)
	page := whole["README.md"]
	delete(whole, "README.md")
	var linked []string
	for _, link := range regexp.MustCompile(`\]\(([\w-]+\.\w+)\)`).FindAllStringSubmatch(page, -1) {
		linked = append(linked, link[1])
	}
	if diff := cmp.Diff(slices.Sorted(maps.Keys(whole)), slices.Sorted(slices.Values(linked))); diff != "" || strings.Contains(page, "%!") {
		t.Errorf("files against links: %s\n%s", diff, page)
	}

	timed := regexp.MustCompile(`^table2|timings|^leaderboard\.`)
	for _, name := range Parts() {
		if !strings.Contains(page, "--only "+name+" --seed 3`") {
			t.Errorf("the page lacks the command for %s", name)
		}
		options.Only = []string{name}
		for file, alone := range reproduce(t, options) {
			if !timed.MatchString(file) && alone != whole[file] {
				t.Errorf("%s differs when %s is redrawn alone", file, name)
			}
		}
	}
}

func TestThePublishedDataIsCurrent(t *testing.T) {
	for name, want := range reproduce(t, Options{Only: []string{"glyph", "magnet", "overlaps", "flips", "exercises"}}) {
		if got, err := os.ReadFile("../../paper/" + name); strings.HasSuffix(name, ".csv") && string(got) != want {
			t.Errorf("reports/paper/%s is stale, so run make reproduce: %v", name, err)
		}
	}
}

// The figures are those of an independent simulation. The two larger shapes of
// Table I would take several seconds.
func TestTable1(t *testing.T) {
	s := &section{ctx: t.Context()}
	if got := 1 / s.table1Capacity("gbnn", fourBytes).Efficiency; math.Abs(got/6.75-1) > 0.03 {
		t.Errorf("the GBNN takes %s of H, want 675%% within 3%%", percent(got))
	}
	if got := s.table1Capacity("hopfield", fourBytes).Capacity; got != 3 {
		t.Errorf("the HNN holds %d words, want 3", got)
	}
}

func TestFailures(t *testing.T) {
	if _, err := Reproduce(t.Context(), Options{Only: []string{"figure9"}}); err == nil || !strings.Contains(err.Error(), "figure1") {
		t.Errorf("an unknown part gives %v, want a list of the parts", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if files, err := Reproduce(ctx, Options{}); files != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("an interruption gives %d files and %v", len(files), err)
	}
}
