package gbnn

import (
	"math"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
)

type sumOfMax struct{}

func (sumOfMax) name() string            { return "sum-of-max" }
func (sumOfMax) check(o Options) error   { return refuseGamma(o) }
func (sumOfMax) defaultSteps() int       { return math.MaxInt } // neurons only ever turn off, so it always settles
func (sumOfMax) traits() describe.Traits { return describe.Traits{} }
func (sumOfMax) matrixReads() float64    { return 1.0 / 8 } // only active neurons are read, and each until a cluster fails it

func (sumOfMax) retrieveNaive(g *naive, query impls.Word, watch func(Step)) (impls.Word, impls.Outcome) {
	v, ended := g.settle(g.start(query, true), g.sumOfMax, g.steps, watch)
	return g.decode(v, ended)
}

// sumOfMax keeps a neuron active if it has an edge to an active neuron in every other cluster.
func (g *naive) sumOfMax(v []bool) []bool {
	next := slices.Clone(v)
	for c := range g.Length {
		stays := g.cluster(next, c)
		for a := range stays {
			for d := 0; d < g.Length && stays[a]; d++ {
				stays[a] = d == c || anyBoth(g.cluster(v, d), g.cluster(g.row(c, a), d))
			}
		}
	}
	return next
}

func anyBoth(active, edges []bool) bool {
	for i, on := range active {
		if on && edges[i] {
			return true
		}
	}
	return false
}

func (sumOfMax) retrieveFast(v *bitVector, query impls.Word, c *config) impls.Outcome {
	return v.settleBySumOfMax(query, c.steps)
}

func (v *bitVector) settleBySumOfMax(query impls.Word, steps int) impls.Outcome {
	v.start(query, true)
	for range steps {
		changed, emptied := v.sumOfMax()
		v.show()
		if emptied {
			return impls.NoMatch
		}
		if !changed {
			return v.takeLowest(impls.Found)
		}
	}
	return v.takeLowest(impls.Capped)
}

// sumOfMax narrows the others to what each cluster supports. A cluster that has not
// changed narrows nothing further, and one that is all active supports any useful neuron.
func (v *bitVector) sumOfMax() (changed, emptied bool) {
	copy(v.last, v.active)
	if v.filled && v.Length > 1 {
		and(v.active, v.useful)
	}
	v.filled = false
	for _, d := range v.changed {
		support, e := v.support(d), v.clusters[d]
		own := v.active[e.from] & e.mask
		if v.own == 0 {
			and(v.active, support)
			v.active[e.from] |= own
		} else {
			and(v.active[:e.from], support)
			and(v.active[e.to:], support[e.from:])
		}
	}
	emptied = v.recount()
	return len(v.changed) > 0, emptied
}

// support returns the union of the active rows of cluster d, which has some. It leaves out the rest
// once those so far support every active neuron, which is 1.5 times faster for a blank query on a dense graph.
func (v *bitVector) support(d int) (union []uint64) {
	const rowsPerTest = 8
	rows := 0
	for row := range v.activeRows(d) {
		rows++
		if union == nil {
			union = row
			continue
		}
		spare := v.spare[:len(row)]
		for j, limb := range union[:len(row)] {
			spare[j] = limb | row[j]
		}
		union = spare
		if rows%rowsPerTest == 0 && v.supportsAll(d, union) {
			break
		}
	}
	return union
}

// supportsAll reports whether a row of cluster d has every active neuron of the other clusters.
func (v *bitVector) supportsAll(d int, row []uint64) bool {
	own := v.clusters[d]
	for j, others := range v.active {
		if own.from <= j && j < own.to {
			others &^= own.mask
		}
		if others != 0 && others&^row[v.inRow(d, j)] != 0 {
			return false
		}
	}
	return true
}

func and(dst, mask []uint64) {
	mask = mask[:len(dst)]
	for ; len(dst) >= 4 && len(mask) >= 4; dst, mask = dst[4:], mask[4:] {
		dst[0], dst[1], dst[2], dst[3] = dst[0]&mask[0], dst[1]&mask[1], dst[2]&mask[2], dst[3]&mask[3]
	}
	for j := range dst {
		dst[j] &= mask[j]
	}
}
