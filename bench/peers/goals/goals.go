package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/perf/benchunit"

	"github.com/mlam/mlam/bench/benchname"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/props/theory"
)

// Parts of cells. An operation goes before the model, and a query after the set.
const (
	million    = "/model=ml/set=uniform/A=256/n=8/m=1000000"
	tenMillion = "/model=ml/set=uniform/A=256/n=8/m=10000000"
	codes      = "/model=nearest/set=uniform/A=2/n=256/m=100000/q=flip26"
	patterns   = "/set=uniform/A=2/n=1024/m=100/q=erase256"
	lecture    = "/model=hopfield" + patterns
	messages   = "/set=uniform/A=256/n=8/m=15000"
	cliques    = "/model=gbnn" + messages
	erase4     = "/q=erase4"
)

const microsecond = 1e-6

var roarings = []string{"roaring", "roaring-sorted", "roaring-seek", "roaring-seek-sorted"}

func inPython(impl string) bool {
	return strings.HasPrefix(impl, "numpy") || strings.HasPrefix(impl, "faiss")
}

func atMost(work, against string, value, target float64, unit string) goal {
	return goal{work: work, against: against, value: value, target: target, unit: unit, atMost: true}
}

func (r *results) peerGoals() []goal {
	bytes, build := r.bytes(million, "index"), r.time("Store"+million, "index")
	all, _ := r.across("`ml` `index`, sets of 10,000 words or more: worst cell", "Roaring", 0, 1, "index", roarings...)
	worst, mean := r.across("the same, where Roaring takes 1 µs or more: worst cell", "Roaring", microsecond, 2, "index", roarings...)
	_, plainMean := r.across("", "Roaring", microsecond, 0, "index", "roaring")
	single, oneLoad := r.time("Retrieve"+million+erase4, "index"), r.time("Load", "chain")
	load := atMost("`ml` `index`, A=256, n=8, m=10⁶, r=4, single queries", "one load from memory", single/oneLoad, 1.2, "×")
	load.detail = times(single, oneLoad)
	inBatch, roaring := r.time("Batch"+million+erase4, "index"), r.time("Retrieve"+million+erase4, roarings...)
	batched := goal{work: "the same, batched", against: "Roaring, which has no batches", value: roaring / inBatch, target: 300, unit: "×"}
	batched.detail = times(inBatch, roaring)
	goals := []goal{
		load,
		batched,
		r.speedUp("the same", "a Go map for each pattern", "Batch"+million+erase4, 3, "index", "maps"),
		atMost("the same, memory", "", bytes, 80, " bytes a word"),
		atMost("the same, memory", "the maps' memory", bytes/r.bytes(million, "maps"), 0.1, "×"),
		atMost("the same, build", "", build, 1, " s"),
		atMost("the same, build of 10⁷ words", "10⁶ words, where linear is 10×", r.time("Store"+tenMillion, "index")/build, 15, "×"),
		all,
		worst,
		{work: "the same, geometric mean", against: "Roaring", value: mean, target: 30, unit: "×"},
		{work: "the same", against: "Roaring by `FastAnd` alone", value: plainMean, target: 30, unit: "×"},
	}
	for _, n := range []int{4, 8} {
		set := fmt.Sprintf("/model=ml/set=uniform/A=256/n=%d/m=1000000", n)
		work := fmt.Sprintf("`ml` `compact`, A=256, n=%d, m=10⁶, memory", n)
		goals = append(goals,
			atMost(work, "the entropy H", r.bytes(set, "compact")/entropyBytes(n), 1.06, "×"),
			r.speedUp("the same, single queries, r=n/2", "`naive`", fmt.Sprint("Retrieve", set, "/q=erase", n/2), 15, "compact", "naive"))
	}
	goals = append(goals, r.hopfieldRuleGoals()...)
	const hopfield = "`hopfield` `bitpacked`, 1,024 neurons, 100 patterns"
	goals = append(goals,
		r.speedUp(hopfield, "gonum, matrix form", "Retrieve"+lecture, 50, "bitpacked", "gonum-matrix"),
		r.speedUp("the same", "gonum, overlap form", "Retrieve"+lecture, 5, "bitpacked", "gonum-overlap"),
		r.speedUp("the same, batched", "NumPy, the better form", "Batch"+lecture, 4, "bitpacked", "numpy-matrix", "numpy-overlap"),
		r.speedUp("`gbnn` `bitpacked`, A=256, n=8, m=15,000, r=4, batched", "NumPy", "Batch"+cliques+erase4, 200, "bitpacked", "numpy"),
		r.speedUp("`nearest`, 256 bits, m=10⁵, 26 flips, batched: `index`", "faiss multi-hash, which is not exact",
			"Batch"+codes, 2, "index", "faiss-multihash"),
		r.speedUp("the same: `bitpacked`", "a plain Go popcount loop", "Batch"+codes, 12, "bitpacked", "popcount"),
	)
	return slices.Concat(goals, r.pottsGoals(), r.modernAndSDMGoals())
}

func (r *results) modernAndSDMGoals() []goal {
	const grey = "/set=uniform/A=256/n=256/m=1000/q=erase128"
	batched := func(work, workload string, theirs ...string) goal {
		return r.speedUp(work, "NumPy", "Batch/model="+workload, 2, "bitpacked", theirs...)
	}
	return []goal{
		batched("`modern` `bitpacked`, A=256, n=256, m=1,000, r=128, batched", "modern"+grey, "numpy-l2"),
		batched("the same, `similarity=dot`", "modern:similarity=dot"+grey, "numpy-dot"),
		batched("the same, `similarity=l1`", "modern:similarity=l1"+grey, "numpy-l1"),
		batched("`modern`, 256 bits, m=10,000, 26 flips, batched", "modern/set=uniform/A=2/n=256/m=10000/q=flip26", "numpy-l2"),
		r.fashionGoal("`modern`, Fashion-MNIST's 10,000 test images, lower half masked, batched",
			"Batch/model=modern/set=fashion/A=256/n=784/m=10000/q=mask50%", 2, "numpy-l2"),
		batched("`sdm` `bitpacked`, 256 bits, m=50, 20 flips, batched", "sdm/set=uniform/A=2/n=256/m=50/q=flip20",
			"numpy-product", "numpy-gather"),
	}
}

// fashionGoal is skipped where the images are not installed.
func (r *results) fashionGoal(work, cell string, target float64, peer string) goal {
	if r.skipped[row{cell: cell, impl: "bitpacked"}] {
		return goal{work: work, against: "NumPy", target: target, unit: "×", lacks: "the images are not installed"}
	}
	return r.speedUp(work, "NumPy", cell, target, "bitpacked", peer)
}

func (r *results) ownGoals() []goal {
	packed := func(work, workload string, target float64) goal {
		return r.speedUp(work, "`naive`", "Retrieve"+workload, target, "bitpacked", "naive")
	}
	parallel := func(model, workload string) goal {
		return r.speedUp("`"+model+"` `parallel`, batched, 2 cores", "`bitpacked`", "Batch"+workload, 1.7, "parallel", "bitpacked")
	}
	storing := func(work, rule string) goal {
		return atMost(work, "", r.time("Store/model=hopfield:rule="+rule+"/set=uniform/A=2/n=1024/m=200", "bitpacked"), 1, " s")
	}
	const scanWork = "`ml` `bitpacked`, where `naive` takes 10 µs or more: worst cell"
	const singleWork = "`ml` `parallel`, single queries of 1 µs or more: worst cell"
	scans, _ := r.across(scanWork, "`naive`", 10*microsecond, 8, "bitpacked", "naive")
	single, _ := r.across(singleWork, "`bitpacked`", microsecond, 0.87, "parallel", "bitpacked")
	const modelBytes = 28 * 256 * 256 / 8 / 15000.0 // a word, of C(n, 2)·A² bits in all
	return []goal{
		packed("`ml` `bitpacked`, A=256, n=8, m=10⁶, r=4", million+erase4, 30),
		r.speedUp("the same, batched", "`naive`", "Batch"+million+erase4, 80, "bitpacked", "naive"),
		atMost("the same, memory", "", r.bytes(million, "bitpacked"), 10, " bytes a word"),
		scans,
		packed("`nearest` `bitpacked`, 256 bits, m=10⁵", codes, 100),
		packed("`hopfield` `bitpacked`, 1,024 neurons, 100 patterns", lecture, 100),
		packed("the same, `rule=dense`", "/model=hopfield:rule=dense"+patterns, 30),
		storing("storing 200 patterns of 1,024 neurons, `rule=storkey`", "storkey"),
		storing("the same, `rule=projection`", "projection"),
		packed("`gbnn` `bitpacked`, A=256, n=8, m=15,000, r=4", cliques+erase4, 100),
		packed("the same, `rule=sum-of-sum`", "/model=gbnn:rule=sum-of-sum"+messages+erase4, 100),
		atMost("the same, memory", "the model's bits", r.bytes(cliques, "bitpacked")/modelBytes, 2.2, "×"),
		parallel("ml", million+erase4), parallel("nearest", codes), parallel("hopfield", lecture), parallel("gbnn", cliques+erase4),
		single,
	}
}

// speedUp compares ours with the fastest of theirs in one cell.
func (r *results) speedUp(work, against, cell string, target float64, ours string, theirs ...string) goal {
	g, fast := goal{work: work, against: against, target: target, unit: "×"}, r.time(cell, ours)
	lacksPython := slices.ContainsFunc(theirs, func(impl string) bool {
		return inPython(impl) && r.skipped[row{cell: cell, impl: impl}]
	})
	if lacksPython {
		g.lacks = "the peer needs Python and its packages"
	} else {
		slow := r.time(cell, theirs...)
		g.value, g.detail = slow/fast, times(fast, slow)
	}
	return g
}

// across gives the worst speed-up, and the geometric mean, over the ml Retrieve cells in which theirs take at least floor.
func (r *results) across(work, against string, floor, target float64, ours string, theirs ...string) (worst goal, mean float64) {
	logs, cells, short := 0.0, 0, 0
	for _, cell := range r.cells {
		name := benchname.Parse(cell)
		v := name.Values()
		if name[0] != "Retrieve" || v.Model != "ml" {
			continue
		}
		if slow := r.time(cell, theirs...); slow < floor {
			continue
		}
		g := r.speedUp(work, against, cell, target, ours, theirs...)
		logs += math.Log(g.value)
		cells++
		if g.value < target {
			short++
		}
		if cells == 1 || g.value < worst.value {
			worst = g
			worst.detail += fmt.Sprintf(" (%s, A=%s, n=%s, m=%s, %s)", v.Set, v.Alphabet, v.Length, v.Count, v.Query)
		}
	}
	if cells == 0 {
		r.missing[fmt.Sprintf("a Retrieve cell of ml in which %s takes %s or more", against, seconds(floor))] = true
	}
	worst.detail += fmt.Sprintf("; %d of %d cells fall short", short, cells)
	return worst, math.Exp(logs / float64(cells))
}

func times(ours, theirs float64) string {
	return fmt.Sprintf(", %s to %s", seconds(ours), seconds(theirs))
}

func seconds(x float64) string {
	if math.IsNaN(x) {
		return "" // which benchunit cannot scale
	}
	return benchunit.Scale(x, benchunit.Decimal) + "s"
}

// entropyBytes returns H, in bytes a word, for a million words of n bytes.
func entropyBytes(n int) float64 {
	const words, byteBits = 1e6, 8
	sets, err := theory.New(impls.Shape{Alphabet: 256, Length: n}, words, 0)
	if err != nil {
		panic(err)
	}
	return sets.Entropy() / byteBits / words
}
