package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const published = "../../../reports/results/"

func readPublished(t *testing.T, name string) string {
	t.Helper()
	text, err := readFile(published + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// runEdited runs the command on a published file in which a pattern is replaced.
func runEdited(t *testing.T, name, pattern, replacement string) (string, error) {
	t.Helper()
	text := readPublished(t, name+".gz")
	edited := regexp.MustCompile(pattern).ReplaceAllString(text, replacement)
	if edited == text {
		t.Fatalf("%s has no %s", name, pattern)
	}
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(edited), 0o600); err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	err := run(&table, []string{path})
	return table.String(), err
}

func TestThePublishedGoalsComeFromThePublishedResults(t *testing.T) {
	var table strings.Builder
	err := run(&table, []string{published + "peers.txt.gz", published + "bench.txt.gz"})
	if err != nil || table.String() != readPublished(t, "goals.md") {
		t.Errorf("got %v and\n%s", err, &table)
	}
}

func TestGoalsUseMediansAndTheFasterPeer(t *testing.T) {
	const name = "BenchmarkRetrieve/model=ml/impl=%s/set=uniform/A=256/n=8/m=1000000/q=erase4"
	var rows string
	for impl, times := range map[string][]int{
		"index": {90, 100, 900}, "roaring": {30000}, "roaring-sorted": {30000}, "roaring-seek": {15000}, "roaring-seek-sorted": {16000},
	} {
		for _, time := range times {
			rows += fmt.Sprintf(name+" 1 %d ns/op\n", impl, time)
		}
	}
	// These take the place of all the rows of index and Roaring that come before those of naive.
	table, err := runEdited(t, "peers.txt", `(?s)BenchmarkRetrieve/model=ml/impl=index/.*BenchmarkRetrieve/model=ml/impl=roaring[^\n]*\n`,
		rows+strings.ReplaceAll(rows, "n=8/m=1000000/q=erase4", "n=4/m=1000000/q=erase2"))
	for _, want := range []string{" to 15.00µs | ≥ 300× |", "mean | Roaring | **150×** | ≥ 30× | met |"} {
		if err != nil || !strings.Contains(table, want) {
			t.Errorf("want %q, got %v and\n%s", want, err, table)
		}
	}
}

func TestAMissingRowIsAnError(t *testing.T) {
	for name, c := range map[string]struct{ file, pattern, replacement, want string }{
		"a renamed peer":  {file: "peers.txt", pattern: "impl=popcount", replacement: "impl=loop", want: "impl=popcount in Batch/model=nearest"},
		"a renamed rule":  {file: "bench.txt", pattern: "rule=storkey", replacement: "rule=local", want: "Store/model=hopfield:rule=storkey"},
		"a renamed key":   {file: "bench.txt", pattern: "/q=flip26", replacement: "/query=flip26", want: "/q=flip26"},
		"a renamed unit":  {file: "bench.txt", pattern: "bytes/word", replacement: "bytes/item", want: "bytes/word of impl=bitpacked"},
		"a renamed model": {file: "bench.txt", pattern: "model=ml", replacement: "model=exact", want: "a Retrieve cell of ml"},
		"a Python peer":   {file: "peers.txt", pattern: ".*impl=faiss-multihash.*", want: "impl=faiss-multihash"},
		"one of many":     {file: "peers.txt", pattern: ".*impl=roaring-seek/set=english.*q=erase7.*", want: "roaring-seek in Retrieve"},
		"ours is skipped": {
			file: "peers.txt", pattern: `Benchmark(\S*impl=compact\S*).*`, replacement: "# skipped: $1: too large", want: "impl=compact",
		},
	} {
		table, err := runEdited(t, c.file, c.pattern, c.replacement)
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), c.file) || table != "" {
			t.Errorf("%s: want an error with %q and no table, got %v and\n%s", name, c.want, err, table)
		}
	}
}

func TestAPeerWithoutPythonSaysSo(t *testing.T) {
	table, err := runEdited(t, "peers.txt", `Benchmark(\S*impl=(numpy|faiss)\S*).*`, "# skipped: $1: python3: no such file")
	const line = "which is not exact | the peer needs Python and its packages | ≥ 2× | skipped |"
	if err != nil || !strings.Contains(table, line) || strings.Count(table, "skipped") != strings.Count(table, "| NumPy")+1 {
		t.Errorf("got %v and\n%s", err, table)
	}
}
