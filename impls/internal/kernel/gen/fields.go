package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// sumTables looks up eight codes at once. VPERMD reads only the low three bits of
// an index, so a load one byte further on brings the next two codes into place.
func sumTables() {
	const vectors, codeCount = 4, 8
	begin("sumTables", "func(sums []int32, codes []uint32, tables [][8]int32)")
	sums, codes := base("sums"), base("codes")
	repeat("band", length("sums"), 8*vectors, func() {
		totals, table, left := zeroed(vectors), base("tables"), length("tables")
		Label("row")
		row := make([]VecVirtual, vectors)
		for t := range codeCount {
			values, x := loaded(at(table, 32*t)), YMM()
			for i := range row {
				if t%2 == 0 {
					row[i] = loaded(at(codes, 32*i+t/2))
				} else {
					VPSRLD(Imm(4), row[i], row[i])
				}
				VPERMD(values, row[i], x)
				VPADDD(x, totals[i], totals[i])
			}
			DECQ(left)
			JZ(LabelRef("store"))
		}
		advance(table, 32*codeCount)
		advance(codes, 32*vectors)
		JMP(LabelRef("row"))

		Label("store")
		for i, total := range totals {
			VMOVDQU(total, at(sums, 32*i))
		}
		advance(sums, 32*vectors)
		advance(codes, 32*vectors)
	})
	end()
}

func addScaled() {
	begin("addScaled", "func(sums []int32, row []int16, factor int32)")
	sums, row, factor := base("sums"), base("row"), spread32("factor")
	repeat("next", length("sums"), 8, func() {
		x := YMM()
		VPMOVSXWD(at(row, 0), x)
		VPMULLD(factor, x, x)
		VPADDD(at(sums, 0), x, x)
		VMOVDQU(x, at(sums, 0))
		advance(row, 16)
		advance(sums, 32)
	})
	end()
}

func atLeast() {
	var fours []byte // undoes the order in which packing leaves them
	for _, four := range []byte{0, 4, 1, 5, 2, 6, 3, 7} {
		fours = append(fours, four, 0, 0, 0)
	}
	orderData := constant("fours", fours...)
	begin("atLeast", "func(limbs []uint64, values []int32, threshold int32)")
	limbs, values, threshold := base("limbs"), base("values"), spread32("threshold")
	order := loaded(orderData)
	repeat("limb", length("limbs"), 1, func() {
		for half := range 2 {
			below, bits := []VecVirtual{YMM(), YMM(), YMM(), YMM()}, GP32()
			for i, x := range below {
				VPCMPGTD(at(values, 128*half+32*i), threshold, x)
			}
			x := packToBytes(below)
			VPERMD(x, order, x)
			VPMOVMSKB(x, bits)
			NOTL(bits)
			MOVL(bits, at(limbs, 4*half))
		}
		advance(values, 256)
		advance(limbs, 8)
	})
	end()
}
