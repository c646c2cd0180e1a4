// Package sdm is Kanerva's sparse distributed memory.
//
// A word of n symbols is N = n·⌈log₂A⌉ bits, most significant first, as in package hopfield. The memory has
// locations, each with a random address of N bits and a counter for each bit. A word adds its bits, as ±1,
// to the counters of every location whose address is within the radius of it. A step sums the counters of the
// locations within the radius of the state, and takes signs, with sign(0) = +1. An erased bit counts as half
// a mismatch. The answer is the last state, and the outcome says why the steps ended. A memory stores each
// word once and ignores the set's weights.
package sdm

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"

	"github.com/mlam/mlam/impls"
)

// The values of Options.Locations and Options.Steps that have names.
const (
	DefaultLocations = 4096
	MaxLocations     = 1 << 30
	DefaultSteps     = 100
)

// Options choose among the models. The zero value has the defaults.
type Options struct {
	Locations int    // 0 is DefaultLocations
	Radius    int    // in bits; 0 leaves it to [Options.RadiusFor]
	Seed      uint64 // fixes the addresses
	Steps     int    // the cap on steps; 0 is DefaultSteps
}

// Validate returns an error if an option is out of range.
func (o Options) Validate() error {
	switch {
	case o.Locations < 0 || o.Locations > MaxLocations:
		return fmt.Errorf("locations is %d, want 1 to %d", o.Locations, MaxLocations)
	case o.Radius < 0:
		return fmt.Errorf("radius is %d, want 1 or more", o.Radius)
	case o.Steps < 0:
		return fmt.Errorf("steps is %d, want 1 or more", o.Steps)
	}
	return nil
}

func (o Options) locations() int { return cmp.Or(o.Locations, DefaultLocations) }
func (o Options) steps() int     { return cmp.Or(o.Steps, DefaultSteps) }

// RadiusFor returns the radius of a memory of count words. Unless the options set it, it is the least at which a
// random address reaches a share (2·count·locations)^(-1/3) of the locations, which Kanerva found to be the best.
func (o Options) RadiusFor(shape impls.Shape, count int) int {
	bits := shape.Length * shape.SymbolBits()
	if o.Radius > 0 {
		return min(o.Radius, bits)
	}
	inverseCube := 2 * float64(count) * float64(o.locations())
	for radius, share := range shares(bits) {
		if share*share*share*inverseCube >= 1 {
			return radius
		}
	}
	return bits
}

// shares yields each radius from 0 up, with the share of all addresses that are within it of one.
// It adds up binomial coefficients, exactly while they are small, and rounds alike on every CPU.
func shares(bits int) iter.Seq2[int, float64] {
	const rescale = 512 // bits, well before a float64 overflows
	return func(yield func(int, float64) bool) {
		coefficient, sum, exponent := 1.0, 0.0, -bits
		for radius := 0; radius <= bits; radius++ {
			sum += coefficient
			share := math.Ldexp(sum, exponent)
			if 2*radius+1 == bits {
				share = 0.5 // by symmetry, whatever the rounding
			}
			if !yield(radius, share) {
				return
			}
			coefficient = coefficient * float64(bits-radius) / float64(radius+1)
			if math.Ilogb(sum) > rescale {
				coefficient, sum, exponent = math.Ldexp(coefficient, -rescale), math.Ldexp(sum, -rescale), exponent+rescale
			}
		}
	}
}

// addressSource returns the generator of the addresses, which are drawn in turn, each as n symbols of ⌈log₂A⌉
// random bits. A draw gives as many symbols as fit it, from its low end, and an address starts with a new draw.
func (o Options) addressSource() *rand.PCG {
	const stream = 0x73646D
	return rand.NewPCG(o.Seed, stream)
}
