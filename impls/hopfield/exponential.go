package hopfield

import (
	"math"
	"math/bits"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// exponentialPatterns is the fast form of Dense with F(x) = eˣ. A pattern's term shrinks by e² for each neuron in
// which it differs from the state. So a step lists only the patterns that are nearly as close as the closest, and
// adds up their terms by distance until the rest cannot change the sign. If the list runs out first, it is made longer.
type exponentialPatterns struct {
	neurons, count int
	columns        packed.Columns
	lead           int // all the patterns that are more than this farther than the closest weigh less than it
}

func newExponentialPatterns(set *impls.Set, c *config) (synapses, error) {
	if err := c.admit("the packed patterns", packed.ColumnBytes(set.Len(), limbsFor(c.neurons))); err != nil {
		return nil, err
	}
	// Leaving out a neuron costs the closest e² at most, and m·e^(-2·lead) < 1.
	lead := 1 + int(math.Log(float64(set.Len()))/2)
	return &exponentialPatterns{neurons: c.neurons, count: set.Len(), columns: patternColumns(set, c, set.Len()), lead: lead}, nil
}

func (p *exponentialPatterns) bytes() int { return heap.Of(p.columns.Limbs) }

// column returns limb j of each pattern.
func (p *exponentialPatterns) column(j int) []uint64 {
	return p.columns.Limbs[j*p.columns.Stride:][:p.count]
}

func (p *exponentialPatterns) newFields() fields {
	return &exponentialFields{
		exponentialPatterns: p, state: newSpins(p.neurons),
		found: heap.Scratch[neighbour](p.count), ranks: heap.Scratch[int32](p.count),
		ends: heap.Scratch[int32](p.neurons + 1), shells: heap.Scratch[shell](min(2*p.count, p.neurons+2)),
	}
}

type exponentialFields struct {
	*exponentialPatterns
	state  spins
	reach  int     // how much farther than the closest the listed patterns may be
	ranks  []int32 // of the listed patterns, closest first
	shells []shell

	found []neighbour
	ends  []int32
}

type neighbour struct{ rank, distance int32 }

// A shell is the patterns at one distance from the state. One that has some is followed
// by that of the next distance, even if it is empty, unless that is out of reach.
type shell struct {
	distance, from, to int     // its patterns are ranks[from:to]
	ratio              float64 // of its terms to those of the next shell
	later              float64 // bounds the terms of all later patterns, in units of the next shell's
}

// negligibleGap is the distance past which the terms of any number of patterns are lost in rounding.
const negligibleGap = 40

// ratios has e^(2·gap).
var ratios = func() (ratios [negligibleGap + 1]float64) {
	for gap := range ratios {
		ratios[gap] = math.Exp(2 * float64(gap))
	}
	return ratios
}()

func (f *exponentialFields) observe(state *spins, fresh bool) {
	const spareReach = 1 // with less, lists must often be made longer
	if !fresh && f.state.differences(state) == 0 {
		return
	}
	f.state.copy(state)
	closest := f.neurons
	if !fresh {
		closest = f.distance(f.ranks[0])
	}
	f.list(closest, f.lead+spareReach)
}

func (f *exponentialFields) distance(rank int32) (distance int) {
	for j, up := range f.state.up {
		distance += bits.OnesCount64((f.column(j)[rank] ^ up) & f.state.on[j])
	}
	return distance
}

// list finds the patterns within reach of the closest, which is no farther than given.
func (f *exponentialFields) list(closest, reach int) {
	var distances kernel.Distances
	count := 0
	for from := 0; from < f.count; from += kernel.Block {
		from = f.columns.FirstCloser(&distances, f.state.up, f.state.on, 0, closest+reach+1, from, f.count)
		for k := range min(kernel.Block, f.count-from) {
			distance := int(distances[k])
			closest = min(closest, distance)
			f.found[count] = neighbour{rank: int32(from + k), distance: int32(distance)}
			if distance <= closest+reach {
				count++
			}
		}
	}
	f.reach = reach
	f.sortIntoShells(f.found[:count], closest)
}

// sortIntoShells is a counting sort, which drops the patterns that a later, closer one has put out of reach.
func (f *exponentialFields) sortIntoShells(found []neighbour, closest int) {
	ends := f.ends[:min(f.reach, f.neurons)+1]
	clear(ends)
	for _, n := range found {
		if gap := int(n.distance) - closest; gap <= f.reach {
			ends[gap]++
		}
	}
	f.shells = f.shells[:0]
	listed, sizeBefore := 0, int32(0)
	for gap, size := range ends {
		if size > 0 || sizeBefore > 0 {
			f.shells = append(f.shells, shell{distance: closest + gap, from: listed, to: listed + int(size)})
		}
		ends[gap] = int32(listed)
		listed += int(size)
		sizeBefore = size
	}
	f.ranks = f.ranks[:listed]
	for _, n := range found {
		if gap := int(n.distance) - closest; gap <= f.reach {
			f.ranks[ends[gap]] = n.rank
			ends[gap]++
		}
	}

	next, later := closest+len(ends), float64(f.count-listed)
	for k := len(f.shells) - 1; k >= 0; k-- {
		s := &f.shells[k]
		s.ratio, s.later = ratios[min(next-s.distance, negligibleGap)], later
		next, later = s.distance, float64(s.to-s.from)+later/s.ratio
	}
}

func (f *exponentialFields) field(i int) float64 {
	for {
		sum, sure := f.sumListed(i)
		if sure {
			return sum
		}
		f.list(f.shells[0].distance, 2*f.reach)
	}
}

// sumListed is Horner's scheme. A pattern that agrees with Sᵢ loses that from its overlap, and so
// counts with the next shell. Each shell's part is an integer, so equal and opposite terms cancel exactly.
func (f *exponentialFields) sumListed(i int) (sum float64, sure bool) {
	const safety = 1 + rounding
	column, spin := f.column(i/64), f.state.at(i)
	carried := 0
	for _, s := range f.shells {
		ups := 0
		for _, rank := range f.ranks[s.from:s.to] {
			ups += int(column[rank] >> (uint(i) % 64) & 1)
		}
		downs := s.to - s.from - ups
		agreeing := max(spin, 0)*ups + min(spin, 0)*downs
		sum = (sum + float64(carried+ups-downs-agreeing)) * s.ratio
		carried = agreeing
		if total := sum + float64(carried); math.Abs(total) > safety*s.later {
			return total, true
		}
	}
	return 0, len(f.ranks) == f.count
}

// signs needs no sum for a neuron on which all the leading patterns agree.
func (f *exponentialFields) signs(up []uint64) {
	leaders := 0
	for _, s := range f.shells {
		if s.distance <= f.shells[0].distance+f.lead {
			leaders = s.to
		}
	}
	for j := range up {
		all, some, column := ^uint64(0), uint64(0), f.column(j)
		for _, rank := range f.ranks[:leaders] {
			all &= column[rank]
			some |= column[rank]
		}
		up[j] = all | nonNegative(j, some&^all, f.field)
	}
}

// energy is -log Σ eᵒ over the overlaps o.
func (f *exponentialFields) energy() float64 {
	f.list(f.shells[0].distance, negligibleGap)
	first := f.shells[0]
	top := f.state.countOn() - 2*first.distance
	return -float64(top) - math.Log(float64(first.to)+first.later/first.ratio)
}
