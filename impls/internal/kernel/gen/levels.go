package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const levelGroup, rowGroup = 16, 4

// A metric takes 16 symbols of the state, in which an erasure is -1. The function
// that it returns turns 16 levels of a row into 8 sums of two costs, in place.
type metric func(state, top VecVirtual) func(levels VecVirtual)

func squared(state, _ VecVirtual) func(VecVirtual) {
	erased := YMM()
	VPSRAW(Imm(15), state, erased)
	return func(levels VecVirtual) {
		VPSUBW(state, levels, levels)
		VPANDN(levels, erased, levels)
		VPMADDWD(levels, levels, levels)
	}
}

func absolute(state, _ VecVirtual) func(VecVirtual) {
	shown := YMM()
	VPCMPEQW(shown, shown, shown)
	VPXOR(state, shown, shown)
	VPSRLW(Imm(15), shown, shown)
	return func(levels VecVirtual) {
		VPSUBW(state, levels, levels)
		VPABSW(levels, levels)
		VPMADDWD(shown, levels, levels)
	}
}

// product is (best - s)·(2t - top), where the best level is top or 0.
func product(state, top VecVirtual) func(VecVirtual) {
	erased, factor, best := YMM(), YMM(), YMM()
	VPSRAW(Imm(15), state, erased)
	VPADDW(state, state, factor)
	VPCMPGTW(top, factor, best)
	VPAND(top, best, best)
	VPSUBW(top, factor, factor)
	VPANDN(factor, erased, factor)
	return func(levels VecVirtual) {
		VPSUBW(levels, best, levels)
		VPMADDWD(factor, levels, levels)
	}
}

// rowAt returns the address of the row whose rank is at an address.
func rowAt(rank Mem, rows, width Register) Register {
	row := GP64()
	MOVLQSX(rank, row)
	IMULQ(width, row)
	ADDQ(rows, row)
	return row
}

func addCosts(name string, prepare metric) {
	begin(name, "func(costs []int64, ranks []int32, rows []uint8, state []uint16, top int32)")
	costs, ranks, rows, state, width := base("costs"), base("ranks"), base("rows"), base("state"), length("state")
	top := spread32("top")
	VPACKUSDW(top, top, top)
	repeat("group", length("ranks"), rowGroup, func() {
		sums, group, position := zeroed(rowGroup), make([]Register, rowGroup), GP64()
		for i := range group {
			group[i] = rowAt(at(ranks, 4*i), rows, width)
		}
		XORQ(position, position)
		Label("levels")
		cost := prepare(loaded(Mem{Base: state, Index: position, Scale: 2}), top)
		for i, row := range group {
			levels := YMM()
			VPMOVZXBW(Mem{Base: row, Index: position, Scale: 1}, levels)
			cost(levels)
			VPADDD(levels, sums[i], sums[i])
		}
		advance(position, levelGroup)
		CMPQ(position, width)
		JL(LabelRef("levels"))

		totals := sumEach(sums)
		VPADDQ(at(costs, 0), totals, totals)
		VMOVDQU(totals, at(costs, 0))
		advance(costs, 8*rowGroup)
		advance(ranks, 4*rowGroup)
	})
	end()
}

// sumEach returns the sum of the 32-bit lanes of each of four vectors, in 64-bit lanes.
func sumEach(vectors []VecVirtual) VecVirtual {
	fold := func(low, high func(...Op), a, b VecVirtual) VecVirtual {
		x, y := YMM(), YMM()
		low(b, a, x)
		high(b, a, y)
		VPADDD(x, y, x)
		return x
	}
	first, second := fold(VPUNPCKLDQ, VPUNPCKHDQ, vectors[0], vectors[1]), fold(VPUNPCKLDQ, VPUNPCKHDQ, vectors[2], vectors[3])
	totals, upper := fold(VPUNPCKLQDQ, VPUNPCKHQDQ, first, second), XMM()
	VEXTRACTI128(Imm(1), totals, upper)
	VPADDD(totals.AsX(), upper, upper)
	VPMOVZXDQ(upper, totals)
	return totals
}

func sumRows() {
	begin("sumRows", "func(sums []uint64, ranks []int32, weights []uint32, rows []uint8)")
	sums, rows, width := base("sums"), base("rows"), length("sums")
	repeat("levels", length("sums"), levelGroup, func() {
		ranks, weights := base("ranks"), base("weights")
		totals := make([]VecVirtual, levelGroup/4)
		for i := range totals {
			totals[i] = loaded(at(sums, 32*i))
		}
		repeat("row", length("ranks"), 1, func() {
			row, weight := rowAt(at(ranks, 0), rows, width), YMM()
			VBROADCASTSS(at(weights, 0), weight)
			for i, total := range totals {
				levels := YMM()
				VPMOVZXBQ(at(row, 4*i), levels)
				VPMULUDQ(weight, levels, levels)
				VPADDQ(levels, total, total)
			}
			advance(ranks, 4)
			advance(weights, 4)
		})
		for i, total := range totals {
			VMOVDQU(total, at(sums, 32*i))
		}
		advance(sums, 8*levelGroup)
		advance(rows, levelGroup)
	})
	end()
}
