package main

import (
	"fmt"
	"math"
	"strings"

	"golang.org/x/perf/benchunit"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/props/theory"
)

const (
	million = " ml uniform 256 8 1000000"
	lecture = " hopfield uniform 2 1024 100 erase256"
	cliques = " uniform 256 8 15000"
	codes   = " nearest uniform 2 256 100000 flip26"
)

var roarings = []string{"roaring", "roaring-sorted", "roaring-seek", "roaring-seek-sorted"}

// goals returns those against peers if the results have any, and else those against naive.
func (r *results) goals() []goal {
	for k := range r.samples {
		if strings.HasPrefix(k.impl, "roaring") || strings.HasPrefix(k.impl, "gonum") || strings.HasPrefix(k.impl, "faiss") {
			return r.peerGoals()
		}
	}
	return r.ownGoals()
}

func (r *results) peerGoals() []goal {
	const index, hopfield, nearest = "`ml` `index`, A=256, n=8, m=10⁶", "`hopfield` `bitpacked`, 1,024 neurons, 100 patterns", "`nearest`, 256 bits, m=10⁵, 26 flips"
	const large = "`ml` `index`, sets of 10,000 words or more"
	bytes := r.median("Store"+million, "bytes/word", "index")
	goals := []goal{
		r.speedUp(index+", r=4", "Roaring", "Retrieve"+million+" erase4", 200, "index", roarings...),
		r.speedUp("the same, batched", "a Go map for each pattern", "Batch"+million+" erase4", 3, "index", "maps"),
		{work: "the same, memory", value: bytes, target: 80, unit: " bytes a word", atMost: true},
		{work: "the same, memory", against: "the maps' memory", value: bytes / r.median("Store"+million, "bytes/word", "maps"), target: 0.1, unit: "×", atMost: true},
		{work: "the same, build", value: r.time("Store"+million, "index"), target: 1, unit: " s", atMost: true},
		{work: "the same, build of 10⁷ words", against: "10⁶ words, where linear is 10×", target: 15, unit: "×", atMost: true,
			value: r.time("Store ml uniform 256 8 10000000", "index") / r.time("Store"+million, "index")},
	}
	all, _ := r.across(large+": worst cell", "Roaring", 0, 1, "index", roarings...)
	worst, mean := r.across("the same, where Roaring takes 1 µs or more: worst cell", "Roaring", 1e-6, 2, "index", roarings...)
	mean.work, mean.target = "the same, geometric mean", 30
	_, plain := r.across("", "Roaring by `FastAnd` alone", 1e-6, 0, "index", "roaring")
	plain.work, plain.target = "the same", 30
	goals = append(goals, all, worst, mean, plain)
	for _, n := range []int{4, 8} {
		c, work := cell(fmt.Sprintf(" ml uniform 256 %d 1000000", n)), fmt.Sprintf("`ml` `compact`, A=256, n=%d, m=10⁶", n)
		goals = append(goals,
			goal{work: work + ", memory", against: "the entropy H", value: 8e6 * r.median("Store"+c, "bytes/word", "compact") / entropy(n), target: 1.06, unit: "×", atMost: true},
			r.speedUp("the same, r=n/2", "`naive`", "Retrieve"+c+cell(fmt.Sprint(" erase", n/2)), 1, "compact", "naive"))
	}
	return append(goals,
		r.speedUp(hopfield, "gonum, matrix form", "Retrieve"+lecture, 50, "bitpacked", "gonum-matrix"),
		r.speedUp("the same", "gonum, overlap form", "Retrieve"+lecture, 5, "bitpacked", "gonum-overlap"),
		r.speedUp("the same, batched", "NumPy, the better form", "Batch"+lecture, 2, "bitpacked", "numpy-matrix", "numpy-overlap"),
		r.speedUp("`gbnn` `bitpacked`, A=256, n=8, m=15,000, r=4, batched", "NumPy", "Batch gbnn"+cliques+" erase4", 200, "bitpacked", "numpy"),
		r.speedUp(nearest+", batched: `index`", "faiss flat", "Batch"+codes, 100, "index", "faiss-flat"),
		r.speedUp("the same", "faiss multi-hash, which is not exact", "Batch"+codes, 2, "index", "faiss-multihash"),
		r.speedUp("the same: `bitpacked`", "a plain Go popcount loop", "Batch"+codes, 2, "bitpacked", "popcount"),
	)
}

func (r *results) ownGoals() []goal {
	const naive = "`naive`"
	packed := func(work string, c cell, target float64) goal {
		return r.speedUp(work, naive, "Retrieve"+c, target, "bitpacked", "naive")
	}
	split := func(model string, c cell) goal {
		return r.speedUp("`"+model+"` `parallel`, batched, 2 cores", "`bitpacked`", "Batch"+c, 1.7, "parallel", "bitpacked")
	}
	scans, _ := r.across("`ml` `bitpacked`, where `naive` takes 10 µs or more: worst cell", naive, 10e-6, 8, "bitpacked", "naive")
	single, _ := r.across("`ml` `parallel`, single queries of 1 µs or more: worst cell", "`bitpacked`", 1e-6, 0.87, "parallel", "bitpacked")
	const modelBytes = 28 * 256 * 256 / 8 // C(n, 2)·A² bits
	return []goal{
		packed("`ml` `bitpacked`, A=256, n=8, m=10⁶, r=4", million+" erase4", 30),
		{work: "the same, memory", value: r.median("Store"+million, "bytes/word", "bitpacked"), target: 10, unit: " bytes a word", atMost: true},
		scans,
		packed("`nearest` `bitpacked`, 256 bits, m=10⁵", codes, 100),
		packed("`hopfield` `bitpacked`, 1,024 neurons, 100 patterns", lecture, 100),
		packed("the same, `rule=dense`", cell(strings.Replace(lecture, "hopfield", "hopfield:rule=dense", 1)), 30),
		{work: "storing 200 patterns of 1,024 neurons, `rule=storkey`", value: r.time("Store hopfield:rule=storkey uniform 2 1024 200", "bitpacked"), target: 1, unit: " s", atMost: true},
		{work: "the same, `rule=projection`", value: r.time("Store hopfield:rule=projection uniform 2 1024 200", "bitpacked"), target: 1, unit: " s", atMost: true},
		packed("`gbnn` `bitpacked`, A=256, n=8, m=15,000, r=4", " gbnn"+cliques+" erase4", 100),
		packed("the same, `rule=sum-of-sum`", " gbnn:rule=sum-of-sum"+cliques+" erase4", 100),
		{work: "the same, memory", against: "the model's bits", value: 15000 * r.median("Store gbnn"+cliques, "bytes/word", "bitpacked") / modelBytes, target: 2.2, unit: "×", atMost: true},
		split("ml", million+" erase4"), split("nearest", codes), split("hopfield", lecture), split("gbnn", " gbnn"+cliques+" erase4"),
		single,
	}
}

// speedUp compares ours with the fastest of theirs in one cell.
func (r *results) speedUp(work, against string, c cell, target float64, ours string, theirs ...string) goal {
	fast, slow := r.time(c, ours), r.time(c, theirs...)
	return goal{work: work, against: against, value: slow / fast, target: target, unit: "×", detail: fmt.Sprintf(", %s to %s", seconds(fast), seconds(slow))}
}

// across gives the worst and the mean speed-up over the ml Retrieve cells in which theirs take at least floor.
func (r *results) across(work, against string, floor, target float64, ours string, theirs ...string) (worst, mean goal) {
	worst.value = math.NaN()
	logs, cells, short := 0.0, 0, 0
	for _, c := range r.cells {
		g := r.speedUp(work, against, c, target, ours, theirs...)
		if !strings.HasPrefix(string(c), "Retrieve ml ") || math.IsNaN(g.value) || r.time(c, theirs...) < floor {
			continue
		}
		if logs, cells = logs+math.Log(g.value), cells+1; g.value < target {
			short++
		}
		if !(worst.value <= g.value) {
			f := strings.Fields(string(c))
			worst = g
			worst.detail += fmt.Sprintf(" (%s, A=%s, n=%s, m=%s, %s)", f[2], f[3], f[4], f[5], f[6])
		}
	}
	worst.detail += fmt.Sprintf("; %d of %d cells fall short", short, cells)
	return worst, goal{against: against, value: math.Exp(logs / float64(cells)), unit: "×"}
}

func seconds(x float64) string {
	if math.IsNaN(x) {
		return ""
	}
	return benchunit.Scale(x, benchunit.Decimal) + "s"
}

// entropy returns H for a million words of n bytes.
func entropy(n int) float64 {
	sets, err := theory.New(impls.Shape{Alphabet: 256, Length: n}, 1e6, 0)
	if err != nil {
		panic(err)
	}
	return sets.Entropy()
}
