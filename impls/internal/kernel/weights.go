package kernel

// The layout of the matrices of weights.
const (
	WeightBand  = 64 // the width of a row that AddWeights reads is a multiple of this
	WeightGroup = 16 // and that of a row that AddAndDot reads, of this
	DotGroup    = 4  // rows that AddAndDot takes at a time
)

// A Multiple is a row of a matrix, times a factor.
type Multiple = struct {
	Row    int32
	Factor int16
}

// AddWeights adds each multiple of a row of weights to sums. Rows are as wide as sums.
func AddWeights(sums []int32, weights []int16, multiples []Multiple) {
	if useAVX2 {
		addWeightsAVX2(sums, weights, multiples)
		return
	}
	addWeights(sums, weights, multiples)
}

func addWeights(sums []int32, weights []int16, multiples []Multiple) {
	for _, m := range multiples {
		addScaled(sums, weights[int(m.Row)*len(sums):], int32(m.Factor))
	}
}

// AddAndDot adds row picks[i] of changes to each row i of weights, and then sets dots[i] to that
// row's product with state. Rows are as wide as state, and len(dots) is a multiple of DotGroup.
func AddAndDot[W int16 | int64, Sum int32 | int64](dots []Sum, weights, changes []W, picks []uint8, state []W) {
	shorts, isShort := any(weights).([]int16)
	longs, isLong := any(dots).([]int32)
	if useAVX2 && isShort && isLong {
		addAndDotAVX2(longs, shorts, any(changes).([]int16), picks, any(state).([]int16))
		return
	}
	addAndDot(dots, weights, changes, picks, state)
}

func addAndDot[W int16 | int64, Sum int32 | int64](dots []Sum, weights, changes []W, picks []uint8, state []W) {
	for i := range dots {
		row, change := weights[i*len(state):][:len(state)], changes[int(picks[i])*len(state):][:len(state)]
		var dot Sum
		for j, value := range state {
			weight := row[j] + change[j]
			row[j] = weight
			dot += Sum(weight) * Sum(value)
		}
		dots[i] = dot
	}
}
