package compare

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/mlam/mlam/reports/internal/compare/verdict"
)

func TestOnlyPackagesThatAChangeCanReachAreTimed(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds and times a module")
	}
	reads := func(pkg, path string) string {
		return fmt.Sprintf("package %s\n\nimport (\"os\"; \"testing\")\n\nvar data, _ = os.ReadFile(%q)\n\n"+
			"func BenchmarkRead(b *testing.B) { b.Run(\"sub\", func(b *testing.B) { b.ReportMetric(float64(len(data)), \"ns/op\") }) }\n"+
			"func BenchmarkOther(b *testing.B) { b.Fatal() }\n", pkg, path)
	}
	dir := newModule(t, map[string]string{
		"own/a_test.go": reads("own", "testdata/words.md"), "own/testdata/words.md": "a",
		"far/a_test.go": reads("far", "../shared/words"), "shared/words": "a",
		"root_test.go": reads("root", "words"), "words": "a",
		"still/a_test.go": reads("still", "words"), "still/words": "a",
	})
	timed := func(changes map[string]string) (packages []string) {
		must(t, dir.Commit(changes))
		o := options(dir)
		o.Base, o.Bench, o.Budget = "main~1", "R[e/]ad/sub", time.Millisecond
		comparison, err := Run(t.Context(), o)
		must(t, err)
		for _, row := range comparison.Rows {
			if row.Verdict != verdict.Unchanged {
				packages = append(packages, row.Package)
			}
		}
		again := verdict.Judge(reread(t, comparison.Base), reread(t, comparison.Head), o.Limits)
		if !slices.Equal(again.Rows, comparison.Rows) || packages == nil && (!again.Passed() || len(again.Rows) != 4) {
			t.Errorf("the saved files give\n%s\nand the comparison\n%s", again.Text(), comparison.Text())
		}
		slices.Sort(packages)
		return slices.Compact(packages)
	}
	comment := reads("still", "words") + "// A comment.\n"
	if got := timed(map[string]string{"README.md": "new", "still/README.md": "new", "still/a_test.go": comment}); got != nil {
		t.Errorf("documents and a comment got %v timed", got)
	}
	got := timed(map[string]string{"own/testdata/words.md": "aa", "shared/words": "aa"})
	if want := []string{"example", "example/far", "example/own"}; !slices.Equal(got, want) {
		t.Errorf("new data got %v timed, want %v", got, want)
	}
}
