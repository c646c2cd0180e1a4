package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func avx512() {
	firstCloser512("skipFarther", 8, false)
	firstCloser512("firstCloser", 2, true)
	sumTables512()
	atLeast512()
	addLookups512()
}

func begin512(name, signature string) {
	TEXT(name+"AVX512", NOSPLIT, signature)
	Pragma("noescape")
}

func zeroed512(count int) []VecVirtual {
	vectors := make([]VecVirtual, count)
	for i := range vectors {
		vectors[i] = ZMM()
		VPXORQ(vectors[i], vectors[i], vectors[i])
	}
	return vectors
}

func spread512(param string) VecVirtual {
	v := ZMM()
	VPBROADCASTQ(scalar(param), v)
	return v
}

// The truth tables of VPTERNLOGQ's three inputs, from which that of any function of them follows.
const inputA, inputB, inputC = 0xF0, 0xCC, 0xAA

// firstCloser512 measures blocks of so many vectors. Unless it reports the distances, it only finds the block.
func firstCloser512(name string, vectors int, reports bool) {
	signature := "columns []uint64, stride int, value, counted []uint64, low uint64, bound, from, to int) int"
	if reports {
		signature = "distances *[16]uint64, " + signature
	}
	begin512(name, "func("+signature)
	low, bound := spread512("low"), spread512("bound")
	columns, stride, value, counted, limbs := base("columns"), scalar("stride"), base("value"), base("counted"), length("value")
	from, to := scalar("from"), scalar("to")
	SHLQ(Imm(3), stride)
	column, j := GP64(), GP64()

	// addLimb ends by comparing j with limbs.
	addLimb := func(sums []VecVirtual, wide, first bool) {
		want, tops := ZMM(), ZMM()
		VPBROADCASTQ(Mem{Base: value, Index: j, Scale: 8}, want)
		VPBROADCASTQ(Mem{Base: counted, Index: j, Scale: 8}, tops)
		for i, sum := range sums {
			x := ZMM()
			if wide {
				carries := ZMM()
				VPXORQ(at(column, 64*i), want, x)
				VPANDQ(low, x, carries)
				VPADDQ(low, carries, carries)
				VPTERNLOGQ(Imm((inputA|inputB)&inputC), tops, carries, x)
			} else {
				VMOVDQU64(at(column, 64*i), x)
				VPTERNLOGQ(Imm((inputA^inputB)&inputC), tops, want, x)
			}
			if first {
				VPOPCNTQ(x, sum)
			} else {
				VPOPCNTQ(x, x)
				VPADDQ(x, sum, sum)
			}
		}
		ADDQ(stride, column)
		INCQ(j)
		CMPQ(j, limbs)
	}
	scan := func(name string, wide bool) {
		sums := zeroed512(vectors)
		Label(name)
		CMPQ(from, to)
		JGE(LabelRef("done"))
		LEAQ(Mem{Base: columns, Index: from, Scale: 8}, column)
		XORQ(j, j)
		addLimb(sums, wide, true)
		JGE(LabelRef(name + "Test"))

		Comment("The bound is tested every second limb: after one, the branch is a coin toss.")
		Label(name + "Second")
		addLimb(sums, wide, false)
		Label(name + "Test")
		closer := K()
		VPCMPGTQ(least512(sums), bound, closer)
		KORTESTW(closer, closer)
		JNZ(LabelRef(name + "Close"))
		advance(from, 8*vectors)
		JMP(LabelRef(name))

		Label(name + "Close")
		CMPQ(j, limbs)
		JGE(LabelRef(name + "Found"))
		addLimb(sums, wide, false)
		JGE(LabelRef(name + "Test"))
		JMP(LabelRef(name + "Second"))

		Label(name + "Found")
		if reports {
			distances := scalar("distances")
			for i, sum := range sums {
				VMOVDQU64(sum, at(distances, 64*i))
			}
		}
		JMP(LabelRef("done"))
	}
	lowBits := scalar("low")
	TESTQ(lowBits, lowBits)
	JNZ(LabelRef("wide"))
	scan("binary", false)
	scan("wide", true)

	Label("done")
	Store(from, ReturnIndex(0))
	end()
}

func least512(vectors []VecVirtual) VecVirtual {
	if len(vectors) == 1 {
		return vectors[0]
	}
	least := ZMM()
	VPMINUD(least512(vectors[:len(vectors)/2]), least512(vectors[len(vectors)/2:]), least)
	return least
}

// sumTables512 is sumTables on sixteen codes at once. A table stands twice in its vector, as VPERMD reads four bits.
func sumTables512() {
	const vectors, codeCount = 2, 8
	begin512("sumTables", "func(sums []int32, codes []uint32, tables [][8]int32)")
	sums, codes := base("sums"), base("codes")
	repeat("band", length("sums"), 16*vectors, func() {
		totals := [2][]VecVirtual{zeroed512(vectors), zeroed512(vectors)} // of even and odd tables, so that additions overlap
		table, left := base("tables"), length("tables")
		Label("row")
		row := []VecVirtual{ZMM(), ZMM()}
		for i := range row {
			VMOVDQU32(at(codes, 64*i), row[i])
		}
		for t := range codeCount {
			values := ZMM()
			VBROADCASTI64X4(at(table, 32*t), values)
			for i, total := range totals[t%2] {
				x := ZMM()
				VPSRLD(Imm(uint64(4*t)), row[i], x)
				VPERMD(values, x, x)
				VPADDD(x, total, total)
			}
			DECQ(left)
			JZ(LabelRef("store"))
		}
		advance(table, 32*codeCount)
		advance(codes, 64*vectors)
		JMP(LabelRef("row"))

		Label("store")
		for i, total := range totals[0] {
			VPADDD(totals[1][i], total, total)
			VMOVDQU32(total, at(sums, 64*i))
		}
		advance(sums, 64*vectors)
		advance(codes, 64*vectors)
	})
	end()
}

func atLeast512() {
	const lessOrEqual = 2
	begin512("atLeast", "func(limbs []uint64, values []int32, threshold int32)")
	limbs, values, threshold := base("limbs"), base("values"), ZMM()
	VPBROADCASTD(Load(Param("threshold"), GP32()), threshold)
	repeat("limb", length("limbs"), 1, func() {
		var quarters [4]OpmaskVirtual
		for i := range quarters {
			quarters[i] = K()
			VPCMPD(Imm(lessOrEqual), at(values, 64*i), threshold, quarters[i])
		}
		KUNPCKWD(quarters[0], quarters[1], quarters[0])
		KUNPCKWD(quarters[2], quarters[3], quarters[2])
		KUNPCKDQ(quarters[0], quarters[2], quarters[0])
		KMOVQ(quarters[0], at(limbs, 0))
		advance(values, 256)
		advance(limbs, 8)
	})
	end()
}
