package eval

import (
	"cmp"
	"io"
	"math"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls/describe"
	"github.com/mlam/mlam/props/theory"
	"github.com/mlam/mlam/reports/eval/record"
)

type (
	// A Row is one contender at one point of a sweep.
	Row = record.Row

	// Rows are what a Sweep gives. Package record saves and draws them.
	Rows = record.Rows

	// A Result is what a Row measured.
	Result = record.Result

	// A Method is how a row's error or floor was found.
	Method = record.Method

	// A Figure is a plot of some rows.
	Figure = record.Figure

	// A CapacityRow is one contender's capacity.
	CapacityRow = record.CapacityRow

	// CapacityRows are what a Search gives.
	CapacityRows = record.CapacityRows
)

// The values of a row's Set and methods that have names.
const (
	Uniform    = record.Uniform
	Equation   = record.Equation
	Enumerated = record.Enumerated
	Simulated  = record.Simulated
)

// Read is [record.Read].
func Read(r io.Reader) (Rows, error) { return record.Read(r) }

// rows returns one for each channel and contender.
func (p *point) rows() (rows Rows) {
	entropy := p.entropy()
	for j, channel := range p.Channels {
		counted := channel.Counted(p.Shape.Length)
		for i, c := range p.contenders {
			t := &p.cells[i][j].tally
			row := Row{
				Model: c.Model, Impl: t.impl, ImplChosen: c.Impl == "",
				Set: p.Kind.String(), Alphabet: p.Shape.Alphabet, Length: p.Shape.Length, Count: p.count,
				Channel: channel.String(), Erased: counted.Erased, Flipped: counted.Flipped,
				Seed: p.Seed, Trials: p.Trials, Sets: p.sets,
				MLError: p.floors[j].error(), MLMethod: p.floors[j].method,
				EntropyBits: entropy.bits, EntropyIsBound: entropy.isBound,
				ModelBits: cmp.Or(t.modelBits, c.modelBits(p.size(), entropy)),
			}
			if p.Set != nil && p.whole == nil {
				row.SubsetOf = p.Set.Len()
			}
			if t.refusal != nil {
				row.Skipped = t.refusal.Error()
			} else {
				row.Trials, row.Result = int(t.queries), t.result(p.Shape, p.count)
				row.Examples = p.cells[i][j].examples
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// An entropy is that of a set: known, or bounded from above, or neither.
type entropy struct {
	bits           float64
	known, isBound bool
}

// entropy gives a user's words that of uniform sets, as a bound.
func (p *point) entropy() entropy {
	if p.Set != nil {
		bits, _ := theory.Entropy(fixtures.SetKind{}, p.Shape, p.count)
		return entropy{bits: bits, isBound: true}
	}
	bits, known := theory.Entropy(p.Kind, p.Shape, p.count)
	return entropy{bits: bits, known: known}
}

// modelBits is 0 if the model has no formula, or one that needs an entropy which is not to be had.
func (c contender) modelBits(size describe.Size, h entropy) float64 {
	if c.model.Bits == nil {
		return 0
	}
	if !h.known && !h.isBound {
		h.bits = math.NaN()
	}
	if bits := c.model.Bits(size, h.bits); isFinite(bits) {
		return bits
	}
	return 0
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
