package hopfield

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// A roundedMatrix decides signs with weights of 16 bits, and goes back to the exact
// weights only for a field within slack of 0.
//
// Its sums are integers, so they are the same by whatever changes a state is reached. It keeps
// the sums of each stored pattern, and starts from those of the closest one. A query with
// 100 wrong neurons of 1,024 then reads 100 rows, and the step that confirms its answer, none.
type roundedMatrix struct {
	neurons, stride int
	weights         []int16     // row j has what neuron j gives each neuron i, on the scale of i
	exact           *realMatrix // nil if nothing was rounded
	slack           int32
	idle            []uint64 // the neurons whose fields always count as 0, as under a projection on a span that has their axis

	starts    int // the patterns whose sums are kept: all, or none if they outnumber the neurons
	patterns  packed.Columns
	startSums []int32
}

// roundedBytes returns about what a roundedMatrix adds to the exact weights.
func roundedBytes(set *impls.Set, c *config) float64 {
	starts, stride := startCount(set, c), float64(roundedStride(c.neurons))
	return stride*(shortBytes*float64(c.neurons)+longBytes*float64(starts)) + packed.ColumnBytes(starts, limbsFor(c.neurons))
}

// roundedCost is the cost of a roundedMatrix that takes so many passes to learn.
func roundedCost(o Options, s describe.Size, passes, bytesPerWeight float64) describe.Cost {
	const querySpeedup = 256 // it reads only the rows that changed, in vectors
	cost := matrixCost(o, s, passes, bytesPerWeight)
	cost.Query = s.WordBits() + cost.Query/querySpeedup
	return cost
}

func roundedStride(neurons int) int {
	return kernel.WeightBand * packed.CeilDiv(neurons, kernel.WeightBand)
}

func startCount(set *impls.Set, c *config) int {
	if set.Len() > c.neurons {
		return 0
	}
	return set.Len()
}

// largestShort is the largest weight of 16 bits with which no field of so many neurons passes 32 bits.
func largestShort(neurons int) int { return min(math.MaxInt16, math.MaxInt32/neurons) }

// withRounding returns the quickest synapses for real weights. Above temperature 0, the sign of a field is not enough.
func withRounding(exact *realMatrix, set *impls.Set, c *config) synapses {
	if c.Temperature > 0 || c.admitMatrix(realBytes, roundedBytes(set, c)) != nil {
		return exact
	}
	// Rounding puts each weight off by ½ at most. The size up to which a field counts as 0 is far less.
	const errorPerWeight = 0.501
	m := newRoundedMatrix(c.neurons)
	m.exact, m.slack = exact, int32(math.Ceil(errorPerWeight*float64(c.neurons)))

	units := make([]float64, c.neurons)
	for i := range units {
		units[i] = floats.Norm(exact.row(i), math.Inf(1))
		if exact.zero != nil {
			units[i] = max(units[i], exact.zero[i]/rounding/float64(c.neurons))
		}
	}
	m.idle = make([]uint64, limbsFor(c.neurons))
	setEach(m.idle, c.neurons, func(i int) bool { return exact.round(i, floats.Norm(exact.row(i), 1)) == 0 })
	largest := float64(largestShort(c.neurons))
	for j := range c.neurons {
		row := m.row(j)
		for i, weight := range exact.row(j) {
			if weight != 0 {
				row[i] = int16(math.RoundToEven(weight / units[i] * largest))
			}
		}
	}
	m.keepStarts(set, c)
	return m
}

func newRoundedMatrix(neurons int) *roundedMatrix {
	stride := roundedStride(neurons)
	return &roundedMatrix{neurons: neurons, stride: stride, weights: make([]int16, neurons*stride)}
}

// keepStarts works out the sums of the patterns, once the weights are set.
func (m *roundedMatrix) keepStarts(set *impls.Set, c *config) {
	starts := startCount(set, c)
	codec, pattern, f := packed.NewCodec(c.shape), newSpins(c.neurons), m.newRoundedFields()
	m.patterns = patternColumns(set, c, starts)
	m.startSums = make([]int32, starts*m.stride)
	for rank := range starts {
		pattern.encode(&codec, set.Word(rank))
		f.follow(&pattern)
		copy(m.startSums[rank*m.stride:], f.sums)
	}
	m.starts = starts
}

func (m *roundedMatrix) row(j int) []int16 { return m.weights[j*m.stride:][:m.neurons] }

func (m *roundedMatrix) weight(i, j int) float64 {
	if m.exact != nil {
		return m.exact.weight(i, j)
	}
	return float64(m.row(i)[j])
}

func (m *roundedMatrix) bytes() int {
	bytes := heap.Of(m.weights) + heap.Of(m.idle) + heap.Of(m.patterns.Limbs) + heap.Of(m.startSums)
	if m.exact != nil {
		bytes += m.exact.bytes()
	}
	return bytes
}

func (m *roundedMatrix) newFields() fields { return m.newRoundedFields() }

func (m *roundedMatrix) newRoundedFields() *roundedFields {
	return &roundedFields{
		roundedMatrix: m, summed: newSpins(m.neurons), sums: heap.Scratch[int32](m.stride),
		changes: heap.Scratch[kernel.Multiple](m.neurons), maybe: heap.Scratch[uint64](limbsFor(m.neurons)),
		values: heap.Scratch[float64](m.neurons),
	}
}

type roundedFields struct {
	*roundedMatrix
	summed   spins // the state that sums are the fields of
	sums     []int32
	changes  []kernel.Multiple
	maybe    []uint64
	values   []float64 // the state, if unpacked
	unpacked bool
}

func (f *roundedFields) observe(state *spins, fresh bool) {
	const patternsPerRow = 16 // measuring the distance to so many costs as much as adding a row
	if fresh {
		f.summed.clear()
		clear(f.sums)
	}
	if rows := f.summed.differences(state); rows > 1+f.starts/patternsPerRow {
		f.startCloserThan(rows, state)
	}
	f.follow(state)
}

// startCloserThan moves to the pattern that is closest to state, if fewer than so many neurons differ there.
func (f *roundedFields) startCloserThan(neurons int, state *spins) {
	var distances kernel.Distances
	closest, bound := -1, neurons-(f.neurons-state.countOn())
	for from := 0; bound > 0 && from < f.starts; from += kernel.Block {
		from = f.patterns.FirstCloser(&distances, state.up, state.on, 0, bound, from, f.starts)
		for k := range min(kernel.Block, f.starts-from) {
			if int(distances[k]) < bound {
				closest, bound = from+k, int(distances[k])
			}
		}
	}
	if closest < 0 {
		return
	}
	copy(f.sums, f.startSums[closest*f.stride:])
	for j := range f.summed.up {
		f.summed.up[j] = f.patterns.Limbs[j*f.patterns.Stride+closest]
		f.summed.on[j] = existing(f.neurons, j)
	}
}

func (f *roundedFields) follow(state *spins) {
	changes := f.changes[:0]
	for j, change := range f.summed.follow(state) {
		changes = append(changes, kernel.Multiple{Row: int32(j), Factor: int16(change)})
	}
	if len(changes) > 0 {
		kernel.AddWeights(f.sums, f.weights, changes)
	}
	f.unpacked = false
}

func (f *roundedFields) field(i int) float64 {
	if sum := f.sums[i]; max(sum, -sum) > f.slack {
		return float64(sum)
	}
	return f.exactField(i)
}

func (f *roundedFields) exactField(i int) float64 {
	if f.exact == nil {
		return float64(f.sums[i])
	}
	if bit(f.idle, i) == 1 {
		return 0
	}
	if !f.unpacked {
		f.summed.unpackReal(f.values)
		f.unpacked = true
	}
	return f.exact.round(i, floats.Dot(f.exact.row(i), f.values))
}

func (f *roundedFields) signs(up []uint64) {
	kernel.AtLeast(up, f.sums, f.slack)
	if f.exact == nil {
		return
	}
	kernel.AtLeast(f.maybe, f.sums, -f.slack)
	for j, maybe := range f.maybe {
		up[j] |= f.idle[j]
		up[j] |= nonNegative(j, maybe&^up[j]&existing(f.neurons, j), f.exactField)
	}
}

func (f *roundedFields) energy() float64 { return energyOf(&f.summed, f.neurons, f.exactField) }
