package report

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// samples returns six results within 1% of a time.
func samples(name string, ns float64, more string) (lines string) {
	for _, noise := range []float64{1, 1, 0.997, 1.008, 0.992, 1.003} {
		lines += fmt.Sprintf("Benchmark%s-2 1000 %g ns/op %s\n", name, ns*noise, more)
	}
	return lines
}

func read(t *testing.T, texts ...string) *Report {
	t.Helper()
	t.Chdir(t.TempDir())
	var paths []string
	for i, text := range texts {
		paths = append(paths, fmt.Sprint("file", i))
		if err := os.WriteFile(paths[i], []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	r, err := Read(paths)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func written(t *testing.T, r *Report) map[string]string {
	t.Helper()
	files, err := r.Files(figure.SVG)
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for _, file := range files {
		texts[file.Name] = string(file.Data)
	}
	return texts
}

// wantLines looks for patterns in text whose runs of blanks count as one.
func wantLines(t *testing.T, text string, patterns ...string) {
	t.Helper()
	squeezed := regexp.MustCompile(` +`).ReplaceAllString(text, " ")
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(squeezed) {
			t.Errorf("no %q in\n%s", pattern, text)
		}
	}
}

func matrixFile() string {
	text := "# commit: abc\n# go: go1.26\n# kernel: avx2\ncpu: Example\n" +
		"# skipped: Retrieve/model=ml/impl=tba/set=uniform/A=2/n=8/m=10/q=erase4: needs 1073741824 bytes (1.0 GiB)\n"
	for _, impl := range []struct {
		name string
		ns   float64
	}{{name: "trie", ns: 100}, {name: "naive", ns: 3000}} {
		prefix := "/model=ml/impl=" + impl.name + "/set=uniform/A=2/"
		text += samples("Retrieve"+prefix+"n=8/m=10/q=erase4", impl.ns, "7 wrong-answers") +
			samples("Retrieve"+prefix+"n=8/m=20/q=erase4", 2*impl.ns, "") +
			samples("Retrieve"+prefix+"n=16/m=10/q=erase8", 3*impl.ns, "") +
			samples("Store"+prefix+"n=8/m=10", 50, "16 bytes/word")
	}
	return text + samples("Batch/model=gbnn:rule=clique/impl=naive/set=s/A=2/n=8/m=10/q=erase4", 1e6, "250 ns/query")
}

func TestTerminalTables(t *testing.T) {
	wantLines(t, read(t, matrixFile()).Text(),
		`^file0: commit abc, Example, go1.26, kernel path avx2$`, `^ml: Retrieve$`, `^ml: Store$`, `^gbnn: Batch$`,
		`^uniform A=2 n=8 m=10 erase4\n trie 100 ns ± 1% 30.0× faster ± 1%\n wrong: 7 of \?\n`+
			` naive 3000 ns ± 1% baseline\n.*\n tba skipped: needs 1.0 GiB$`,
		`^"of \?" means`, `^rule=clique s A=2 n=8 m=10 erase4\n naive 250 ns`,
		`^Fastest and smallest\n.*\nml\n uniform A=2 n=8 m=10 erase4 trie 100 ns 30.0×\n smallest: trie, bytes/word: 16 B$`)
}

func TestTheFastestIsMarkedIfItErrsMore(t *testing.T) {
	name := func(operation, impl string) string { return operation + "/model=ml/impl=" + impl + "/set=s/m=9" }
	text := "# wrong-answers-of: " + name("Retrieve", "naive") + "/q=erase1: 64\n" +
		samples(name("Retrieve", "naive")+"/q=erase1", 100, "1 wrong-answers") + samples(name("Store", "naive"), 1, "9 bytes/word") +
		samples(name("Retrieve", "guess")+"/q=erase1", 10, "60 wrong-answers") + samples(name("Store", "guess"), 1, "8 bytes/word") +
		samples(name("Retrieve", "slow")+"/q=erase1", 5e7, "1 wrong-answers") + samples(name("Store", "slow"), 1, "2 bytes/word")
	r := read(t, text)
	wantLines(t, r.Text(), `^ s m=9 erase1 guess\* 10.0 ns 10.0× slow 2 B$`, `star\s+marks`,
		`^ guess .* 60 of 64$`, `^ slow .* 500000× slower`)
	if got := r.Records()[0].WrongOf; got != 64 || strings.Contains(r.Text(), "?") {
		t.Errorf("the total is %d in the record, or unknown in\n%s", got, r.Text())
	}
}

func TestOtherMetricsAreShownAndNoColumnIsMostlyBlank(t *testing.T) {
	r := read(t, samples("A", 1, "95.5 MB/s 64 B/op")+samples("B", 1, "7.25 MB/s 0 B/op")+samples("C", 1, "3 hits/op 1500 p99-ns"))
	wantLines(t, r.Text(), `^ benchmark time MB/s B/op$`, `^ A .* 95.50 64 B$`, `^ B .* 7.25 0 B$`, `^ C .*\n hits/op: 3, p99-ns: 1500$`)
	for _, page := range written(t, r) {
		wantLines(t, page, `MB/s`, `hits/op: 3`)
	}
	if got := r.Records()[0].Metrics["MB/s"]; got != 95.5 {
		t.Errorf("the record has %g MB/s", got)
	}
}

func TestPages(t *testing.T) {
	files := written(t, read(t, matrixFile()))
	wantLines(t, files["report.md"],
		`^file0: commit abc, Example`, `, trie .*\| 100 ns ± 1% \| 30.0× faster`, `^- Skipped uniform .*, tba: needs`,
		`^!\[ml: Retrieve uniform A=2 n=8 m=10 erase4\]\(figures/ml-time-against-memory.svg\)`,
		`^!\[Time against words stored: ml: uniform A=2 n=8 erase4\]`, `^!\[Time against word length: ml: uniform A=2 m=10 erase 50%\]`)
	want := []string{
		"figures/gbnn-time.svg", "figures/ml-time-against-memory.svg", "figures/time-against-word-length.svg",
		"figures/time-against-words-stored.svg", "report.html", "report.md",
	}
	if got := slices.Sorted(maps.Keys(files)); !slices.Equal(got, want) {
		t.Errorf("the files are %q", got)
	}
	for _, link := range regexp.MustCompile(`\]\((.*)\)`).FindAllStringSubmatch(files["report.md"], -1) {
		wantLines(t, files[link[1]], `<svg`, `>naive<`)
	}
	html := files["report.html"]
	wantLines(t, html, `(?s)<td>trie</td>.*<img.*>30.0× faster<`, `kernel path avx2`, `skipped: needs`)
	links := regexp.MustCompile(`(?:src|href)="(.{5})`).FindAllStringSubmatch(html, -1)
	leadsOutside := func(link []string) bool { return link[1] != "data:" && link[1][0] != '#' }
	if strings.Count(html, "<img") != 4 || slices.ContainsFunc(links, leadsOutside) {
		t.Errorf("the page does not stand alone with four figures: %q", links)
	}
}

func TestAcrossFiles(t *testing.T) {
	r := read(t, "cpu: One\n"+samples("A", 100, "")+samples("B", 1, ""), "cpu: One\n"+samples("A", 120, ""), "cpu: Two\n"+samples("A", 50, ""))
	wantLines(t, r.Text(),
		`^A\n file0 100.0 ns ± 1% baseline\n file1 120.0 ns ± 1% \+20.0% \+19.\d% to \+20.\d%\n`+
			` file2 50.0 ns ± 1% -50.0% .*\n note: another CPU\n\z`,
		`^ A on One 120 ns`)
}

func TestOneNameInTwoPackagesIsTwoRows(t *testing.T) {
	r := read(t, "pkg: x/one\n"+samples("A", 1, "")+"pkg: x/two\n"+samples("A", 2, ""))
	wantLines(t, r.Text(), `A in one 1.00 ns`, `A in two 2.00 ns`)
}

// The files are the unchanged output of bench.Run and of the peers.
func TestGuestsAndPeers(t *testing.T) {
	r, err := Read([]string{filepath.Join("testdata", "guest.txt"), filepath.Join("testdata", "peers.txt")})
	if err != nil {
		t.Fatal(err)
	}
	wantLines(t, r.Text(), `^Mine english.*\n naive .* baseline.*\n mine .*× .* 8.05 B`,
		`^Peer: numpy-matrix NumPy`, `^ bitpacked 5.06 µs baseline\n.*\n numpy-matrix 80.79 µs 15.96× slower`,
		`^ Batch uniform .* bitpacked 5.06 µs 3.93×$`)
	wantLines(t, written(t, r)["report.md"], `^!\[nearest: Mine Retrieve.*nearest-time-against-memory`)
}

func TestNamesStayTextAndLinesStayNarrow(t *testing.T) {
	odd, long := "<b>|[x](y)\x1b&", strings.Repeat("長", 70)
	text := "# commit: " + odd + "\n# skipped: A/impl=b: " + strings.Repeat("why ", 60) + "\n" + samples(long, 1, "") + samples("Zero", 0, "")
	for _, m := range []string{"1", "2"} {
		text += samples("Retrieve/model="+odd+"/impl="+odd+"/set="+long+"/m="+m, 1e12, "")
		text += samples("Retrieve/model="+odd+"/impl="+long+"/set="+long+"/m="+m, 0.1, "")
	}
	r := read(t, text)
	for name, text := range written(t, r) {
		if strings.Contains(text, "<b>") || strings.Contains(text, "\x1b") || name == "report.md" && strings.Contains(text, "[x]") {
			t.Errorf("%s holds a name as markup", name)
		}
	}
	for line := range strings.Lines(r.Text()) {
		line = strings.TrimSuffix(line, "\n")
		if table.Width(line) > terminalWidth || strings.Contains(line, "\x1b") {
			t.Errorf("bad line %q", line)
		}
	}
	if got := strings.Count(r.Text(), "長"); got != 9*70 {
		t.Errorf("%d characters of the nine long names are shown", got)
	}
}

func TestFileNamesAreSafeAndDistinct(t *testing.T) {
	names := fileNames{}
	got := []string{names.take("../My Model time"), names.take("my-model time"), names.take("my model time 2")}
	if want := []string{"my-model-time", "my-model-time_2", "my-model-time-2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
