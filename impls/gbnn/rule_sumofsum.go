package gbnn

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
)

type sumOfSum struct{}

func (sumOfSum) name() string            { return "sum-of-sum" }
func (sumOfSum) defaultSteps() int       { return 100 }
func (sumOfSum) traits() describe.Traits { return describe.Traits{Corrects: true} }
func (sumOfSum) matrixReads() float64    { return 4 } // all of it at each step

func (sumOfSum) check(o Options) error {
	if !(o.Gamma >= 0) || math.IsInf(o.Gamma, 0) {
		return fmt.Errorf("gamma is %v, want a finite number above 0", o.Gamma)
	}
	return nil
}

// refuseGamma is the check of the other rules.
func refuseGamma(o Options) error {
	if o.Gamma != 0 {
		return errors.New("gamma needs rule=" + sumOfSum{}.name())
	}
	return nil
}

func (c *config) gamma() float64 {
	return cmp.Or(c.options.Gamma, float64(c.Length)*float64(c.Alphabet))
}

func (sumOfSum) retrieveNaive(g *naive, query impls.Word, watch func(Step)) (impls.Word, impls.Outcome) {
	v, ended := g.settle(g.start(query, false), g.sumOfSum, g.steps, watch)
	return g.decode(v, ended)
}

// A score is an entry of W·v + γ·v. Its two terms stay apart, as their sum would round a huge or tiny γ away.
type score struct{ neighbours, gamma float64 }

func (s score) compare(other score) int {
	return cmp.Compare(s.neighbours-other.neighbours, other.gamma-s.gamma)
}

// sumOfSum is equation (1), v ← s(W·v + γ·v), where s keeps the top scorers of each cluster.
func (g *naive) sumOfSum(v []bool) []bool {
	next, scores := make([]bool, len(v)), make([]score, g.Alphabet)
	for c := range g.Length {
		for a, on := range g.cluster(v, c) {
			scores[a] = score{neighbours: float64(countBoth(v, g.row(c, a)))}
			if on {
				scores[a].gamma = g.gamma()
			}
		}
		top := slices.MaxFunc(scores, score.compare)
		for a, s := range scores {
			g.cluster(next, c)[a] = s.compare(top) == 0
		}
	}
	return next
}

func (sumOfSum) retrieveFast(v *bitVector, query impls.Word, c *config) impls.Outcome {
	// All that matters of γ is where it lies among whole numbers of neighbours. So
	// this integer orders doubled scores as γ orders scores.
	gamma := min(c.gamma(), float64(c.Length)*float64(c.Alphabet))
	doubleGamma := int(math.Floor(gamma) + math.Ceil(gamma))

	v.start(query, false)
	for range c.steps {
		changed := v.sumOfSum(doubleGamma)
		v.show()
		if !changed {
			return v.takeLowest(impls.Found)
		}
	}
	return v.takeLowest(impls.Capped)
}

// sumOfSum takes a step. While γ is more than the number of active neurons, as
// it is by default, no count of neighbours can displace the only one of a cluster.
// Passing over such clusters halves the time of a typical retrieval.
func (v *bitVector) sumOfSum(doubleGamma int) (changed bool) {
	active := onesCount(v.active)
	mayChange := func(t tally) bool { return t.count != 1 || doubleGamma <= 2*active }
	if !slices.ContainsFunc(v.tallies, mayChange) {
		return false
	}
	copy(v.last, v.active)
	counts := v.countNeighbours(active)
	for c, e := range v.clusters {
		if !mayChange(v.tallies[c]) {
			continue
		}
		// The winners among the active go to v.active, and those among the rest to v.spare.
		for j := e.from; j < e.to; j++ {
			v.spare[j] = v.all[j] &^ v.last[j]
		}
		activeTop := v.keepTop(v.active, counts, e)
		restTop := v.keepTop(v.spare, counts, e)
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

// countNeighbours adds up the rows of so many active neurons in binary, a vector for each digit.
func (v *bitVector) countNeighbours(active int) (counts []uint64) {
	counts = v.counts[:v.limbs*bits.Len(uint(active))]
	clear(counts)
	for c, e := range v.clusters {
		for row := range v.activeRows(c) {
			copy(v.spare, row)
			if v.own > 0 {
				clear(v.spare[e.from:e.to])
				copy(v.spare[e.to:], row[e.from:])
			}
			add(counts, v.spare)
		}
	}
	return counts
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
