package peers

import (
	"fmt"
	"math"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mlam/mlam/bench"
	"github.com/mlam/mlam/bench/workload"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

func exact(model, name string, build impls.Builder) bench.Guest {
	return bench.Guest{Model: model, Name: name, Build: build, Exact: true}
}

var (
	million = workload.Uniform(256, 8, 1_000_000)
	lecture = workload.Workload{Model: "hopfield", Set: workload.Uniform(2, 1024, 100), Queries: one(workload.Erase(256)), Batch: 256}
	cliques = workload.Workload{Model: "gbnn", Set: workload.Uniform(256, 8, 15_000), Queries: one(workload.Erase(4)), Batch: 1024}
	codes   = workload.Workload{Model: "nearest", Set: workload.Uniform(2, 256, 100_000), Queries: one(workload.Flip(26)), Batch: 1024}
	fewOnes = workload.Workload{Set: workload.Random("sparse:8", 2, 1024, 3_500), Queries: one(workload.Through("drop:4")), Batch: 1024}

	roarings = []bench.Guest{
		exact("ml", "roaring", roaringBy(intersect, false)), exact("ml", "roaring-sorted", roaringBy(intersect, true)),
		exact("ml", "roaring-seek", roaringBy(leapfrog, false)), exact("ml", "roaring-seek-sorted", roaringBy(leapfrog, true)),
	}
	maps = exact("ml", "maps", newPatternMaps)
)

func one(q workload.Query) []workload.Query { return []workload.Query{q} }

func suite(ours string, guests []bench.Guest, workloads ...workload.Workload) bench.Suite {
	printVersions()
	return bench.Suite{Workloads: workloads, Impls: strings.Fields(ours), Guests: guests}
}

var printVersions = sync.OnceFunc(func() {
	out, err := exec.Command("go", "list", "-m", "-f", "# peer: {{.Path}} {{.Version}}, plain go build",
		"github.com/RoaringBitmap/roaring/v2", "gonum.org/v1/gonum").Output()
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s", out)
})

func BenchmarkRetrieve(b *testing.B) {
	suite("index", roarings, everyErasure()...).Retrieve(b)
	suite("naive compact", nil, nearEntropy()...).Retrieve(b)
	gonums := []bench.Guest{exact("hopfield", "gonum-matrix", newGonumMatrix), exact("hopfield", "gonum-overlap", newGonumOverlap)}
	suite("bitpacked", gonums, lecture).Retrieve(b)
}

func BenchmarkBatch(b *testing.B) {
	suite("index", []bench.Guest{maps}, workload.Workload{Model: "ml", Set: million, Queries: one(workload.Erase(4)), Batch: 4096}).Batch(b)
	suite("bitpacked", nil, lecture).Batch(b)
	script{name: "numpy-matrix", exact: true}.race(b, lecture)
	script{name: "numpy-overlap", exact: true}.race(b, lecture)
	raceHopfieldRules(b)
	suite("bitpacked", nil, cliques).Batch(b)
	script{name: "numpy", exact: true}.race(b, cliques)
	raceRules(b, "potts", cliques)
	raceRules(b, "sparse", fewOnes)
	suite("bitpacked index", []bench.Guest{exact("nearest", "popcount", newPopcountLoop)}, codes).Batch(b)
	script{name: "faiss-multihash"}.race(b, codes)
	raceModern(b)
	raceSDM(b)
}

// raceRules races each rule of potts or sparse on a workload's set and queries.
func raceRules(b *testing.B, name string, w workload.Workload) {
	for _, rule := range []string{"willshaw", "amari", "covariance", "bcpnn"} {
		model, err := catalog.Parse(name + ":rule=" + rule)
		if err != nil {
			b.Fatal(err)
		}
		w.Model = model.String()
		suite("bitpacked", nil, w).Batch(b)
		script{name: "numpy-" + name + "-" + rule, exact: true}.race(b, w)
	}
}

func BenchmarkStore(b *testing.B) {
	suite("index", []bench.Guest{roarings[0], maps}, workload.Workload{Model: "ml", Set: million, Store: true}).Store(b)
	suite("index", nil, workload.Workload{Model: "ml", Set: workload.Uniform(256, 8, 10_000_000), Store: true}).Store(b)
	suite("compact", nil, nearEntropy()...).Store(b)
}

func nearEntropy() []workload.Workload {
	return []workload.Workload{
		{Model: "ml", Set: workload.Uniform(256, 4, 1_000_000), Queries: one(workload.Erase(2)), Store: true},
		{Model: "ml", Set: million, Queries: one(workload.Erase(4)), Store: true},
	}
}

// everyErasure asks each large set with r from 0 to n-1 erasures, thinned out for
// long words, and with misses wherever they are not rare.
func everyErasure() []workload.Workload {
	matrix := workload.Words()
	for i, w := range matrix {
		n := w.Set.Shape.Length
		matrix[i].Queries = nil
		for r := range n {
			if shown := n - r; n > 16 && r%(n/4) != 0 && !slices.Contains([]int{1, 2, 4, 8, 16, 24}, shown) {
				continue
			}
			matrix[i].Queries = append(matrix[i].Queries, workload.Erase(r))
			if 3*math.Pow(float64(w.Set.Shape.Alphabet), float64(n-r)) > float64(w.Set.Count) {
				matrix[i].Queries = append(matrix[i].Queries, workload.Miss(r))
			}
		}
	}
	return matrix
}
