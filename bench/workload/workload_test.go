package workload_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mlam/mlam/bench/workload"
	"github.com/mlam/mlam/impls/catalog"
)

func Example() {
	w := workload.Quick()[0]
	fmt.Println(w.Name("trie"), w.Queries)
	// Output: model=ml/impl=trie/set=uniform/A=256/n=4/m=10000 [erase2]
}

func TestNamesAreUniqueCanonicalAndTrue(t *testing.T) {
	for _, matrix := range [][]workload.Workload{workload.Quick(), workload.Full()} {
		var names, models []string
		for _, w := range matrix {
			model, err := catalog.Parse(w.Model)
			if err != nil || model.String() != w.Model || slices.Contains(names, w.Name("x")) {
				t.Errorf("%s is repeated, or is not spelled %v (%v)", w.Name("x"), model, err)
			}
			names, models = append(names, w.Name("x")), append(models, w.Model)
			if w.Set.Count*w.Set.Shape.Length > 200_000 {
				continue
			}
			if set, err := w.Set.Load(); err != nil || set.Shape() != w.Set.Shape || set.Len() != w.Set.Count {
				t.Errorf("%v is not what it loads (%v)", w.Set, err)
			}
		}
		for _, model := range catalog.Models() {
			if !slices.Contains(models, model) {
				t.Errorf("a matrix leaves out %s", model)
			}
		}
	}
}

func TestLabelsKeepANameWhole(t *testing.T) {
	if got := workload.Label("mots/my list=é\n.txt"); got != "mots_my_list_é_.txt" {
		t.Errorf("got %q", got)
	}
}

func TestEachChannelAndKindOfSetHasItsOwnName(t *testing.T) {
	source := workload.Random("sparse:4", 2, 32, 10)
	set, err := source.Load()
	if want := "set=sparse4/A=2/n=32/m=10"; err != nil || source.String() != want {
		t.Fatalf("got %v and %v, want %s", source, err, want)
	}
	for want, query := range map[string]workload.Query{
		"erase4": workload.Erase(4), "flip25": workload.Flip(25), "miss4": workload.Miss(4),
		"erase2+flip25": workload.Through("erase:2+flip:25"), "mask50%": workload.Through("mask:50%"), "unseen": workload.Through("unseen"),
	} {
		queries, wanted, err := query.Draw(set)
		if query.String() != want || err != nil || len(wanted) != len(queries) {
			t.Errorf("got %v with %d queries, %d answers and %v, want %s", query, len(queries), len(wanted), err, want)
		}
	}
}
