package report

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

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
	files, err := r.Files()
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
		`^file0: commit abc, Example, go1.26, kernel path avx2$`, `^ml$`, `^gbnn:rule=clique$`,
		`^Retrieve uniform A=2 n=8 m=10 erase4\n trie 100.0 ns 1% 30× 30× to 30× 16 B 7\n`+
			` naive 3.000 µs 1% baseline 16 B 7\n tba skipped: needs 1.0 GiB$`,
		`^ naive 250.0 ns`)
}

func TestPages(t *testing.T) {
	files := written(t, read(t, matrixFile()))
	wantLines(t, files["report.md"],
		`\| file0 \| abc \| Example \|.*\| go1.26 \| avx2 \|`, `\| trie \| 100.0 ns \| 1% \| 30× \|`, `^- Skipped tba on Retrieve uniform`,
		`^## Time against m\n\n!\[ml: Retrieve uniform A=2 n=8 erase4\]`,
		`^## Time against n\n\n!\[ml: Retrieve uniform A=2 m=10 erase 50%\]`,
		`^## Time against memory\n\n!\[ml: Retrieve uniform A=2 n=8 m=10 erase4\]`)
	for _, link := range regexp.MustCompile(`\]\((.*)\)`).FindAllStringSubmatch(files["report.md"], -1) {
		wantLines(t, files[link[1]], `<svg`, `>trie<`, `>naive<`)
	}
	html := files["report.html"]
	wantLines(t, html, `<td>30×</td>`, `<td>avx2</td>`, `skipped: needs`)
	links := regexp.MustCompile(`(?:src|href)="(.{5})`).FindAllStringSubmatch(html, -1)
	leadsOutside := func(link []string) bool { return link[1] != "data:" && link[1][0] != '#' }
	if strings.Count(html, "<img") != 3 || slices.ContainsFunc(links, leadsOutside) {
		t.Errorf("the page does not stand alone with three figures: %q", links)
	}
}

func TestAcrossFiles(t *testing.T) {
	r := read(t, "cpu: One\n"+samples("A", 100, "")+samples("B", 1, ""), "cpu: One\n"+samples("A", 120, ""), "cpu: Two\n"+samples("A", 50, ""))
	wantLines(t, r.Text(),
		`^A\n file0 100.0 ns 1%\n file1 120.0 ns 1% \+20.0% \+19.\d% to \+20.\d%\n file2 50.00 ns 1% -50.0% .* another CPU\n\z`,
		`^ A on One 120.0 ns`)
}

func TestOneNameInTwoPackagesIsTwoRows(t *testing.T) {
	r := read(t, "pkg: x/one\n"+samples("A", 1, "")+"pkg: x/two\n"+samples("A", 2, ""))
	wantLines(t, r.Text(), `A in one 1.000 ns`, `A in two 2.000 ns`)
}

// The files are the unchanged output of bench.Run and of the peers.
func TestGuestsAndPeers(t *testing.T) {
	r, err := Read([]string{filepath.Join("testdata", "guest.txt"), filepath.Join("testdata", "peers.txt")})
	if err != nil {
		t.Fatal(err)
	}
	wantLines(t, r.Text(), `^Mine Retrieve english.*\n naive .* baseline.*\n mine .*× .* 8.048 B`,
		`^Peer: numpy-matrix NumPy`, `^ bitpacked 5.06\d µs baseline.*\n numpy-matrix 80.79 µs 0.063×`)
	wantLines(t, written(t, r)["report.md"], `^## Time against memory\n\n!\[nearest: Mine Retrieve`)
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
	if got := strings.Count(r.Text(), "長"); got != 5*70 {
		t.Errorf("%d characters of the five long names are shown", got)
	}
}

func TestMultiple(t *testing.T) {
	for ratio, want := range map[float64]string{30.2: "30×", 1.74: "1.7×", 0.523: "0.52×", 1234.4: "1234×", 9.99: "10×", 0.999: "1.0×"} {
		if got := multiple(ratio); got != want {
			t.Errorf("%g is %s, want %s", ratio, got, want)
		}
	}
}
