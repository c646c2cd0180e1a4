package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGoalsUseMediansAndTheFasterPeer(t *testing.T) {
	const row = "BenchmarkRetrieve/model=ml/impl=IMPL/set=uniform/A=256/n=8/m=1000000/q=erase4 1 TIME ns/op\n"
	var raw string
	for _, sample := range [][2]string{{"index", "90"}, {"index", "100"}, {"index", "900"}, {"roaring", "30000"}, {"roaring-sorted", "30000"}, {"roaring-seek", "15000"}, {"roaring-seek-sorted", "16000"}} {
		raw += strings.NewReplacer("IMPL", sample[0], "TIME", sample[1]).Replace(row)
	}
	path := filepath.Join(t.TempDir(), "raw.txt")
	if err := os.WriteFile(path, []byte(raw), 0o600); err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	if err := run(&table, []string{path}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"**150×**, 100.0ns to 15.00µs | ≥ 200× | **missed** |", "geometric mean | Roaring | **150×** | ≥ 30× | met |"} {
		if !strings.Contains(table.String(), want) || strings.Contains(table.String(), "faiss") {
			t.Errorf("want %q, and no row without results, in\n%s", want, &table)
		}
	}
}
