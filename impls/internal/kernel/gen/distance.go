package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// firstCloser counts bits by looking up each nibble. One table holds 4+count
// and the other 4-count, so that a sum of absolute differences adds the two
// nibbles and the eight bytes of a limb at once.
func firstCloser() {
	var plus, minus []byte
	for nibble := range uint(16) {
		plus = append(plus, byte(4+bits.OnesCount(nibble)))
		minus = append(minus, byte(4-bits.OnesCount(nibble)))
	}
	plusData, minusData, nibbleData := constant("fourPlus", plus...), constant("fourMinus", minus...), constant("nibble", 15)

	begin("firstCloser", "func(distances *[16]uint64, columns []uint64, stride int, "+
		"value, counted []uint64, low uint64, bound, from, to int) int")
	columns, stride, value, counted, limbs := base("columns"), scalar("stride"), base("value"), base("counted"), length("value")
	from, to := scalar("from"), scalar("to")
	fourPlus, fourMinus := loaded(plusData), loaded(minusData)
	low, bound := spread64("low"), spread64("bound")
	SHLQ(Imm(3), stride)
	column, j := GP64(), GP64()

	addLimb := func(sums []VecVirtual, wide bool) {
		want, lowNibbles, highNibbles, x, y := YMM(), YMM(), YMM(), YMM(), YMM()
		VPBROADCASTQ(Mem{Base: value, Index: j, Scale: 8}, want)
		VPBROADCASTQ(Mem{Base: counted, Index: j, Scale: 8}, lowNibbles)
		VPSRLQ(Imm(4), lowNibbles, highNibbles)
		VPAND(nibbleData, lowNibbles, lowNibbles)
		VPAND(nibbleData, highNibbles, highNibbles)
		for i, sum := range sums {
			if wide {
				VPXOR(at(column, 32*i), want, y)
				nonZero(y, low, x)
			} else {
				VPXOR(at(column, 32*i), want, x)
			}
			VPSRLQ(Imm(4), x, y)
			VPAND(lowNibbles, x, x)
			VPAND(highNibbles, y, y)
			VPSHUFB(x, fourPlus, x)
			VPSHUFB(y, fourMinus, y)
			VPSADBW(x, y, x)
			VPADDQ(x, sum, sum)
		}
		ADDQ(stride, column)
		INCQ(j)
		CMPQ(j, limbs)
	}
	scan := func(name string, wide bool) {
		Label(name)
		CMPQ(from, to)
		JGE(LabelRef("done"))
		sums := zeroed(4)
		LEAQ(Mem{Base: columns, Index: from, Scale: 8}, column)
		XORQ(j, j)

		Comment("The bound is tested every second limb: after one, the branch is a coin toss.")
		Label(name + "Pair")
		addLimb(sums, wide)
		JGE(LabelRef(name + "Test"))
		addLimb(sums, wide)
		Label(name + "Test")
		least := YMM()
		VPMINUD(sums[0], sums[1], least)
		VPMINUD(sums[2], least, least)
		VPMINUD(sums[3], least, least)
		VPCMPGTQ(least, bound, least)
		VPTEST(least, least)
		JNZ(LabelRef(name + "Close"))
		advance(from, 16)
		JMP(LabelRef(name))

		Label(name + "Close")
		CMPQ(j, limbs)
		JL(LabelRef(name + "Pair"))
		distances := scalar("distances")
		for i, sum := range sums {
			VMOVDQU(sum, at(distances, 32*i))
		}
		JMP(LabelRef("done"))
	}
	VPTEST(low, low)
	JNZ(LabelRef("wide"))
	scan("binary", false)
	scan("wide", true)

	Label("done")
	Store(from, ReturnIndex(0))
	end()
}
