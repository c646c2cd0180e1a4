package sdm

import (
	"math"

	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/parallel"
)

// Model describes the model to package catalog.
var Model = describe.Model[Options]{
	Name: "sdm",
	Options: func(o *Options) []describe.Option {
		return []describe.Option{
			describe.Count("locations", &o.Locations, DefaultLocations),
			describe.Count("radius", &o.Radius, 0),
			describe.Seed(&o.Seed),
			describe.Count("steps", &o.Steps, DefaultSteps),
		}
	},
	Validate: Options.Validate,
	Impls: []describe.Impl[Options]{
		{Name: describe.Reference, Build: describe.Typed(NewNaive), Cost: naiveCost},
		{Name: "bitpacked", Build: describe.Typed(NewBitpacked), Cost: bitpackedCost},
		{Name: "parallel", Build: NewParallel, Cost: parallel.Cost(bitpackedCost)},
	},
	Bits:    modelBits,
	Neurons: func(_ Options, s describe.Size) float64 { return s.WordBits() },
	Traits:  func(Options) describe.Traits { return describe.Traits{Corrects: true} },
}

// modelBits counts the counters, each between -m and m. The addresses follow from the seed.
func modelBits(o Options, s describe.Size, _ float64) float64 {
	return float64(o.locations()) * s.WordBits() * math.Log2(2*s.Count+1)
}

// Rough steps of a [describe.Cost], as the benchmark matrix shows them. Comparing one bit plainly takes one.
const (
	usualUpdates      = 4 // of the state, in a retrieval
	stepsToDrawBit    = 2
	stepsToVisit      = 2 // a location, plainly
	packedBitsAStep   = 256
	stepsToSetUpLimb  = 16 // of an address, with its counters
	stepsToWriteAWord = 4  // times those to find its locations
)

// naiveCost is high even for one short word, which meets every location.
func naiveCost(o Options, s describe.Size) describe.Cost {
	locations := float64(o.locations())
	bits, scan := locations*s.WordBits(), locations*(s.WordBits()+stepsToVisit)
	return describe.Cost{
		Store: stepsToDrawBit*bits + s.Count*scan,
		Query: float64(min(o.steps(), usualUpdates)) * scan,
		Bytes: naiveBytesABit * bits,
	}
}

func bitpackedCost(o Options, s describe.Size) describe.Cost {
	locations := float64(o.locations())
	limbs := locations * math.Ceil(s.WordBits()/64)
	scan := 64 * limbs / packedBitsAStep
	return describe.Cost{
		Store: stepsToSetUpLimb*limbs + stepsToWriteAWord*s.Count*scan,
		Query: float64(min(o.steps(), usualUpdates)) * scan,
		Bytes: counterBytes(s.Count, locations) * locations * s.WordBits(),
	}
}
