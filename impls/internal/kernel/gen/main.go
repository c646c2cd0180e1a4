// Command gen writes the AVX2 kernels, or those of AVX-512. Their contracts are in the parent package.
package main

import (
	"encoding/binary"
	"flag"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func main() {
	wide := flag.Bool("avx512", false, "write the AVX-512 kernels")
	flag.Parse()
	ConstraintExpr("!purego")
	if *wide {
		avx512()
	} else {
		avx2()
	}
	Generate()
}

func avx2() {
	maxSuccessor()
	packBits()
	unpackBits()
	packAndUnpackLanes()
	sieve()
	firstClash()
	unstripe()
	firstMasked()
	prefetch()
	firstCloser()
	sumTables()
	addScaled()
	atLeast()
	addWeights()
	addAndDot()
	addCosts("addSquared", squared)
	addCosts("addAbsolute", absolute)
	addCosts("addProduct", product)
	sumRows()
	addAllRows()
	chooseWinners()
	addLookups()
	least()
	atMost()
}

func begin(name, signature string) {
	TEXT(name+"AVX2", NOSPLIT, signature)
	Pragma("noescape")
}

func end() {
	VZEROUPPER()
	RET()
}

func scalar(param string) Register { return Load(Param(param), GP64()) }
func base(param string) Register   { return Load(Param(param).Base(), GP64()) }
func length(param string) Register { return Load(Param(param).Len(), GP64()) }

func at(pointer Register, offset int) Mem { return Mem{Base: pointer, Disp: offset} }

// spread64 returns a vector filled with a 64-bit parameter.
func spread64(param string) VecVirtual {
	address, err := Param(param).Resolve()
	if err != nil {
		panic(err)
	}
	v := YMM()
	VPBROADCASTQ(address.Addr, v)
	return v
}

// spread32 goes through a register, as go vet takes VPBROADCASTD to read 8 bytes.
func spread32(param string) VecVirtual {
	v := YMM()
	VMOVD(Load(Param(param), GP32()), v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

func zeroed(count int) []VecVirtual {
	vectors := make([]VecVirtual, count)
	for i := range vectors {
		vectors[i] = YMM()
		VPXOR(vectors[i], vectors[i], vectors[i])
	}
	return vectors
}

// constant declares 32 bytes of data: the pattern, repeated.
func constant(name string, pattern ...byte) Mem {
	data := GLOBL(name, RODATA|NOPTR)
	var bytes []byte
	for len(bytes) < 32 {
		bytes = append(bytes, pattern...)
	}
	for offset := 0; offset < 32; offset += 8 {
		DATA(offset, U64(binary.LittleEndian.Uint64(bytes[offset:])))
	}
	return data
}

func loaded(from Mem) VecVirtual {
	v := YMM()
	VMOVDQU(from, v)
	return v
}

// repeat runs body while count, which falls by step each time, is above 0.
func repeat(name string, count Register, step int, body func()) {
	TESTQ(count, count)
	JLE(LabelRef(name + "Done"))
	Label(name)
	body()
	SUBQ(U32(step), count)
	JG(LabelRef(name))
	Label(name + "Done")
}

func advance(pointer Register, bytes int) { ADDQ(U32(bytes), pointer) }

// packToBytes halves the lanes of some masks until all fit the first, which it returns.
func packToBytes(masks []VecVirtual) VecVirtual {
	for ; len(masks) > 1; masks = masks[:len(masks)/2] {
		for i := range len(masks) / 2 {
			VPACKSSWB(masks[2*i+1], masks[2*i], masks[i])
		}
	}
	return masks[0]
}
