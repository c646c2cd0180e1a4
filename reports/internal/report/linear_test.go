package report

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/interrupt"
)

// One large input is timed against as many lines in small ones, so the machine's speed
// cancels out. Linear code takes about as long for both, and quadratic code up to 64 times as long.
func TestTimeIsLinearInTheInput(t *testing.T) {
	if testing.Short() {
		t.Skip("its inputs are large")
	}
	const small, parts, tolerance, attempts = 500, 64, 3, 3
	for _, shape := range []struct {
		name   string
		line   string // with # for its number
		copies int    // of the file
	}{
		{name: "implementations", line: "BenchmarkA/impl=i# 1 5 ns/op", copies: 1},
		{name: "packages", line: "pkg: x/p#\nBenchmarkA 1 5 ns/op", copies: 2},
		{name: "skipped", line: "# skipped: A#/impl=j#: no room\nBenchmarkA#/impl=i# 1 5 ns/op", copies: 2},
	} {
		t.Run(shape.name, func(t *testing.T) {
			few, many := numberedFiles(t, shape.line, small, shape.copies), numberedFiles(t, shape.line, small*parts, shape.copies)
			var err error
			for range attempts {
				start := time.Now()
				for range parts {
					if _, err := render(few); err != nil {
						t.Fatal(err)
					}
				}
				ctx, cancel := context.WithTimeout(t.Context(), tolerance*time.Since(start))
				_, err = interrupt.Run(ctx, func(context.Context) (int, error) { return render(many) })
				cancel()
				if err == nil {
					return
				}
			}
			t.Errorf("%d lines at once, given %d times as long as in parts: %v", small*parts, tolerance, err)
		})
	}
}

func TestAPlotCostsNothingForImplementationsThatItLacks(t *testing.T) {
	plots := numberedFiles(t, "BenchmarkP#/impl=a/m=1 1 5 ns/op\nBenchmarkP#/impl=a/m=2 1 6 ns/op", 50, 1)
	others := numberedFiles(t, "BenchmarkA#/impl=i# 1 5 ns/op", 2000, 1)
	allocations := func(paths ...string) float64 {
		return testing.AllocsPerRun(1, func() {
			if _, err := render(paths); err != nil {
				t.Fatal(err)
			}
		})
	}
	if apart, together := allocations(plots[0])+allocations(others[0]), allocations(plots[0], others[0]); together > 1.1*apart {
		t.Errorf("%.0f allocations together, and %.0f apart", together, apart)
	}
}

// numberedFiles writes a line many times, with its number for each # that does not begin a comment.
func numberedFiles(t *testing.T, line string, lines, copies int) (paths []string) {
	t.Helper()
	var text strings.Builder
	for i := range lines {
		text.WriteString(strings.NewReplacer("# skipped", "# skipped", "#", fmt.Sprint(i+1)).Replace(line) + "\n")
	}
	for i := range copies {
		paths = append(paths, filepath.Join(t.TempDir(), "results.txt"))
		if err := os.WriteFile(paths[i], []byte(text.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

// render makes every form of a report, and returns their combined length.
func render(paths []string) (int, error) {
	r, err := Read(paths)
	if err != nil {
		return 0, err
	}
	files, err := r.Files(figure.SVG)
	return len(r.Text()) + len(r.Records()) + len(files), err
}
