//go:build !race

// Under the race detector, pools drop their scratch space at random.

package catalog_test

import (
	"math"
	"path"
	"runtime"
	"testing"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
)

var smallBudgets = []impls.Option{impls.Budget(8 << 20), impls.TrieBudget(2 << 20)}

func TestWarmRetrievalAllocatesNothing(t *testing.T) {
	sets := []*impls.Set{uniform(t, 5, 4, 100), uniform(t, 26, 8, 5000), uniform(t, 3, 100, 40), uniform(t, 2, 600, 8)}
	eachBuilder(t, func(t *testing.T, build impls.Builder) {
		if path.Base(t.Name()) == catalog.Reference {
			t.Skip("a reference may allocate")
		}
		for _, set := range sets {
			memory, err := build(set)
			if impls.IsRefusal(err) {
				continue
			}
			queries, _, _ := fixtures.Queries(set, fixtures.Channel{Erased: set.Shape().Length / 4, Flipped: 1}, 2, 1)
			dst := make(impls.Word, set.Shape().Length)
			allocs := testing.AllocsPerRun(2, func() {
				for _, query := range queries {
					if _, err := memory.Retrieve(dst, query); err != nil {
						t.Fatal(err)
					}
				}
			})
			if allocs != 0 {
				t.Errorf("%v: %v allocations", set.Shape(), allocs)
			}
		}
	}, smallBudgets...)
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // pools take two
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func TestBytesIsWithinATenthOfTheHeap(t *testing.T) {
	const noise = 2 << 10 // the runtime's own allocations; a new thread's are more, and call for another try
	eachBuilder(t, func(t *testing.T, build impls.Builder) {
		for _, size := range [][3]int{{200, 3, 20_000}, {3, 100, 150}, {26, 13, 3000}, {2, 200, 50}} {
			for tries := 1; ; tries++ {
				before := liveHeap()
				memory, err := build(uniform(t, size[0], size[1], size[2]))
				held := liveHeap() - before
				if impls.IsRefusal(err) || math.Abs(float64(memory.Bytes())-held) <= held/10+noise {
					break
				}
				if tries == 5 {
					t.Fatalf("A, n, m = %v: Bytes is %d, and the heap grew by %.0f", size, memory.Bytes(), held)
				}
			}
		}
	}, smallBudgets...)
}
