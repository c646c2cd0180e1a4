package hopfield

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/describe"
)

// storkey adds ξᵢξⱼ - (ξᵢhⱼᵢ + hᵢⱼξⱼ)/N to wᵢⱼ for each pattern ξ, where hᵢⱼ is the
// field on neuron i from all but i and j.
//
// Far past capacity the weights grow exponentially, and where neurons are equal in
// all patterns, errors of rounding grow faster still. So both forms round alike: they
// add up a field in the order of the neurons, and group the terms as above.
type storkey struct{}

// Before they could overflow, all weights and all later changes are scaled down by a power of two, which rounds nothing.
const (
	rescalePeriod = 64 // patterns, of which each at most triples the weights
	rescaleAbove  = 0x1p400
	rescaleBy     = 0x1p-200
)

func (storkey) name() string                            { return "storkey" }
func (storkey) options() []*ruleOption                  { return []*ruleOption{&orderOption} }
func (storkey) check(Options) error                     { return nil }
func (storkey) variants() []string                      { return []string{"rule=storkey"} }
func (storkey) bits(_ Options, s describe.Size) float64 { return realMatrixBits(s) }

func (storkey) naiveCost(o Options, s describe.Size) describe.Cost {
	const passesPerPattern = 4
	return matrixCost(o, s, passesPerPattern*s.Count, realBytes)
}

func (storkey) learnNaive(set *impls.Set, c *config) (learned, error) {
	if err := c.admitMatrix(realBytes, orderBytesPerWord*float64(set.Len())); err != nil {
		return nil, err
	}
	w := newMatrix[float64, float64](c.neurons)
	xi, h := make([]float64, c.neurons), make([]float64, c.neurons)
	scale := 1.0
	for place, rank := range LearningOrder(set, c.Options) {
		for i, value := range Encode(c.shape, set.Word(rank)) {
			xi[i] = float64(value)
		}
		for i := range h { // the field on i from all but i
			sum := 0.0
			for k, weight := range w.row(i) {
				if k != i {
					sum += weight * xi[k]
				}
			}
			h[i] = sum
		}
		for i := range h {
			row := w.row(i)
			for j, weight := range row {
				hij, hji := h[i], h[j]
				if j != i {
					hij -= weight * xi[j]
					hji -= weight * xi[i]
				}
				row[j] += scale*xi[i]*xi[j] - (xi[i]*hji+hij*xi[j])/float64(c.neurons)
			}
		}
		if (place+1)%rescalePeriod == 0 && floats.Norm(w.entries, math.Inf(1)) > rescaleAbove {
			floats.Scale(rescaleBy, w.entries)
			scale *= rescaleBy
		}
	}
	w.allowForRounding()
	w.setDiagonal(c.Self)
	return w, nil
}

func (storkey) fastCost(o Options, s describe.Size) describe.Cost {
	return roundedCost(o, s, s.Count, realBytes)
}

// learnFast keeps one triangle, and makes one pass over it for each pattern.
func (storkey) learnFast(set *impls.Set, c *config) (synapses, error) {
	if err := c.admitMatrix(realBytes, orderBytesPerWord*float64(set.Len())); err != nil {
		return nil, err
	}
	upper := make([]float64, c.neurons*c.neurons)
	newPattern := func() storkeyPattern {
		return storkeyPattern{xi: make([]float64, c.neurons), h: make([]float64, c.neurons)}
	}
	now, next, scale := newPattern(), newPattern(), 1.0
	order, read := LearningOrder(set, c.Options), realPatterns(set, c)
	read(now.xi, order[0])
	for place := range order {
		read(next.xi, order[(place+1)%len(order)])
		clear(next.h)
		for i := range c.neurons {
			storkeyRow(upper[i*c.neurons:][:c.neurons], i, scale, &now, &next)
		}
		if (place+1)%rescalePeriod == 0 && floats.Norm(upper, math.Inf(1)) > rescaleAbove {
			floats.Scale(rescaleBy, upper)
			floats.Scale(rescaleBy, next.h)
			scale *= rescaleBy
		}
		now, next = next, now
	}
	return withRounding(fromUpperTriangle(upper, c), set, c), nil
}

// A storkeyPattern is a pattern, and the field that it makes on each neuron from all the others.
type storkeyPattern struct{ xi, h []float64 }

// storkeyRow makes row i, from the diagonal on, learn one pattern, and adds what the new weights give to the fields of the next.
func storkeyRow(row []float64, i int, scale float64, now, next *storkeyPattern) {
	size := float64(len(row))
	xiI, signedHI := now.xi[i], now.xi[i]*now.h[i]
	row[i] += scale - 2*signedHI/size

	row = row[i+1:]
	xi, h := now.xi[i+1:][:len(row)], now.h[i+1:][:len(row)]
	nextXi, nextH := next.xi[i+1:][:len(row)], next.h[i+1:][:len(row)]
	hI, nextXiI, nextHI, hebb := now.h[i], next.xi[i], next.h[i], scale*xiI
	for j, weight := range row {
		weight += hebb*xi[j] - ((xiI*h[j]-weight)+(hI*xi[j]-weight))/size
		row[j] = weight
		nextHI += weight * nextXi[j]
		nextH[j] += weight * nextXiI
	}
	next.h[i] = nextHI
}
