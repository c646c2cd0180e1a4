package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func allOnes() VecVirtual {
	v := YMM()
	VPCMPEQW(v, v, v)
	return v
}

// eachStripe gives visit each stripe of the parameter row, with its position in the parameter symbols and its address there.
func eachStripe(visit func(stripe VecVirtual, position Register, symbols Mem)) {
	const stripeLength = 16
	row, symbols, last, fields := base("row"), base("symbols"), length("symbols"), scalar("fields")
	position, left, width, mask, block, stripe := GP64(), GP64(), XMM(), allOnes(), YMM(), YMM()
	VMOVQ(scalar("width"), width)
	VPSLLW(width, mask, mask) // of the bits above the first field
	SUBQ(Imm(stripeLength), last)
	XORQ(position, position)

	Label("block")
	VMOVDQU(at(row, 0), block)
	advance(row, 32)
	MOVQ(fields, left)
	Label("field")
	VPANDN(block, mask, stripe)
	visit(stripe, position, Mem{Base: symbols, Index: position, Scale: 2})
	VPSRLW(width, block, block)
	advance(position, stripeLength)
	CMPQ(position, last)
	JG(LabelRef("nearEnd"))
	Label("next")
	DECQ(left)
	JNZ(LabelRef("field"))
	JMP(LabelRef("block"))

	Label("nearEnd")
	CMPQ(position, length("symbols"))
	MOVQ(last, position)
	JL(LabelRef("next"))
}

func firstClash() {
	begin("firstClash", "func(row []uint64, symbols []uint16, width, fields int) int")
	erased, clashes := allOnes(), GP64()
	var position Register
	eachStripe(func(stripe VecVirtual, at Register, symbols Mem) {
		position = at
		query := loaded(symbols)
		VPCMPEQW(query, stripe, stripe)
		VPCMPEQW(query, erased, query)
		VPOR(query, stripe, stripe)
		VPMOVMSKB(stripe, clashes.As32())
		INCL(clashes.As32()) // the lowest zero becomes the lowest one
		JNZ(LabelRef("clash"))
	})
	Store(length("symbols"), ReturnIndex(0))
	end()

	Label("clash")
	TZCNTQ(clashes, clashes)
	SHRQ(Imm(1), clashes)
	ADDQ(clashes, position)
	Store(position, ReturnIndex(0))
	end()
}

func unstripe() {
	begin("unstripe", "func(symbols []uint16, row []uint64, width, fields int)")
	eachStripe(func(stripe VecVirtual, _ Register, symbols Mem) { VMOVDQU(stripe, symbols) })
	end()
}
