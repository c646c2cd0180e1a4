package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// addWeights keeps a band of sums in registers. VPMADDWD with a factor in the low half
// of each lane widens the even weights, and with one in the high half, the odd ones.
func addWeights() {
	const vectors, multipleBytes = 4, 8
	const lowHalves, highHalves = 0x20, 0x31 // of VPERM2I128
	begin("addWeights", "func(sums []int32, weights []int16, multiples []struct{Row int32; Factor int16})")
	sums, weights, rowBytes := base("sums"), base("weights"), length("sums")
	SHLQ(Imm(1), rowBytes)
	repeat("band", length("sums"), 16*vectors, func() {
		even, odd, multiple := zeroed(vectors), zeroed(vectors), base("multiples")
		repeat("multiple", length("multiples"), 1, func() {
			row, low, high := GP64(), YMM(), YMM()
			MOVLQSX(at(multiple, 0), row)
			IMULQ(rowBytes, row)
			VPBROADCASTW(at(multiple, 4), low)
			VPSLLD(Imm(16), low, high)
			VPSRLD(Imm(16), low, low)
			for v := range vectors {
				x, product := loaded(Mem{Base: weights, Index: row, Scale: 1, Disp: 32 * v}), YMM()
				VPMADDWD(low, x, product)
				VPADDD(product, even[v], even[v])
				VPMADDWD(high, x, product)
				VPADDD(product, odd[v], odd[v])
			}
			advance(multiple, multipleBytes)
		})
		for v := range vectors {
			first, second, x := YMM(), YMM(), YMM()
			VPUNPCKLDQ(odd[v], even[v], first)
			VPUNPCKHDQ(odd[v], even[v], second)
			for half, choice := range []uint64{lowHalves, highHalves} {
				VPERM2I128(Imm(choice), second, first, x)
				VPADDD(at(sums, 64*v+32*half), x, x)
				VMOVDQU(x, at(sums, 64*v+32*half))
			}
		}
		advance(sums, 64*vectors)
		advance(weights, 32*vectors)
	})
	end()
}

// addAndDot takes four rows at a time, which share each load of the state and the final additions.
func addAndDot() {
	const rows = 4
	begin("addAndDot", "func(dots []int32, weights, changes []int16, picks []uint8, state []int16)")
	dots, weights, picks, rowBytes := base("dots"), base("weights"), base("picks"), length("state")
	SHLQ(Imm(1), rowBytes)
	repeat("group", length("dots"), rows, func() {
		var changes [rows]Register
		for i := range changes {
			changes[i] = GP64()
			MOVBQZX(at(picks, i), changes[i])
			IMULQ(rowBytes, changes[i])
			ADDQ(base("changes"), changes[i])
		}
		sums, state, offset, third := zeroed(rows), base("state"), GP64(), GP64()
		XORQ(offset, offset)
		Label("vector")
		LEAQ(Mem{Base: weights, Index: rowBytes, Scale: 2}, third)
		values := loaded(Mem{Base: state, Index: offset, Scale: 1})
		places := [rows]Mem{{Base: weights}, {Base: weights, Index: rowBytes, Scale: 1}, {Base: third}, {Base: third, Index: rowBytes, Scale: 1}}
		var updated [rows]VecVirtual
		for i, place := range places {
			updated[i] = loaded(place)
			VPADDW(Mem{Base: changes[i], Index: offset, Scale: 1}, updated[i], updated[i])
		}
		for i, x := range updated {
			VMOVDQU(x, places[i])
			VPMADDWD(values, x, x)
			VPADDD(x, sums[i], sums[i])
		}
		advance(weights, 32)
		advance(offset, 32)
		CMPQ(offset, rowBytes)
		JL(LabelRef("vector"))

		VPHADDD(sums[1], sums[0], sums[0])
		VPHADDD(sums[3], sums[2], sums[2])
		VPHADDD(sums[2], sums[0], sums[0])
		VEXTRACTI128(Imm(1), sums[0], sums[1].AsX())
		VPADDD(sums[1].AsX(), sums[0].AsX(), sums[0].AsX())
		VMOVDQU(sums[0].AsX(), at(dots, 0))
		LEAQ(Mem{Base: weights, Index: rowBytes, Scale: 2}, weights)
		ADDQ(rowBytes, weights)
		advance(dots, 4*rows)
		advance(picks, rows)
	})
	end()
}
