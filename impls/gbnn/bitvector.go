package gbnn

import (
	"iter"
	"math/bits"

	"golang.org/x/sys/cpu"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
)

// A bitVector is the paper's vector v on a bitGraph: which neurons are active. It serves one goroutine.
type bitVector struct {
	*bitGraph
	active, last   []uint64
	tallies        []tally // of active, by cluster
	changed        []int   // the clusters whose support sumOfMax has not applied since they changed
	filled         bool    // some cluster is still all active from the start
	spare          []uint64
	counts         []uint64 // for sumOfSum: a vector for each binary digit
	answer, clique impls.Word
	watch          func(Step) // sees the start and each step, unless it is nil
	_              cpu.CacheLinePad
}

// A tally is a cluster's number of active neurons, and the lowest of them.
type tally struct{ count, lowest int }

func (g *bitGraph) newVector() *bitVector {
	vector := func() []uint64 { return heap.Scratch[uint64](g.limbs) }
	return &bitVector{
		bitGraph: g, active: vector(), last: vector(), spare: vector(),
		tallies: heap.Scratch[tally](g.Length), changed: heap.Scratch[int](g.Length),
		counts: heap.Scratch[uint64](g.limbs * bits.Len(uint(g.Length*g.Alphabet))),
		answer: heap.Scratch[impls.Symbol](g.Length), clique: heap.Scratch[impls.Symbol](g.Length),
	}
}

// start activates the neurons that query shows and, if fill, all of each erased cluster.
func (v *bitVector) start(query impls.Word, fill bool) {
	clear(v.active)
	v.changed, v.filled = v.changed[:0], false
	for c, symbol := range query {
		switch {
		case symbol != impls.Erased:
			setBit(v.active, c*v.width+int(symbol))
			v.tallies[c] = tally{count: 1, lowest: int(symbol)}
			v.changed = append(v.changed, c)
		case fill:
			e := v.clusters[c]
			for j := e.from; j < e.to; j++ {
				v.active[j] |= v.all[j] & e.mask
			}
			v.tallies[c] = tally{count: v.Alphabet}
			v.filled = true
		default:
			v.tallies[c] = tally{}
		}
	}
	v.show()
}

// recount updates the tallies, and lists the clusters whose count has
// changed. Where the neurons are is unpredictable, so it does not branch on that.
func (v *bitVector) recount() (emptied bool) {
	changed, count, least := v.changed[:v.Length], 0, 1
	for c, e := range v.clusters {
		var now tally
		for j := e.to - 1; j >= e.from; j-- {
			limb := v.active[j] & e.mask
			now.count += bits.OnesCount64(limb)
			if lowest := 64*j + bits.TrailingZeros64(limb); limb != 0 {
				now.lowest = lowest
			}
		}
		now.lowest -= c * v.width
		changed[count] = c
		if now.count != v.tallies[c].count {
			count++
		}
		v.tallies[c] = now
		least = min(least, now.count)
	}
	v.changed = changed[:count]
	return least == 0
}

// activeRows yields the rows of the neurons of cluster c that were active before this step.
func (v *bitVector) activeRows(c int) iter.Seq[[]uint64] {
	return func(yield func([]uint64) bool) {
		t := v.tallies[c]
		if t.count == 0 || !yield(v.row(c, t.lowest)) {
			return
		}
		at := c*v.width + t.lowest
		j, rest := at/64, v.last[at/64]>>(at%64)&^1<<(at%64)
		for range t.count - 1 {
			for rest == 0 {
				j++
				rest = v.last[j]
			}
			if !yield(v.row(c, 64*j+bits.TrailingZeros64(rest)-c*v.width)) {
				return
			}
			rest &= rest - 1
		}
	}
}

// takeLowest makes the answer of the lowest active neuron of each cluster, none of which
// is empty. It returns the outcome of a retrieval whose steps ended so.
func (v *bitVector) takeLowest(ended impls.Outcome) impls.Outcome {
	active := 0
	for c, t := range v.tallies {
		v.answer[c] = impls.Symbol(t.lowest)
		active += t.count
	}
	if ended == impls.Found && active > v.Length {
		return impls.Ambiguous
	}
	return ended
}

func (v *bitVector) show() {
	if v.watch != nil {
		v.watch(v.list())
	}
}

func (v *bitVector) list() Step {
	step := make(Step, v.Length)
	for c := range step {
		for neuron := v.next(c, 0, nil); neuron != impls.Erased; neuron = v.next(c, neuron+1, nil) {
			step[c] = append(step[c], neuron)
		}
	}
	return step
}

// next returns the lowest active neuron of cluster c, from from on, that has an
// edge to neuron clique[d] of each cluster d. It returns Erased if there is none.
func (v *bitVector) next(c int, from impls.Symbol, clique impls.Word) impls.Symbol {
	if int(from) >= v.Alphabet {
		return impls.Erased
	}
	e, at := &v.clusters[c], uint(c*v.width+int(from))
	for j, mask := int(at/64), e.mask>>(at%64)<<(at%64); j < e.to; j, mask = j+1, e.mask {
		candidates := v.active[j] & mask
		for d := 0; d < len(clique) && candidates != 0; d++ {
			candidates &= v.row(d, int(clique[d]))[v.inRow(d, j)]
		}
		if candidates != 0 {
			return impls.Symbol(64*j + bits.TrailingZeros64(candidates) - c*v.width)
		}
	}
	return impls.Erased
}
