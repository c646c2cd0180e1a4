package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// middleQuartersSwapped makes up, under VPERMQ, for packing and unpacking that keep to each half of a vector.
const middleQuartersSwapped = 0b11_01_10_00

const lookupsSignature = "func(sums []uint16, nibbles []uint8, lookups []struct{Offset int; Table [16]uint8})"

// sumLookups reads four columns side by side, with their tables in registers, on vectors of so many bytes.
// For each vector of the columns, store gets the sums of the low and of the high nibbles.
func sumLookups(vector func() VecVirtual, bytes int, spread, load, and func(...Op), store func(sums Register, added [2]VecVirtual)) {
	const group, lookupBytes = 4, 24
	lookups, nibble, fifteen := base("lookups"), vector(), GP32()
	MOVL(U32(15), fifteen)
	VMOVD(fifteen, nibble.AsX())
	VPBROADCASTB(nibble.AsX(), nibble)
	repeat("group", length("lookups"), group, func() {
		columns, tables := make([]Register, group), make([]VecVirtual, group)
		for i := range group {
			columns[i], tables[i] = base("nibbles"), vector()
			ADDQ(at(lookups, lookupBytes*i), columns[i])
			spread(at(lookups, lookupBytes*i+8), tables[i])
		}
		sums, offset := base("sums"), GP64()
		XORQ(offset, offset)
		repeat("block", length("sums"), 2*bytes, func() {
			var added [2]VecVirtual
			for i, column := range columns {
				low, high := vector(), vector()
				load(Mem{Base: column, Index: offset, Scale: 1}, low)
				VPSRLW(Imm(4), low, high)
				for half, x := range []VecVirtual{low, high} {
					and(nibble, x, x)
					VPSHUFB(x, tables[i], x)
					if i > 0 {
						VPADDB(added[half], x, x)
					}
					added[half] = x
				}
			}
			store(sums, added)
			advance(sums, 4*bytes)
			advance(offset, bytes)
		})
		advance(lookups, group*lookupBytes)
	})
	end()
}

func addLookups() {
	begin("addLookups", lookupsSignature)
	zero := zeroed(1)[0]
	spread, and := func(ops ...Op) { VBROADCASTI128(ops[0], ops[1]) }, func(ops ...Op) { VPAND(ops[0], ops[1], ops[2]) }
	load := func(ops ...Op) { VMOVDQU(ops[0], ops[1]) }
	sumLookups(YMM, 32, spread, load, and, func(sums Register, added [2]VecVirtual) {
		for half, bytes := range added {
			VPERMQ(Imm(middleQuartersSwapped), bytes, bytes)
			for i, unpack := range []func(...Op){VPUNPCKLBW, VPUNPCKHBW} {
				x := YMM()
				unpack(zero, bytes, x)
				VPADDUSW(at(sums, 64*half+32*i), x, x)
				VMOVDQU(x, at(sums, 64*half+32*i))
			}
		}
	})
}

// addLookups512 has two blocks of nibbles in a vector.
func addLookups512() {
	begin512("addLookups", lookupsSignature)
	sumLookups(ZMM, 64, VBROADCASTI32X4, VMOVDQU64, VPANDQ, func(sums Register, added [2]VecVirtual) {
		for half, bytes := range added {
			upper := YMM()
			VEXTRACTI64X4(Imm(1), bytes, upper)
			for block, part := range []Register{bytes.AsY(), upper} {
				x := ZMM()
				VPMOVZXBW(part, x)
				VPADDUSW(at(sums, 128*block+64*half), x, x)
				VMOVDQU64(x, at(sums, 128*block+64*half))
			}
		}
	})
}

func least() {
	begin("least", "func(values []uint16) int")
	values := base("values")
	least := loaded(at(values, 0))
	repeat("next", length("values"), 64, func() {
		x := loaded(at(values, 0))
		for i := 1; i < 4; i++ {
			VPMINUW(at(values, 32*i), x, x)
		}
		VPMINUW(x, least, least)
		advance(values, 128)
	})
	x, result := XMM(), GP64()
	VEXTRACTI128(Imm(1), least, x)
	VPMINUW(least.AsX(), x, x)
	VPHMINPOSUW(x, x)
	VPEXTRW(Imm(0), x, result.As32())
	Store(result, ReturnIndex(0))
	end()
}

func atMost() {
	begin("atMost", "func(limbs []uint64, values []uint16, limit int32)")
	limbs, values, limit := base("limbs"), base("values"), spread32("limit")
	VPACKUSDW(limit, limit, limit)
	repeat("limb", length("limbs"), 1, func() {
		for half := range 2 {
			within, bits := []VecVirtual{YMM(), YMM()}, GP32()
			for i, x := range within {
				VPMAXUW(at(values, 64*half+32*i), limit, x)
				VPCMPEQW(limit, x, x)
			}
			x := packToBytes(within)
			VPERMQ(Imm(middleQuartersSwapped), x, x)
			VPMOVMSKB(x, bits)
			MOVL(bits, at(limbs, 4*half))
		}
		advance(values, 128)
		advance(limbs, 8)
	})
	end()
}
