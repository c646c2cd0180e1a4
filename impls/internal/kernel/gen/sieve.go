package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func sieve() {
	const termBytes, termsPerTest = 16, 8
	begin("sieve", "func(survivors *[8]uint64, planes []uint64, terms []struct{Offset int; Pattern uint64}, open uint64) int")
	planes, terms, termsEnd, open := base("planes"), base("terms"), length("terms"), scalar("open")
	stretch, limbs, term, lastGroup, scratch := GP64(), GP64(), GP64(), GP64(), GP64()
	SHLQ(Imm(4), termsEnd)
	ADDQ(terms, termsEnd)
	LEAQ(at(termsEnd, -termBytes*termsPerTest), lastGroup)
	ones := allOnes()

	Label("nextStretch")
	MOVQ(U32(64), stretch)
	TESTQ(open, open)
	JZ(LabelRef("done"))
	TZCNTQ(open, stretch) // a plain BSF on a CPU without BMI1, and no different here
	LEAQ(at(open, -1), scratch)
	ANDQ(scratch, open)
	IMUL3Q(Imm(64), stretch, limbs)
	ADDQ(planes, limbs)
	MOVQ(terms, term)
	failed := zeroed(2)
	take := func(count int) {
		for i := range count {
			pattern, x := YMM(), YMM()
			MOVQ(at(term, termBytes*i), scratch)
			VPBROADCASTQ(at(term, termBytes*i+8), pattern)
			for half, f := range failed {
				VPXOR(Mem{Base: limbs, Index: scratch, Scale: 8, Disp: 32 * half}, pattern, x)
				VPOR(x, f, f)
			}
		}
		advance(term, termBytes*count)
	}
	leaveIfAllFailed := func() {
		both := YMM()
		VPAND(failed[0], failed[1], both)
		VPTEST(ones, both)
		JCS(LabelRef("nextStretch"))
	}

	Label("group")
	CMPQ(term, lastGroup)
	JHI(LabelRef("single"))
	take(termsPerTest)
	leaveIfAllFailed()
	JMP(LabelRef("group"))

	Label("single")
	CMPQ(term, termsEnd)
	JCC(LabelRef("taken"))
	take(1)
	JMP(LabelRef("single"))

	Label("taken")
	leaveIfAllFailed()
	survivors := scalar("survivors")
	for half, f := range failed {
		VPXOR(ones, f, f)
		VMOVDQU(f, at(survivors, 32*half))
	}
	Label("done")
	Store(stretch, ReturnIndex(0))
	end()
}
