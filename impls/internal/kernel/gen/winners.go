package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func chooseWinners() {
	combine()
	firstHighest()
	extremes()
}

// eachEightFields runs body with the index of every eighth of the parameter fields. The last eight may overlap those before.
func eachEightFields(body func(index GPVirtual)) {
	index, last := GP64(), GP64()
	XORQ(index, index)
	LEAQ(at(length("fields"), -8), last)
	Label("eight")
	CMPQ(index, last)
	JGE(LabelRef("lastEight"))
	body(index)
	ADDQ(Imm(8), index)
	JMP(LabelRef("eight"))
	Label("lastEight")
	body(last)
}

func field(pointer, index Register) Mem { return Mem{Base: pointer, Index: index, Scale: 4} }

// foldLanes fills all eight lanes of v with their least or greatest, as pick chooses.
func foldLanes(v VecVirtual, pick func(...Op)) {
	other := YMM()
	VPERM2I128(Imm(1), v, v, other)
	pick(other, v, v)
	for _, order := range []uint64{0b01_00_11_10, 0b10_11_00_01} {
		VPSHUFD(Imm(order), v, other)
		pick(other, v, v)
	}
}

func storeFirstLane(v VecVirtual, result string) {
	lane := GP32()
	VMOVD(v.AsX(), lane)
	Store(lane, Return(result))
}

func combine() {
	begin("combine", "func(fields, x []int32, a int32, y []int32, b int32)")
	fields, x, a, y, b := base("fields"), base("x"), spread32("a"), base("y"), spread32("b")
	eachEightFields(func(index GPVirtual) {
		ax, by := YMM(), YMM()
		VPMULLD(field(x, index), a, ax)
		VPMULLD(field(y, index), b, by)
		VPADDD(ax, by, by)
		VMOVDQU(by, field(fields, index))
	})
	end()
}

// firstHighest keeps each lane's highest field and where it first was, so no branch depends on the fields.
func firstHighest() {
	laneData := laneNumbers("fieldLanes")
	begin("firstHighest", "func(fields []int32) int")
	fields := base("fields")
	highest, where := loaded(at(fields, 0)), zeroed(1)[0]
	eachEightFields(func(index GPVirtual) {
		x, higher, here := loaded(field(fields, index)), YMM(), YMM()
		VMOVD(index.As32(), here.AsX())
		VPBROADCASTD(here.AsX(), here)
		VPCMPGTD(highest, x, higher)
		VPMAXSD(x, highest, highest)
		VPBLENDVB(higher, here, where, where)
	})
	top, lower, first := YMM(), YMM(), GP64()
	VMOVDQA(highest, top)
	foldLanes(top, VPMAXSD)
	VPCMPGTD(highest, top, lower)
	VPADDD(laneData, where, where)
	VPOR(lower, where, where)
	foldLanes(where, VPMINUD)
	VMOVD(where.AsX(), first.As32())
	Store(first, ReturnIndex(0))
	end()
}

func extremes() {
	const chains = 4
	begin("extremes", "func(fields []int32) (least, most int32)")
	fields := base("fields")
	var least, most [chains]VecVirtual
	for i := range chains {
		least[i], most[i] = loaded(at(fields, 0)), loaded(at(fields, 0))
	}
	repeat("next", length("fields"), 8*chains, func() {
		for i := range chains {
			x := loaded(at(fields, 32*i))
			VPMINSD(x, least[i], least[i])
			VPMAXSD(x, most[i], most[i])
		}
		advance(fields, 32*chains)
	})
	for i := 1; i < chains; i++ {
		VPMINSD(least[i], least[0], least[0])
		VPMAXSD(most[i], most[0], most[0])
	}
	foldLanes(least[0], VPMINSD)
	foldLanes(most[0], VPMAXSD)
	storeFirstLane(least[0], "least")
	storeFirstLane(most[0], "most")
	end()
}
