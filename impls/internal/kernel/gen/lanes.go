package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// fourMasks has, for each width, the low width bits of each of four symbols: what PEXT keeps and PDEP fills.
var fourMasks Mem

func packAndUnpackLanes() {
	fourMasks = GLOBL("fourMasks", RODATA|NOPTR)
	for width := range 17 {
		DATA(8*width, U64((uint64(1)<<width-1)*0x0001_0001_0001_0001))
	}
	packLanes()
	packLimb()
	unpackLanes()
	unpackLimb()
}

// A word is the symbols that a kernel has yet to pack or unpack.
type word struct{ symbols, count, width, fourWidths, mask Register }

func beginWord(name, signature string) word {
	TEXT(name+"BMI2", NOSPLIT, signature)
	Pragma("noescape")
	w := word{symbols: base("symbols"), count: length("symbols"), width: scalar("width"), fourWidths: GP64(), mask: GP64()}
	LEAQ(fourMasks, w.mask)
	MOVQ(Mem{Base: w.mask, Index: w.width, Scale: 8}, w.mask)
	IMUL3Q(Imm(4), w.width, w.fourWidths)
	return w
}

// A step handles one symbol or four, which take so many bits of a limb.
type step func(count int, symbols Mem, bits Register)

// eachLimb walks w limb by limb: four symbols at a time, and then any others of that limb singly.
func (w word) eachLimb(start func(), step step, finish func()) {
	Label("limb")
	start()
	inLimb := scalar("perLimb")
	CMPQ(w.count, inLimb)
	CMOVQLT(w.count, inLimb)
	SUBQ(Imm(3), inLimb)
	repeat("four", inLimb, 4, func() {
		step(4, at(w.symbols, 0), w.fourWidths)
		advance(w.symbols, 8)
	})
	advance(inLimb, 3)
	repeat("one", inLimb, 1, func() {
		step(1, at(w.symbols, 0), w.width)
		advance(w.symbols, 2)
	})
	finish()
	SUBQ(scalar("perLimb"), w.count)
	JG(LabelRef("limb"))
}

// lastFour takes the last four symbols off w, and returns them and the bit of the limb at which they start.
// A walk over the rest in fours may overlap them, which does no harm.
func (w word) lastFour() (symbols Mem, shift Register) {
	shift = GP64()
	SUBQ(Imm(4), w.count)
	MOVQ(w.count, shift)
	IMULQ(w.width, shift)
	return Mem{Base: w.symbols, Index: w.count, Scale: 2}, shift
}

// A packer gathers a limb of symbols and one of erasures. It finds the largest successor as maxSuccessor does,
// and the unused lanes of its vectors count as the symbol 0.
type packer struct {
	word
	packed, erased, shift    Register
	allOnes, minusTwo, least VecVirtual
}

func newPacker(w word) packer {
	p := packer{word: w, packed: GP64(), erased: GP64(), shift: GP64(), allOnes: XMM(), minusTwo: XMM(), least: XMM()}
	VPCMPEQW(p.allOnes, p.allOnes, p.allOnes)
	VPADDW(p.allOnes, p.allOnes, p.minusTwo)
	return p
}

// extract packs one symbol or four from bit shift on, and sets complements to -2-symbol for each.
func (p packer) extract(count int, symbols Mem, shift, packed, erased, complements Register) {
	v := XMM()
	if count == 4 {
		MOVQ(symbols, packed)
		VMOVQ(symbols, v)
	} else {
		MOVWQZX(symbols, packed)
		VMOVQ(packed, v)
	}
	VPSUBW(v, p.minusTwo, complements)
	VPCMPEQW(p.allOnes, v, v)
	VMOVQ(v, erased)
	for _, lanes := range []Register{packed, erased} {
		PEXTQ(p.mask, lanes, lanes)
		SHLXQ(shift, lanes, lanes)
	}
}

func (p packer) add(count int, symbols Mem, bits Register) {
	packed, erased, complements := GP64(), GP64(), XMM()
	p.extract(count, symbols, p.shift, packed, erased, complements)
	ORQ(packed, p.packed)
	ORQ(erased, p.erased)
	VPMINUW(complements, p.least, p.least)
	ADDQ(bits, p.shift)
}

// finish returns the value and the mask of a limb that has so many bits in use.
func (p packer) finish(bits Register) (value, known Register) {
	NOTQ(p.erased)
	BZHIQ(bits, p.erased, p.erased)
	ANDQ(p.erased, p.packed)
	return p.packed, p.erased
}

func packLanes() {
	p := newPacker(beginWord("packLanes", "func(value, known *uint64, symbols []uint16, width, perLimb int) int"))
	values, knowns := scalar("value"), scalar("known")
	VMOVDQA(p.allOnes, p.least)
	p.eachLimb(func() {
		XORQ(p.packed, p.packed)
		XORQ(p.erased, p.erased)
		XORQ(p.shift, p.shift)
	}, p.add, func() {
		value, known := p.finish(p.shift)
		MOVQ(value, at(values, 0))
		MOVQ(known, at(knowns, 0))
		advance(values, 8)
		advance(knowns, 8)
	})
	returnComplement(p.least, 0)
}

// packLimb needs four symbols or more.
func packLimb() {
	p := newPacker(beginWord("packLimb", "func(symbols []uint16, width int) (value, known uint64, successor int)"))
	last, bits := p.lastFour()
	p.extract(4, last, bits, p.packed, p.erased, p.least)
	ADDQ(p.fourWidths, bits)
	XORQ(p.shift, p.shift)
	repeat("four", p.count, 4, func() {
		p.add(4, at(p.symbols, 0), p.fourWidths)
		advance(p.symbols, 8)
	})
	value, known := p.finish(bits)
	Store(value, Return("value"))
	Store(known, Return("known"))
	returnComplement(p.least, 2)
}

// deposit writes the first lane or four of limb as symbols.
func (w word) deposit(count int, limb Register, symbols Mem) {
	x := GP64()
	PDEPQ(w.mask, limb, x)
	if count == 4 {
		MOVQ(x, symbols)
	} else {
		MOVW(x.As16(), symbols)
	}
}

func unpackLanes() {
	w := beginWord("unpackLanes", "func(symbols []uint16, limbs *uint64, width, perLimb int)")
	limbs, limb := scalar("limbs"), GP64()
	w.eachLimb(func() { MOVQ(at(limbs, 0), limb) }, func(count int, symbols Mem, bits Register) {
		w.deposit(count, limb, symbols)
		SHRXQ(bits, limb, limb)
	}, func() { advance(limbs, 8) })
	RET()
}

// unpackLimb needs four symbols or more.
func unpackLimb() {
	w := beginWord("unpackLimb", "func(symbols []uint16, limb uint64, width int)")
	limb, top := scalar("limb"), GP64()
	last, shift := w.lastFour()
	SHRXQ(shift, limb, top)
	w.deposit(4, top, last)
	repeat("four", w.count, 4, func() {
		w.deposit(4, limb, at(w.symbols, 0))
		SHRXQ(w.fourWidths, limb, limb)
		advance(w.symbols, 8)
	})
	RET()
}
