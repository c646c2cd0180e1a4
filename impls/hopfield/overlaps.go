package hopfield

import (
	"math/bits"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/internal/heap"
	"github.com/mlam/mlam/impls/internal/kernel"
	"github.com/mlam/mlam/impls/internal/packed"
)

// patternBits keeps the patterns and no matrix. Under Hebb and under a power of Dense alike,
//
//	hᵢ = Σ a·ξᵢ + b·Sᵢ, over the patterns ξ,
//
// where a depends only on the pattern's overlap with the state. So a step is
// m popcount overlaps, then one weighted sum of bits for each neuron. For that
// sum a neuron's bits are kept in threes, as codes that index tables of ±a±a±a.
type patternBits struct {
	neurons, count int
	signsSuffice   bool           // the temperature is 0
	columns        packed.Columns // by pattern, for the overlaps
	codes          []uint32       // by neuron, for the sums
	rows           int            // uint32s of codes that a neuron has
}

const (
	patternsPerRow = kernel.CodeBits * kernel.CodeCount
	codeMask       = 1<<kernel.CodeBits - 1
	codeStride     = 32 / kernel.CodeCount
)

// bytesPerPatternBit is a bit in the columns, and at least one in the codes.
const bytesPerPatternBit = 2.0 / 8

func newPatternBits(set *impls.Set, c *config) (*patternBits, error) {
	p := &patternBits{neurons: c.neurons, count: set.Len(), signsSuffice: c.Temperature == 0, rows: packed.CeilDiv(set.Len(), patternsPerRow)}
	limbs := limbsFor(c.neurons)
	if err := c.admit("the packed patterns", packed.ColumnBytes(p.count, limbs)+longBytes*64*float64(limbs)*float64(p.rows)); err != nil {
		return nil, err
	}
	p.columns = patternColumns(set, c, p.count)
	p.codes = make([]uint32, 64*limbs*p.rows+1)
	for i := range p.neurons {
		for rank, limb := range p.column(i) {
			inRow := rank % patternsPerRow
			p.codes[p.codeAt(i, rank/patternsPerRow)] |= uint32(limb>>(i%64)&1) << (inRow + inRow/kernel.CodeBits)
		}
	}
	return p, nil
}

// column returns each pattern's limb that has neuron i.
func (p *patternBits) column(i int) []uint64 {
	return p.columns.Limbs[i/64*p.columns.Stride:][:p.count]
}

// xi returns neuron i's value in a limb of its column.
func xi(limb uint64, i int) int { return int(limb>>(uint(i)%64)&1)*2 - 1 }

func (p *patternBits) codeAt(i, row int) int {
	return (i/kernel.CodeBand*p.rows+row)*kernel.CodeBand + i%kernel.CodeBand
}

func (p *patternBits) bytes() int { return heap.Of(p.columns.Limbs) + heap.Of(p.codes) }

// terms are what a rule makes of the overlaps. They serve one goroutine.
type terms interface {
	// weigh sets the factors a and b, for neurons at ±1 if on, and else for those at 0.
	weigh(w *weighing, overlaps []int32, on bool)
	// exactField is the definition, for the few neurons that rounded factors leave in doubt.
	exactField(f *overlapFields, i int) float64
	energy(f *overlapFields) float64
}

// newOverlapFields gives the neurons at 0 the weighing of the others.
func (p *patternBits) newOverlapFields(t terms) *overlapFields {
	limbs := limbsFor(p.neurons)
	f := &overlapFields{
		patternBits: p, terms: t, state: newSpins(p.neurons),
		overlaps: heap.Scratch[int32](p.columns.Stride), summedAt: heap.Scratch[int32](p.count)[:0], sums: heap.Scratch[int32](64 * limbs),
		sure: heap.Scratch[uint64](limbs), maybe: heap.Scratch[uint64](limbs),
		on: p.newWeighing(),
	}
	f.off = f.on
	return f
}

type overlapFields struct {
	*patternBits
	terms       terms
	state       spins
	overlaps    []int32
	on, off     *weighing // for neurons at ±1, and at 0; they may be one
	sums        []int32
	summedAt    []int32 // the overlaps that sums are exact for, if any
	sure, maybe []uint64
}

// fewFlips are cheaper to add to the overlaps, for each limb of the state, than to count afresh.
const fewFlips = 1.0 / 8

func (f *overlapFields) observe(state *spins, fresh bool) {
	flips := f.state.differences(state)
	if !fresh && flips == 0 {
		return
	}
	if fresh {
		f.summedAt = f.summedAt[:0]
	}
	f.on.current, f.off.current = false, false
	if !fresh && float64(flips) <= fewFlips*float64(len(state.up)) {
		for i, change := range f.state.follow(state) {
			for rank, limb := range f.column(i) {
				f.overlaps[rank] += int32(change * xi(limb, i))
			}
		}
		return
	}
	f.state.copy(state)
	on := state.countOn()
	var distances kernel.Distances
	for from := 0; from < f.count; from += kernel.Block {
		f.columns.FirstCloser(&distances, state.up, state.on, 0, on+1, from, from+1)
		block := (*[kernel.Block]int32)(f.overlaps[from:])
		for k := range block {
			block[k] = int32(on - 2*int(distances[k]))
		}
	}
}

func (f *overlapFields) field(i int) float64 {
	spin := f.state.at(i)
	w := f.weighing(spin)
	sum := int32(spin) * w.bias
	for row, tables := 0, w.tables; len(tables) > 0; row++ {
		code, count := f.codes[f.codeAt(i, row)], min(len(tables), kernel.CodeCount)
		for t := range tables[:count] {
			sum += tables[t][code&codeMask]
			code >>= codeStride
		}
		tables = tables[count:]
	}
	if w.slack == 0 || f.signsSuffice && max(sum, -sum) > w.slack {
		return float64(sum)
	}
	return f.exactField(i)
}

func (f *overlapFields) exactField(i int) float64 { return f.terms.exactField(f, i) }
func (f *overlapFields) energy() float64          { return f.terms.energy(f) }

func (f *overlapFields) signs(up []uint64) {
	settled := len(f.summedAt) > 0 && f.signsFromOldSums(up)
	if settled {
		return
	}
	clear(up)
	var summed *weighing
	for _, spin := range [...]int{1, -1, 0} {
		if !f.hasAny(spin) {
			continue
		}
		w := f.weighing(spin)
		if w != summed {
			kernel.SumTables(f.sums, f.codes, w.tables)
			summed = w
		}
		f.decide(up, spin, w)
	}
	if summed.slack == 0 {
		f.summedAt = append(f.summedAt[:0], f.overlaps[:f.count]...)
	}
}

// signsFromOldSums serves the late steps, when few neurons have flipped since the
// sums were made. No field has moved by more than the overlaps have in all, so only
// neurons that were that close to flipping need a new one. It gives up if they are many.
func (f *overlapFields) signsFromOldSums(up []uint64) bool {
	const neuronsPerDoubt = 32 // with more doubts than this allows, new sums for all are cheaper
	var drift int32
	for rank, now := range f.overlaps[:len(f.summedAt)] {
		moved := now - f.summedAt[rank]
		drift += (moved ^ moved>>31) - moved>>31 // |moved|, without a branch
	}
	if int(drift) > f.neurons/2 {
		return false
	}
	kernel.AtLeast(f.sure, f.sums, drift-f.on.bias)
	kernel.AtLeast(f.maybe, f.sums, f.on.bias-drift)
	doubts := 0
	for j := range up {
		f.maybe[j] = f.state.up[j]&^f.sure[j] | f.state.on[j]&^f.state.up[j]&f.maybe[j]
		doubts += bits.OnesCount64(f.maybe[j])
	}
	if doubts > f.neurons/neuronsPerDoubt {
		return false
	}
	for j, doubtful := range f.maybe {
		up[j] = f.state.up[j]&^doubtful | nonNegative(j, doubtful, f.field)
	}
	return true
}

// nonNegative returns those of some neurons in limb j whose field is 0 or more.
func nonNegative(j int, neurons uint64, field func(i int) float64) (up uint64) {
	for ; neurons != 0; neurons &= neurons - 1 {
		if field(64*j+bits.TrailingZeros64(neurons)) >= 0 {
			up |= neurons & -neurons
		}
	}
	return up
}

// having returns, of the neurons in limb j, those at spin.
func (f *overlapFields) having(spin, j int) uint64 {
	switch spin {
	case 1:
		return f.state.up[j]
	case -1:
		return f.state.on[j] &^ f.state.up[j]
	}
	return ^f.state.on[j] & existing(f.neurons, j)
}

func (f *overlapFields) hasAny(spin int) bool {
	for j := range f.sure {
		if f.having(spin, j) != 0 {
			return true
		}
	}
	return false
}

// decide sets the bits of up for the neurons at spin, from their sums.
func (f *overlapFields) decide(up []uint64, spin int, w *weighing) {
	bias, maybe := int32(spin)*w.bias, f.sure
	kernel.AtLeast(f.sure, f.sums, w.slack-bias)
	if w.slack > 0 {
		maybe = f.maybe
		kernel.AtLeast(maybe, f.sums, -w.slack-bias)
	}
	for j := range up {
		neurons := f.having(spin, j)
		up[j] |= f.sure[j] & neurons
		if doubtful := maybe[j] &^ f.sure[j] & neurons; doubtful != 0 {
			up[j] |= nonNegative(j, doubtful, f.exactField)
		}
	}
}
