package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// nonZero leaves in the top bit of each lane of dst whether that lane of x is not zero.
func nonZero(x, low, dst VecVirtual) {
	VPAND(low, x, dst)
	VPADDQ(low, dst, dst)
	VPOR(x, dst, dst)
}

// firstMasked tests 32 limbs with one branch. Packing the results down to bytes
// leaves the two halves of each vector apart, and a shuffle restores their order.
func firstMasked() {
	const vectors, fewVectors = 8, 3
	interleave := constant("interleave", 0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15)
	begin("firstMasked", "func(limbs []uint64, value, mask uint64) int")
	limbs, count := base("limbs"), length("limbs")
	value, mask := spread64("value"), spread64("mask")
	index, hits := GP64(), GP64()
	XORQ(index, index)
	CMPQ(count, Imm(4*fewVectors))
	JG(LabelRef("next"))
	Comment("A few limbs are not worth the cache lines of 32.")
	XORQ(hits, hits)
	for i := range fewVectors {
		x, signs := YMM(), GP64()
		VPAND(at(limbs, 32*i), mask, x)
		VPCMPEQQ(value, x, x)
		VMOVMSKPD(x, signs.As32())
		SHLQ(U8(4*i), signs)
		ORQ(signs, hits)
	}
	JMP(LabelRef("hit"))

	Label("next")
	equal := make([]VecVirtual, vectors)
	for i := range equal {
		equal[i] = YMM()
		VPAND(Mem{Base: limbs, Index: index, Scale: 8, Disp: 32 * i}, mask, equal[i])
		VPCMPEQQ(value, equal[i], equal[i])
	}
	packToBytes(equal)
	VPERMQ(Imm(0b11_01_10_00), equal[0], equal[0])
	VPSHUFB(interleave, equal[0], equal[0])
	VPMOVMSKB(equal[0], hits.As32())
	TESTL(hits.As32(), hits.As32())
	JNZ(LabelRef("hit"))
	advance(index, 4*vectors)
	CMPQ(index, count)
	JL(LabelRef("next"))

	Label("hit")
	BTSQ(Imm(32), hits)
	TZCNTQ(hits, hits) // a plain BSF on a CPU without BMI1, and no different here
	ADDQ(hits, index)
	Store(index, ReturnIndex(0))
	end()
}

func prefetch() {
	begin("prefetch", "func(limbs []uint64)")
	const lineBytes, readBytes = 64, 256 // firstMasked's first read, which may start within a cache line
	limbs := base("limbs")
	for offset := 0; offset <= readBytes; offset += lineBytes {
		PREFETCHT0(at(limbs, min(offset, readBytes-8)))
	}
	RET()
}
