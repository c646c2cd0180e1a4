package ml

import (
	"fmt"
	"math"

	"github.com/mlam/mlam/impls"
)

// orderings are the orders in which a Trie's tries read the positions.
type orderings interface {
	fmt.Stringer
	count() float64 // may pass any integer
	bytes() float64
	each(yield func(order []int32)) // once, before choose; yield must not keep order
	choose(query impls.Word) int    // the best one for a query, by its turn in each
}

// chains has an ordering for each chain of a symmetric chain decomposition of
// the subsets of positions. Every subset is a prefix of its chain's ordering.
type chains struct {
	length  int
	chainOf []int32 // by bit mask of the known positions
}

func (c *chains) String() string { return fmt.Sprintf("each of %.0f orderings", c.count()) }
func (c *chains) bytes() float64 { return math.Ldexp(4, c.length) }

func (c *chains) count() float64 {
	binomial := 1.0
	for k := 0; k < c.length/2 && !math.IsInf(binomial, 0); k++ {
		binomial = binomial * float64(c.length-k) / float64(k+1)
	}
	return binomial
}

// each reads a subset as brackets: a position outside it opens, and one inside
// closes. A chain starts at a subset whose members all close a bracket, and
// grows by the unpaired positions, from the left.
func (c *chains) each(yield func(order []int32)) {
	c.chainOf = make([]int32, 1<<c.length)
	var order, unpaired, paired []int32
	chain := int32(0)
subsets:
	for bottom := range c.chainOf {
		order, unpaired, paired = order[:0], unpaired[:0], paired[:0]
		for position := range int32(c.length) {
			if bottom>>position&1 == 0 {
				unpaired = append(unpaired, position)
				continue
			}
			last := len(unpaired) - 1
			if last < 0 {
				continue subsets
			}
			order, paired, unpaired = append(order, position), append(paired, unpaired[last]), unpaired[:last]
		}
		subset := bottom
		c.chainOf[subset] = chain
		for _, position := range unpaired {
			subset |= 1 << position
			c.chainOf[subset] = chain
		}
		order = append(append(order, unpaired...), paired...)
		yield(order)
		chain++
	}
}

func (c *chains) choose(query impls.Word) int {
	subset := 0
	for position, symbol := range query {
		if symbol != impls.Erased {
			subset |= 1 << position
		}
	}
	return int(c.chainOf[subset])
}

// rotations are a few orderings that start at evenly spaced positions and wrap around.
type rotations struct{ length, number int }

const (
	maxRotations = 64
	// A trie of long, similar words takes up to m·n steps to build, though it is small.
	maxRotationSteps = 1 << 26
)

func newRotations(set *impls.Set, affordable float64) rotations {
	n := set.Shape().Length
	quick := maxRotationSteps / (float64(set.Len()) * float64(n))
	return rotations{length: n, number: int(max(1, min(maxRotations, float64(n), affordable, quick)))}
}

func (r rotations) String() string  { return fmt.Sprintf("%d of the orderings", r.number) }
func (r rotations) count() float64  { return float64(r.number) }
func (r rotations) bytes() float64  { return 0 }
func (r rotations) start(i int) int { return i * r.length / r.number }

func (r rotations) each(yield func(order []int32)) {
	order := make([]int32, r.length)
	for i := range r.number {
		for depth := range order {
			order[depth] = int32((r.start(i) + depth) % r.length)
		}
		yield(order)
	}
}

// choose prefers known positions early: it reads the first few as a binary number.
func (r rotations) choose(query impls.Word) (best int) {
	const lookAhead, perRotation = 32, 8 // of a long word, only so many positions of each rotation are read
	var ahead, most uint32
	look := func(position int) {
		ahead >>= 1
		if query[position] != impls.Erased {
			ahead |= 1 << (lookAhead - 1)
		}
	}
	for position := min(lookAhead, r.length) - 1; position >= 0; position-- {
		look(position)
	}
	for i, position := r.number-1, r.length-1; i >= 0; i-- {
		start := r.start(i)
		for position = min(position, start+perRotation-1); position >= start; position-- {
			look(position)
		}
		if ahead >= most {
			best, most = i, ahead
		}
	}
	return best
}
