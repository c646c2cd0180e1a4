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
	VPHMINPOSUW(least, least)
	result := GP64()
	VMOVQ(least, result)
	NOTQ(result)
	MOVWQZX(result.As16(), result)
	Store(result, ReturnIndex(0))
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

// eachQuad runs body on each four symbols of each limb. The last four of a limb
// may reach into the next, whose turn comes later.
func eachQuad(limbs, symbols, perLimb Register, before func(), body func(quad Mem), after func()) {
	repeat("limb", limbs, 1, func() {
		before()
		i := GP64()
		XORQ(i, i)
		Label("quad")
		body(Mem{Base: symbols, Index: i, Scale: 2})
		advance(i, 4)
		CMPQ(i, perLimb)
		JL(LabelRef("quad"))
		LEAQ(Mem{Base: symbols, Index: perLimb, Scale: 2}, symbols)
		after()
	})
	RET()
}

func packLanes() {
	TEXT("packLanesBMI2", NOSPLIT, "func(value, known []uint64, symbols []uint16, perLimb, quadBits int, quadMask, limbMask uint64)")
	Pragma("noescape")
	value, known, quadBits, quadMask := base("value"), base("known"), scalar("quadBits"), scalar("quadMask")
	packed, erased, shift, x, allOnes, v := GP64(), GP64(), GP64(), GP64(), XMM(), XMM()
	VPCMPEQW(allOnes, allOnes, allOnes)
	add := func(to Register) {
		PEXTQ(quadMask, x, x)
		SHLXQ(shift, x, x)
		ORQ(x, to)
	}
	eachQuad(length("value"), base("symbols"), scalar("perLimb"), func() {
		XORQ(packed, packed)
		XORQ(erased, erased)
		XORQ(shift, shift)
	}, func(quad Mem) {
		MOVQ(quad, x)
		add(packed)
		VMOVQ(quad, v)
		VPCMPEQW(allOnes, v, v)
		VMOVQ(v, x)
		add(erased)
		ADDQ(quadBits, shift)
	}, func() {
		Load(Param("limbMask"), x)
		ANDNQ(x, erased, x)
		ANDQ(x, packed)
		MOVQ(packed, at(value, 0))
		MOVQ(x, at(known, 0))
		advance(value, 8)
		advance(known, 8)
	})
}

func unpackLanes() {
	TEXT("unpackLanesBMI2", NOSPLIT, "func(symbols []uint16, limbs []uint64, perLimb, quadBits int, quadMask uint64)")
	Pragma("noescape")
	limbs, quadBits, quadMask, limb, x := base("limbs"), scalar("quadBits"), scalar("quadMask"), GP64(), GP64()
	eachQuad(length("limbs"), base("symbols"), scalar("perLimb"), func() {
		MOVQ(at(limbs, 0), limb)
	}, func(quad Mem) {
		PDEPQ(quadMask, limb, x)
		MOVQ(x, quad)
		SHRXQ(quadBits, limb, limb)
	}, func() {
		advance(limbs, 8)
	})
}
