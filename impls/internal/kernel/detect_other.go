//go:build !amd64 || purego

package kernel

const bestPath = portable

// These must be constants: the arguments of a call to a function variable escape to the heap, unless the call is dead code.
const useAVX2, useBMI2, useAVX512 = false, false, false

func dispatchTo(path) {}

// These let the calls to vector code compile. They are never called.
var (
	maxSuccessorAVX2 func([]uint16) int
	packBitsAVX2     func(_, _ []uint64, _ []uint16)
	unpackBitsAVX2   func([]uint16, []uint64)
	packLanesBMI2    func(_, _ *uint64, _ []uint16, _, _ int) int
	packLimbBMI2     func([]uint16, int) (_, _ uint64, _ int)
	unpackLimbBMI2   func([]uint16, uint64, int)
	unpackLanesBMI2  func(_ []uint16, _ *uint64, _, _ int)
	sieveAVX2        func(*Stretch, []uint64, []Term, uint64) int
	firstClashAVX2   func(_ []uint64, _ []uint16, _, _ int) int
	unstripeAVX2     func(_ []uint16, _ []uint64, _, _ int)
	firstMaskedAVX2  func(_ []uint64, _, _ uint64) int
	prefetchAVX2     func([]uint64)
	firstCloserAVX2  func(_ *Distances, _ []uint64, _ int, _, _ []uint64, _ uint64, _, _, _ int) int
	sumTablesAVX2    func([]int32, []uint32, []Table)
	addScaledAVX2    func([]int32, []int16, int32)
	addWeightsAVX2   func([]int32, []int16, []Multiple)
	addAndDotAVX2    func(_ []int32, _, _ []int16, _ []uint8, _ []int16)
	atLeastAVX2      func([]uint64, []int32, int32)
	addSquaredAVX2   func([]int64, []int32, []uint8, []uint16, int32)
	addAbsoluteAVX2  func([]int64, []int32, []uint8, []uint16, int32)
	addProductAVX2   func([]int64, []int32, []uint8, []uint16, int32)
	addLookupsAVX2   func([]uint16, []uint8, []Lookup)
	leastAVX2        func([]uint16) int
	atMostAVX2       func([]uint64, []uint16, int32)
	sumRowsAVX2      func([]uint64, []int32, []uint32, []uint8)
)

var (
	skipFartherAVX512 func(_ []uint64, _ int, _, _ []uint64, _ uint64, _, _, _ int) int
	firstCloserAVX512 = firstCloserAVX2
	addLookupsAVX512  = addLookupsAVX2
	sumTablesAVX512   = sumTablesAVX2
	atLeastAVX512     = atLeastAVX2
)

var (
	addRows8AVX2     func([]int32, *byte, []int, int32)
	addRows16AVX2    = addRows8AVX2
	addRows32AVX2    = addRows8AVX2
	addBitRowsAVX2   func([]int32, *uint64, []int, int32)
	combineAVX2      func(_, _ []int32, _ int32, _ []int32, _ int32)
	firstHighestAVX2 func([]int32) int
	extremesAVX2     func([]int32) (_, _ int32)
)
