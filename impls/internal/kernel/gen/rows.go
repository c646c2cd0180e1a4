package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const bandVectors = 8 // of 32-bit lanes, in a RowBand

func addAllRows() {
	addRows(1, VPMOVZXBD)
	addRows(2, VPMOVZXWD)
	addRows(4, func(ops ...Op) { VMOVDQU(ops[0], ops[1]) })
	addBitRows()
}

// eachStart runs body with each of the parameter starts.
func eachStart(body func(start Register)) {
	starts := base("starts")
	repeat("row", length("starts"), 1, func() {
		start := GP64()
		MOVQ(at(starts, 0), start)
		body(start)
		advance(starts, 8)
	})
}

// addSigned adds sign·total to the sums at an address.
func addSigned(sums Mem, total, sign VecVirtual) {
	VPSIGND(sign, total, total)
	VPADDD(sums, total, total)
	VMOVDQU(total, sums)
}

// addRows keeps a band of sums in registers while it goes down the rows. Widen loads eight entries of size bytes.
func addRows(size int, widen func(...Op)) {
	begin(fmt.Sprint("addRows", 8*size), "func(sums []int32, matrix *byte, starts []int, sign int32)")
	sums, matrix, sign := base("sums"), scalar("matrix"), spread32("sign")
	repeat("band", length("sums"), 8*bandVectors, func() {
		totals := zeroed(bandVectors)
		eachStart(func(start Register) {
			for i, total := range totals {
				x := YMM()
				widen(Mem{Base: matrix, Index: start, Scale: uint8(size), Disp: 8 * size * i}, x)
				VPADDD(x, total, total)
			}
		})
		for i, total := range totals {
			addSigned(at(sums, 32*i), total, sign)
		}
		advance(sums, 32*bandVectors)
		advance(matrix, 8*size*bandVectors)
	})
	end()
}

// addBitRows counts 32 bits at once: byte b of lane i counts bit 8b + i.
func addBitRows() {
	shiftData, lowBitData, lowByteData := laneNumbers("bitShifts"), constant("lowBits", 1), constant("lowBytes", 0xFF, 0, 0, 0)
	begin("addBitRows", "func(sums []int32, matrix *uint64, starts []int, sign int32)")
	sums, matrix, sign := base("sums"), scalar("matrix"), spread32("sign")
	shifts, lowBits, lowBytes := loaded(shiftData), loaded(lowBitData), loaded(lowByteData)
	repeat("band", length("sums"), 8*bandVectors, func() {
		counts := zeroed(2)
		eachStart(func(start Register) {
			SHRQ(Imm(3), start)
			for half, count := range counts {
				x := YMM()
				VPBROADCASTD(Mem{Base: matrix, Index: start, Scale: 1, Disp: 4 * half}, x)
				VPSRLVD(shifts, x, x)
				VPAND(lowBits, x, x)
				VPADDB(x, count, count)
			}
		})
		for i := range bandVectors {
			total := YMM()
			VPSRLD(Imm(uint64(i%4*8)), counts[i/4], total)
			VPAND(lowBytes, total, total)
			addSigned(at(sums, 32*i), total, sign)
		}
		advance(sums, 32*bandVectors)
		advance(matrix, 8)
	})
	end()
}

// laneNumbers declares the numbers 0 to 7, in 32 bits each.
func laneNumbers(name string) Mem {
	var lanes []byte
	for lane := range byte(8) {
		lanes = append(lanes, lane, 0, 0, 0)
	}
	return constant(name, lanes...)
}
