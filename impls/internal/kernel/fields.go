package kernel

// A Table gives a value to each code of CodeBits bits.
type Table = [1 << CodeBits]int32

// The layout of the codes that SumTables reads.
const (
	CodeBits  = 3
	CodeCount = 8  // codes in a uint32, one to a nibble, the first lowest
	CodeBand  = 32 // sums whose codes lie side by side
)

// SumTables sets sums[i] to Σ over t of tables[t][code t of i]. With
// rows = ⌈len(tables)/CodeCount⌉, that code is in
// codes[(i/CodeBand*rows+t/CodeCount)*CodeBand+i%CodeBand]. There must be at
// least one table and one spare uint32 after the codes, and len(sums) must be a
// multiple of CodeBand.
func SumTables(sums []int32, codes []uint32, tables []Table) {
	switch {
	case useAVX512:
		sumTablesAVX512(sums, codes, tables)
	case useAVX2:
		sumTablesAVX2(sums, codes, tables)
	default:
		sumTables(sums, codes, tables)
	}
}

func sumTables(sums []int32, codes []uint32, tables []Table) {
	clear(sums)
	for ; len(sums) > 0; sums = sums[CodeBand:] {
		for first := 0; first < len(tables); first += CodeCount {
			var t [CodeCount]Table // tables past the last stay zero
			copy(t[:], tables[first:])
			for i, c := range codes[:CodeBand] {
				sums[i] += t[0][c&7] + t[1][c>>4&7] + t[2][c>>8&7] + t[3][c>>12&7] +
					t[4][c>>16&7] + t[5][c>>20&7] + t[6][c>>24&7] + t[7][c>>28&7]
			}
			codes = codes[CodeBand:]
		}
	}
}

// AddScaled adds factor·row[i] to each sums[i]. The length must be a multiple of 8.
func AddScaled(sums []int32, row []int16, factor int32) {
	if useAVX2 {
		addScaledAVX2(sums, row[:len(sums)], factor)
		return
	}
	addScaled(sums, row, factor)
}

func addScaled(sums []int32, row []int16, factor int32) {
	for i, weight := range row[:len(sums)] {
		sums[i] += factor * int32(weight)
	}
}

// AtLeast sets bit i of limbs to whether values[i] ≥ threshold. There are 64 values a limb.
func AtLeast(limbs []uint64, values []int32, threshold int32) {
	switch {
	case useAVX512:
		atLeastAVX512(limbs, values[:64*len(limbs)], threshold)
	case useAVX2:
		atLeastAVX2(limbs, values[:64*len(limbs)], threshold)
	default:
		atLeast(limbs, values, threshold)
	}
}

func atLeast[F Field](limbs []uint64, values []F, threshold F) {
	for i := range limbs {
		var below uint64
		for _, value := range values[64*i : 64*i+64] {
			below = below>>1 | uint64(int64(value)-int64(threshold))&(1<<63)
		}
		limbs[i] = ^below
	}
}
