package gbnn

import (
	"math/bits"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/packed"
)

// In a bitGraph, a vector has a bit for each neuron, cluster after cluster. A
// cluster takes whole limbs or, if it is narrow, a power-of-two part of one. A
// neuron's row is such a vector, less the whole limbs of its own cluster:
//
//	a neuron of cluster 1:  |cluster 0|cluster 2|cluster 3| …
type bitGraph struct {
	impls.Shape
	width    int // bits that a cluster takes
	own      int // whole limbs that it takes
	limbs    int // of a vector
	rows     []uint64
	all      []uint64 // the neurons that exist
	useful   []uint64 // those that have an edge to every other cluster
	clusters []extent
}

// An extent is the limbs that hold a cluster, and its bits in each.
type extent struct {
	from, to int
	mask     uint64
}

// store makes an empty graph that of set.
func (g *bitGraph) store(set *impls.Set, config *config) error {
	g.Shape = set.Shape()
	g.width = 1 << g.SymbolBits()
	if g.width >= 64 {
		g.own = packed.CeilDiv(g.Alphabet, 64)
		g.width = 64 * g.own
	}
	rowBits := float64(g.Length)*float64(g.width) - float64(64*g.own)
	if err := config.admit(float64(g.Length) * float64(g.Alphabet) * rowBits / 8); err != nil {
		return err
	}
	g.limbs = packed.CeilDiv(g.Length*g.width, 64)
	g.rows = make([]uint64, g.Length*g.Alphabet*(g.limbs-g.own))
	vectors := make([]uint64, 2*g.limbs)
	g.all, g.useful, g.clusters = vectors[:g.limbs], vectors[g.limbs:], make([]extent, g.Length)
	for c := range g.clusters {
		first := c * g.width
		g.clusters[c] = extent{from: first / 64, to: first/64 + max(1, g.own), mask: ^uint64(0) >> max(0, 64-g.width) << (first % 64)}
		for a := range g.Alphabet {
			setBit(g.all, first+a)
		}
	}
	g.connect(set)
	return nil
}

func (g *bitGraph) connect(set *impls.Set) {
	type part struct {
		limb int
		bits uint64
	}
	const partsOnStack = 32
	clique := make([]part, 0, partsOnStack) // the limbs of a word's vector that are not zero
	for rank := range set.Len() {
		clique = clique[:0]
		for c, a := range set.Word(rank) {
			at := c*g.width + int(a)
			if len(clique) == 0 || clique[len(clique)-1].limb != at/64 {
				clique = append(clique, part{limb: at / 64})
			}
			clique[len(clique)-1].bits |= 1 << (at % 64)
			setBit(g.useful, at)
		}
		for c, a := range set.Word(rank) {
			row, own := g.row(c, int(a)), g.clusters[c]
			for _, p := range clique {
				switch {
				case p.limb < own.from:
					row[p.limb] |= p.bits
				case p.limb >= own.to:
					row[p.limb-g.own] |= p.bits
				case g.own == 0:
					row[p.limb] |= p.bits &^ own.mask
				}
			}
		}
	}
}

func setBit(vector []uint64, at int) { vector[at/64] |= 1 << (at % 64) }

func (g *bitGraph) row(c, a int) []uint64 {
	size := g.limbs - g.own
	return g.rows[(c*g.Alphabet+a)*size:][:size]
}

// inRow returns where a vector's limb, of another cluster, lies in the rows of cluster c.
func (g *bitGraph) inRow(c, limb int) int {
	if limb > g.clusters[c].from {
		return limb - g.own
	}
	return limb
}

func (g *bitGraph) edge(c int, a impls.Symbol, d int, b impls.Symbol) bool {
	at := d*g.width + int(b)
	return g.row(c, int(a))[g.inRow(c, at/64)]>>(at%64)&1 == 1
}

func (g *bitGraph) edges() int { return onesCount(g.rows) / 2 }

func onesCount(limbs []uint64) (count int) {
	for _, limb := range limbs {
		count += bits.OnesCount64(limb)
	}
	return count
}

func (g *bitGraph) bytes() int {
	return heap.Of(g.rows) + heap.Of(g.all) + heap.Of(g.clusters) // useful is in the array of all
}
