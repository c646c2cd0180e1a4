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

func firstMatch() {
	const vectors = 8
	begin("firstMatch", "func(columns []uint64, terms []struct{Offset int; Pattern uint64}, "+
		"group int, low, high uint64, from, to int) (at int, matches uint64)")
	spill := AllocLocal(32 * vectors)
	columns, terms, termsEnd := base("columns"), base("terms"), length("terms")
	group, from, to := scalar("group"), scalar("from"), scalar("to")
	low, high := spread64("low"), spread64("high")
	SHLQ(Imm(4), termsEnd)
	ADDQ(terms, termsEnd)
	SHLQ(Imm(4), group)
	matches, term, groupEnd, limbs := GP64(), GP64(), GP64(), GP64()
	XORQ(matches, matches)
	JMP(LabelRef("enter"))

	Label("nextStretch")
	advance(from, 4*vectors)
	Label("enter")
	CMPQ(from, to)
	JGE(LabelRef("done"))
	differs := zeroed(vectors)
	MOVQ(terms, term)

	Label("nextGroup")
	LEAQ(Mem{Base: term, Index: group, Scale: 1}, groupEnd)
	CMPQ(groupEnd, termsEnd)
	CMOVQHI(termsEnd, groupEnd)
	Label("nextTerm")
	pattern, x, all := YMM(), YMM(), YMM()
	MOVQ(at(term, 0), limbs)
	ADDQ(from, limbs)
	LEAQ(Mem{Base: columns, Index: limbs, Scale: 8}, limbs)
	VPBROADCASTQ(at(term, 8), pattern)
	for i, d := range differs {
		VPXOR(at(limbs, 32*i), pattern, x)
		VPOR(x, d, d)
	}
	advance(term, 16)
	CMPQ(term, groupEnd)
	JCS(LabelRef("nextTerm"))

	nonZero(differs[0], low, all)
	for _, d := range differs[1:] {
		nonZero(d, low, x)
		VPAND(x, all, all)
	}
	VPTEST(high, all)
	JCS(LabelRef("nextStretch"))
	CMPQ(term, termsEnd)
	JCS(LabelRef("nextGroup"))

	Comment("Some lane met every term: find its limb.")
	empty, part, zero := GP64(), GP64(), zeroed(1)[0]
	XORQ(empty, empty)
	for i, d := range differs {
		nonZero(d, low, x)
		VPANDN(high, x, x)
		VMOVDQU(x, spill.Offset(32*i))
		VPCMPEQQ(zero, x, x)
		gatherSigns(x, i, part, empty)
	}
	NOTQ(empty)
	BSFQ(empty, empty)
	MOVQ(spill.Idx(empty, 8), matches)
	ADDQ(empty, from)

	Label("done")
	Store(from, Return("at"))
	Store(matches, Return("matches"))
	end()
}

// gatherSigns puts the signs of the four limbs of x into nibble i of signs.
func gatherSigns(x VecVirtual, i int, part, signs GPVirtual) {
	VMOVMSKPD(x, part.As32())
	if i > 0 {
		SHLQ(U8(4*i), part)
	}
	ORQ(part, signs)
}

// firstMasked tests 32 limbs with one branch. Packing the results down to bytes
// leaves the two halves of each vector apart, and a shuffle restores their order.
func firstMasked() {
	const vectors = 8
	interleave := constant("interleave", 0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15)
	begin("firstMasked", "func(limbs []uint64, value, mask uint64) int")
	limbs, count := base("limbs"), length("limbs")
	value, mask := spread64("value"), spread64("mask")
	index, hits := GP64(), GP64()
	XORQ(index, index)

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
