package kernel

import (
	"slices"
	"unsafe"
)

// A Field is the input to a neuron. Only an int32 has vector code.
type Field interface{ int32 | int64 }

// VectorFields is the fewest fields that vector code takes.
const VectorFields = 8

func takesVectors[F Field](fields []F) bool {
	return useAVX2 && unsafe.Sizeof(F(0)) == 4 && len(fields) >= VectorFields
}

func asInt32[F Field](fields []F) []int32 { return *(*[]int32)(unsafe.Pointer(&fields)) }

// Combine sets fields[i] to a·x[i] + b·y[i], wrapping around. The fields must overlap neither x nor y.
func Combine[F Field](fields, x []F, a F, y []int32, b F) {
	if takesVectors(fields) {
		combineAVX2(asInt32(fields), asInt32(x[:len(fields)]), int32(a), y[:len(fields)], int32(b))
		return
	}
	combine(fields, x, a, y, b)
}

func combine[F Field](fields, x []F, a F, y []int32, b F) {
	x, y = x[:len(fields)], y[:len(fields)]
	for i := range fields {
		fields[i] = a*x[i] + b*F(y[i])
	}
}

// FirstHighest returns the lowest index of the highest field. There must be at least one.
func FirstHighest[F Field](fields []F) int {
	if takesVectors(fields) {
		return firstHighestAVX2(asInt32(fields))
	}
	return firstHighest(fields)
}

func firstHighest[F Field](fields []F) (first int) {
	highest := fields[0]
	for i, field := range fields {
		if field > highest {
			first = i
		}
		highest = max(highest, field)
	}
	return first
}

// Extremes returns the lowest and the highest field. Their number must be a multiple of RowBand, and not 0.
func Extremes[F Field](fields []F) (least, most F) {
	if takesVectors(fields) {
		low, high := extremesAVX2(asInt32(fields))
		return F(low), F(high)
	}
	return slices.Min(fields), slices.Max(fields)
}

// FieldsAtLeast is AtLeast for any Field. No field may differ from the threshold by 2⁶³ or more.
func FieldsAtLeast[F Field](limbs []uint64, fields []F, threshold F) {
	if takesVectors(fields) {
		AtLeast(limbs, asInt32(fields), int32(threshold))
		return
	}
	atLeast(limbs, fields, threshold)
}
