package kernel

import "unsafe"

// RowBand is how many sums AddRows and AddBitRows work on at a time.
const RowBand = 64

// rowsAPass is how many rows are read side by side. More would evict each other from the cache if their stride is a power of two.
const rowsAPass = 8

// An Entry is a number in a matrix.
type Entry interface{ uint8 | uint16 | int32 }

// AddRows adds sign·matrix[start+i] to each sums[i], for each of starts. The sign
// is +1 or -1, sums wrap around, and their number must be a multiple of RowBand.
func AddRows[E Entry](sums []int32, matrix []E, starts []int, sign int32) {
	if !useAVX2 {
		addRows(sums, matrix, starts, sign)
		return
	}
	first := (*byte)(unsafe.Pointer(&matrix[0]))
	for ; len(starts) > 0; starts = starts[min(rowsAPass, len(starts)):] {
		pass := starts[:min(rowsAPass, len(starts))]
		switch unsafe.Sizeof(matrix[0]) {
		case 1:
			addRows8AVX2(sums, first, pass, sign)
		case 2:
			addRows16AVX2(sums, first, pass, sign)
		default:
			addRows32AVX2(sums, first, pass, sign)
		}
	}
}

func addRows[E Entry](sums []int32, matrix []E, starts []int, sign int32) {
	for ; len(starts) >= 4; starts = starts[4:] {
		a, b := matrix[starts[0]:][:len(sums)], matrix[starts[1]:][:len(sums)]
		c, d := matrix[starts[2]:][:len(sums)], matrix[starts[3]:][:len(sums)]
		for i := range sums {
			sums[i] += sign * (int32(a[i]) + int32(b[i]) + int32(c[i]) + int32(d[i]))
		}
	}
	for _, start := range starts {
		for i, entry := range matrix[start:][:len(sums)] {
			sums[i] += sign * int32(entry)
		}
	}
}

// AddBitRows is AddRows for a matrix of bits, the first lowest. Each start must be a multiple of 64.
func AddBitRows(sums []int32, matrix []uint64, starts []int, sign int32) {
	const rowsAByte = 255 // the sums of a pass are counted in bytes
	for ; len(starts) > 0; starts = starts[min(rowsAByte, len(starts)):] {
		pass := starts[:min(rowsAByte, len(starts))]
		if useAVX2 {
			addBitRowsAVX2(sums, &matrix[0], pass, sign)
		} else {
			addBitRows(sums, matrix, pass, sign)
		}
	}
}

func addBitRows(sums []int32, matrix []uint64, starts []int, sign int32) {
	const eachByte = 0x0101_0101_0101_0101
	for at := range len(sums) / 64 {
		var counts [8]uint64 // byte b of counts[i] is that of bit 8b + i
		for _, start := range starts {
			limb := matrix[start/64+at]
			for i := range counts {
				counts[i] += limb & eachByte
				limb >>= 1
			}
		}
		band := (*[64]int32)(sums[64*at:])
		for i := range band {
			band[i] += sign * int32(uint8(counts[i%8]>>(i&^7)))
		}
	}
}
