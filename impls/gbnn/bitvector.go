package gbnn

import (
	"iter"
	"math/bits"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
)

// A bitVector is the activity of a bitGraph.
type bitVector struct {
	*bitGraph
	active, last []uint64
	tallies      []tally // of active, by cluster
	news         []int   // the clusters that sumOfMax has yet to hear from since they changed
	filled       bool    // some cluster is still all active from the start
	spare        []uint64
	counts       []uint64 // for sumOfSum: a vector for each binary digit
	_            cpu.CacheLinePad
}

// A tally is a cluster's number of active neurons, and the lowest of them.
type tally struct{ count, lowest int }

func (g *bitGraph) newActivity() activity {
	vector := func() []uint64 { return heap.Scratch[uint64](g.limbs) }
	return &bitVector{
		bitGraph: g, active: vector(), last: vector(), spare: vector(),
		tallies: heap.Scratch[tally](g.Length), news: heap.Scratch[int](g.Length),
		counts: heap.Scratch[uint64](g.limbs * bits.Len(uint(g.Length*g.Alphabet))),
	}
}

func (v *bitVector) start(query impls.Word, fill bool) {
	clear(v.active)
	v.news, v.filled = v.news[:0], false
	for c, symbol := range query {
		switch {
		case symbol != impls.Erased:
			setBit(v.active, c*v.width+int(symbol))
			v.tallies[c], v.news = tally{1, int(symbol)}, append(v.news, c)
		case fill:
			for e, j := v.clusters[c], v.clusters[c].from; j < e.to; j++ {
				v.active[j] |= v.all[j] & e.mask
			}
			v.tallies[c], v.filled = tally{count: v.Alphabet}, true
		default:
			v.tallies[c] = tally{}
		}
	}
}

// recount updates the tallies, and makes news of the clusters whose count has
// changed. Where the neurons are is unpredictable, so it does not branch on that.
func (v *bitVector) recount() (emptied bool) {
	news, changed, least := v.news[:v.Length], 0, 1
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
		if news[changed] = c; now.count != v.tallies[c].count {
			changed++
		}
		v.tallies[c], least = now, min(least, now.count)
	}
	v.news = news[:changed]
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

// sumOfMax narrows the others to what each cluster supports. A cluster that has
// not changed has had its say, and one that is all active supports any useful neuron.
func (v *bitVector) sumOfMax() (changed, emptied bool) {
	copy(v.last, v.active)
	if v.filled && v.Length > 1 {
		and(v.active, v.useful)
	}
	v.filled = false
	for _, d := range v.news {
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
	return len(v.news) > 0, emptied
}

// support returns the union of the active rows of cluster d, which has some.
func (v *bitVector) support(d int) (union []uint64) {
	for row := range v.activeRows(d) {
		if union == nil {
			union = row
			continue
		}
		spare := v.spare[:len(row)]
		for j, limb := range union[:len(row)] {
			spare[j] = limb | row[j]
		}
		union = spare
	}
	return union
}

func (v *bitVector) lowest(dst impls.Word) (ambiguous bool) {
	active := 0
	for c, t := range v.tallies {
		dst[c], active = impls.Symbol(t.lowest), active+t.count
	}
	return active > len(dst)
}

func and(dst, mask []uint64) {
	for mask = mask[:len(dst)]; len(dst) >= 4 && len(mask) >= 4; dst, mask = dst[4:], mask[4:] {
		dst[0], dst[1], dst[2], dst[3] = dst[0]&mask[0], dst[1]&mask[1], dst[2]&mask[2], dst[3]&mask[3]
	}
	for j := range dst {
		dst[j] &= mask[j]
	}
}

// sumOfSum adds up the active rows in binary, a vector for each digit.
func (v *bitVector) sumOfSum(doubleGamma int) (changed bool) {
	copy(v.last, v.active)
	counts := v.counts[:v.limbs*bits.Len(uint(onesCount(v.last)))]
	clear(counts)
	for c, e := range v.clusters {
		for row := range v.activeRows(c) {
			copy(v.spare[:e.from], row)
			clear(v.spare[e.from : e.from+v.own])
			copy(v.spare[e.from+v.own:], row[e.from:])
			add(counts, v.spare)
		}
	}
	for _, e := range v.clusters {
		// The winners among the active go to v.active, and those among the rest to v.spare.
		for j := e.from; j < e.to; j++ {
			v.spare[j] = v.all[j] &^ v.last[j]
		}
		activeTop, restTop := v.keepTop(v.active, counts, e), v.keepTop(v.spare, counts, e)
		lead := 2*(activeTop-restTop) + doubleGamma
		if restTop < 0 || activeTop >= 0 && lead > 0 {
			continue
		}
		for j := e.from; j < e.to; j++ {
			if lead != 0 {
				v.active[j] &^= e.mask
			}
			v.active[j] |= v.spare[j] & e.mask
		}
	}
	v.recount()
	return !slices.Equal(v.active, v.last)
}

// add adds a vector of ones and zeros, which it uses up, to counts.
func add(counts, carry []uint64) {
	for carrying := uint64(1); carrying != 0 && len(counts) > 0; counts = counts[len(carry):] {
		carrying = 0
		for j, digit := range counts[:len(carry)] {
			counts[j], carry[j] = digit^carry[j], digit&carry[j]
			carrying |= carry[j]
		}
	}
}

// keepTop narrows a cluster's candidates to those with the highest count, and
// returns it. It returns -1 if there is no candidate.
func (v *bitVector) keepTop(candidates, counts []uint64, e extent) (top int) {
	candidates = candidates[e.from:e.to]
	meets := func(other []uint64) bool {
		var both uint64
		for j, limb := range candidates {
			both |= limb & other[j]
		}
		return both&e.mask != 0
	}
	if !meets(candidates) {
		return -1
	}
	for at := len(counts) - v.limbs; at >= 0; at -= v.limbs {
		top *= 2
		if digit := counts[at+e.from:]; meets(digit) {
			top++
			for j := range candidates {
				candidates[j] &= digit[j] | ^e.mask
			}
		}
	}
	return top
}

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
