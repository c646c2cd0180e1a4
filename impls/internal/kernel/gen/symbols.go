package main

import (
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// maxSuccessor needs 8 symbols or more. The largest x+1 is the complement of
// the smallest ^(x+1) = -2-x, and there is an instruction for the smallest.
func maxSuccessor() {
	begin("maxSuccessor", "func(symbols []uint16) int")
	symbols, count := base("symbols"), length("symbols")
	minusTwo, least, x := XMM(), XMM(), XMM()
	VPCMPEQW(minusTwo, minusTwo, minusTwo)
	VPADDW(minusTwo, minusTwo, minusTwo)
	VPSUBW(Mem{Base: symbols, Index: count, Scale: 2, Disp: -16}, minusTwo, least)
	SUBQ(Imm(8), count)
	repeat("eight", count, 8, func() {
		VPSUBW(at(symbols, 0), minusTwo, x)
		VPMINUW(x, least, least)
		advance(symbols, 16)
	})
	returnComplement(least, 0)
}

// returnComplement returns, as the result of an index, the complement of the smallest 16-bit lane of least.
func returnComplement(least VecVirtual, index int) {
	VPHMINPOSUW(least, least)
	result := GP64()
	VMOVQ(least, result)
	NOTQ(result)
	MOVWQZX(result.As16(), result)
	Store(result, ReturnIndex(index))
	RET()
}

func packBits() {
	begin("packBits", "func(value, known []uint64, symbols []uint16)")
	value, known, symbols := base("value"), base("known"), base("symbols")
	repeat("half", length("symbols"), 32, func() {
		bytes, ones, shown := loaded(at(symbols, 0)), GP32(), GP32()
		VPACKSSWB(at(symbols, 32), bytes, bytes) // 0, 1, or -1 if erased
		VPERMQ(Imm(0b11_01_10_00), bytes, bytes)
		VPMOVMSKB(bytes, shown)
		NOTL(shown)
		VPSLLW(Imm(7), bytes, bytes)
		VPMOVMSKB(bytes, ones)
		ANDL(shown, ones)
		MOVL(ones, at(value, 0))
		MOVL(shown, at(known, 0))
		advance(symbols, 64)
		advance(value, 4)
		advance(known, 4)
	})
	end()
}

func unpackBits() {
	var eachBit []byte
	for bit := range 16 {
		eachBit = binary.LittleEndian.AppendUint16(eachBit, 1<<bit)
	}
	bitData, oneData := constant("eachBit", eachBit...), constant("one16", 1, 0)
	begin("unpackBits", "func(symbols []uint16, limbs []uint64)")
	symbols, limbs := base("symbols"), base("limbs")
	bit, one := loaded(bitData), loaded(oneData)
	repeat("limb", length("limbs"), 1, func() {
		for quarter := range 4 {
			v := YMM()
			VPBROADCASTW(at(limbs, 2*quarter), v)
			VPAND(bit, v, v)
			VPMINUW(one, v, v)
			VMOVDQU(v, at(symbols, 32*quarter))
		}
		advance(symbols, 128)
		advance(limbs, 8)
	})
	end()
}
